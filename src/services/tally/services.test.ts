import { expect, test } from 'vitest';
import { memoryDatabases } from '../../testing/databases.ts';
import { alone, KEY, POLL, shareOf, work } from '../../testing/tally-scene.ts';
import { TallyService } from './tally-service.ts';

const device = (databases = memoryDatabases()) =>
  new TallyService(databases, async () => work.engine);

async function startPoll(databases = memoryDatabases()) {
  const { organiser } = device(databases);
  const id = await organiser.define(KEY, { ...POLL, open: true });
  const tally = await organiser.file(id, 'tally');
  const vote = async (name, choice) =>
    (await device().enter(tally, name, { choices: [choice] })).file;
  return { organiser, id, tally, vote };
}

test('a poll goes from open to revealed, and is gone once erased', async () => {
  const { organiser, id, vote } = await startPoll();
  const states = async () => (await organiser.list()).map(({ state }) => state);
  for (const [name, choice] of Object.entries({ Ada: 0, Ben: 2, Cy: 2 })) {
    expect(await organiser.takeEntry(id, await vote(name, choice))).toBeUndefined();
  }
  expect(await states()).toEqual(['open']);
  await organiser.close(id);
  expect(await states()).toEqual(['closed']);

  const { ledger } = await organiser.progress(id);
  const request = await organiser.request(id, ledger.asking.code);
  for (const holder of [1, 3]) {
    const part = await device().answer({ share: shareOf(holder), request, ...alone(holder) });
    expect(await organiser.takeAnswer(id, part)).toBeUndefined();
  }
  expect(await states()).toEqual(['revealed']);
  const { result } = await device().verify(await organiser.file(id, 'record'));
  expect(result.totals.map(({ total }) => Number(total))).toEqual([1, 0, 2]);
  await organiser.erase(id);
  expect(await states()).toEqual([]);
});

test('an entry that reaches one tab while another closes is refused, and never lost unsaid', async () => {
  const databases = memoryDatabases();
  const { organiser, id, vote } = await startPoll(databases);
  for (const name of ['Ada', 'Ben', 'Cy']) await organiser.takeEntry(id, await vote(name, 0));
  const late = await vote('Dee', 1);
  const [, refusal] = await Promise.all([
    organiser.close(id),
    device(databases).organiser.takeEntry(id, late),
  ]);
  expect(refusal).toMatch(/closed/);
});

test('one tally that cannot be read hides no other', async () => {
  const databases = memoryDatabases();
  const { organiser, id } = await startPoll(databases);
  await databases.open('keymoot-tally-broken').set('junk', Uint8Array.of(1));
  expect(await organiser.list()).toMatchObject([{ id, title: 'Chair' }]);
});

test('a device keeps the receipt of each entry, but for one that was turned away', async () => {
  const { id, tally } = await startPoll();
  const voter = device();
  const first = await voter.enter(tally, 'Ada', { choices: [0] });
  const second = await voter.enter(tally, 'Ada', { choices: [1] });
  expect(await voter.madeHere(id)).toEqual([first.entry, second.entry]);
  await voter.forgetEntry(id, second.entry.receipt);
  expect(await voter.madeHere(id)).toEqual([first.entry]);
});
