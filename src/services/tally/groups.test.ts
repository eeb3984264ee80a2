import { expect, test } from 'vitest';
import { memoryStore } from '../../storage/store.ts';
import { refusal } from '../../testing/samples.ts';
import { edited, KEY, Scene, shareOf, work } from '../../testing/tally-scene.ts';
import { reviewTally } from './hold.ts';
import { combineTally, verifyRecord } from './results.ts';

const columns = [{ name: 'pay', low: '1', high: '4' }];
const spec = {
  kind: 'sum',
  title: 'Pay',
  minimum: 3,
  columns,
  groups: ['x', 'y', 'z'],
  maxRows: 3,
};
const scene = await Scene.of(spec);
// Group y has three rows, but from two entries only.
const tables = [
  [
    [0, 1n],
    [1, 4n],
    [1, 4n],
  ],
  [
    [0, 2n],
    [1, 3n],
  ],
  [
    [0, 4n],
    [0, 4n],
  ],
  [[2, 1n]],
];
const entries = await Promise.all(
  tables.map((rows, i) =>
    scene.enter(`Firm ${i}`, { rows: rows.map(([group, v]) => ({ group, values: [v] })) }),
  ),
);
const request = await scene.close(entries.slice(0, 3));
const first = await scene.reveal(request);

test('the first stage gives sizes, and the second decrypts the large groups alone', async () => {
  expect(first.counts.map(({ count }) => count)).toEqual([3, 2, 0]);
  expect([first.result, first.record]).toEqual([undefined, undefined]);
  const question = await reviewTally(work, memoryStore(), shareOf(2), first.next);
  expect(question.reveals).toBe(
    'the number of rows and the total of pay, for x, and nothing for y and z',
  );

  const { result, record } = await scene.reveal(first.next);
  expect(result.groups).toEqual([
    { name: 'x', count: 3, rows: 4, totals: [{ name: 'pay', total: '11', mean: '2.75' }] },
    { name: 'y', count: 2 },
    { name: 'z', count: 0 },
  ]);
  expect(JSON.parse(await record.text()).parts[0].values).toHaveLength(1);
  expect((await verifyRecord(work, record)).result).toEqual(result);
});

test('a holder takes the sizes only from enough good parts, for the same entries', async () => {
  const extra = JSON.parse(await entries[3].text());
  const changes = [
    [(json) => json.firstStage.push(json.firstStage[0]), /more than the 2 decryption shares/],
    [(json) => json.firstStage.pop(), /one more needed/],
    [(json) => json.firstStage.fill(json.firstStage[0]), /one more needed/],
    [(json) => json.firstStage[0].values.fill(json.firstStage[1].values[0]), /fails its proof/],
    [(json) => json.entries.push(extra), /answers another request/],
  ];
  for (const [change, cause] of changes) {
    const asked = reviewTally(work, memoryStore(), shareOf(2), await edited(first.next, change));
    expect((await refusal(asked)).message).toMatch(cause);
  }
  const stale = await combineTally(work, KEY, first.next, [await scene.answer(1, request)]);
  expect(stale).toMatchObject({ missing: 2, parts: [{ status: 'bad', holder: 1 }] });
});

test('with no group large enough, the first stage is the last', async () => {
  const { next, result, record } = await new Scene(scene.made).reveal(
    await scene.close(entries.slice(1)),
  );
  expect([next, result.groups.map(({ count, totals }) => totals ?? count)]).toEqual([
    undefined,
    [2, 1, 1],
  ]);
  expect((await verifyRecord(work, record)).result).toEqual(result);
});
