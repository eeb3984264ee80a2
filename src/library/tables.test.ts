import { expect, test } from 'vitest';
import { memoryStore } from '../storage/store.ts';
import { sampleText } from '../testing/samples.ts';
import * as tally from './tally.ts';
import './testing/one-thread.ts';

const { tally: sum } = await tally.define(sampleText('../tallies-key/public-key.json'), {
  kind: 'sum',
  title: 'Pay',
  minimum: 3,
  open: true,
  columns: [{ name: 'pay', low: '0', high: '3' }],
  groups: ['a', 'b'],
  maxRows: 2,
});
const enter = (input) => tally.enter(sum, input, { name: 'A', store: memoryStore() });

test('a table is entered once each of its doubts is answered', async () => {
  const table = 'Group,pay\na,1\na,2\na,3\nb,';
  const doubts = await tally.readTable(sum, table);
  expect(doubts.rowQuestions).toMatchObject([{ row: 4 }]);
  await expect(enter(doubts)).rejects.toThrow('a table with no doubts');
  const reading = await tally.readTable(sum, table, { skipRows: [4] });
  expect(reading.totals).toEqual([
    { group: 'a', rows: 2, values: { pay: '3' } },
    { group: 'b', rows: 0, values: { pay: '0' } },
  ]);
  expect(reading.leftOut).toHaveLength(2);
  expect((await enter(reading)).receipt).toMatch(/\w/);
  const subtotals = reading.subtotals.with(1, { rows: 0n, totals: [1n] });
  await expect(enter({ ...reading, subtotals })).rejects.toThrow('do not fit');
});

test("zeros do not fill a group's minimum unasked", async () => {
  const rows = [{ group: 'b', values: { pay: 0 } }];
  await expect(enter({ rows })).rejects.toThrow('Row 1 may be unused');
  await expect(enter({ rows, zeros: 'skip' })).rejects.toThrow('not 0');
  expect((await enter({ rows, zeros: 'keep' })).receipt).toMatch(/\w/);
});
