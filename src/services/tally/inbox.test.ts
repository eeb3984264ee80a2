import { expect, test } from 'vitest';
import { memoryStore } from '../../storage/store.ts';
import { edited, work as forgetful, KEY, POLL, Scene, shareOf } from '../../testing/tally-scene.ts';
import { endorseTally } from './hold.ts';
import { Inbox } from './inbox.ts';
import { verifyRecord } from './results.ts';

const work = { ...forgetful, proved: new Set() };
const scene = await Scene.of(POLL);
const votes = await scene.votes('abbc');
const changed = await scene.enter('Voter 1', { choices: [2] });
const names = async (inbox) => (await inbox.ledger()).entries.map(({ name }) => name);

async function started(store = memoryStore()) {
  const inbox = new Inbox(store);
  await inbox.start(KEY, scene.made.file);
  return inbox;
}

test('an earlier entry that arrives late is told so, and one left out stays out', async () => {
  const inbox = await started();
  expect(await inbox.takeEntries(work, [changed, changed])).toEqual([undefined, undefined]);
  expect((await inbox.takeEntries(work, votes))[0]).toMatch(/A later entry of "Voter 1" counts/);
  await inbox.leaveOut((await inbox.ledger()).entries[0].author);
  expect(await names(inbox)).toEqual(['Voter 2', 'Voter 3', 'Voter 4']);
});

test('a failed write loses nothing that was acknowledged, and acknowledges nothing else', async () => {
  const store = memoryStore();
  await (await started(store)).takeEntries(work, [votes[0]]);
  const full = { ...store, set: () => Promise.reject(new Error('full')) };
  await expect(new Inbox(full).takeEntries(work, [votes[1]])).rejects.toThrow('full');
  expect(await names(new Inbox(store))).toEqual(['Voter 1']);
});

test('closing is final, and bad answers are named without holding up the result', async () => {
  const inbox = await started();
  await inbox.takeEntries(work, votes.slice(0, 2));
  await expect(inbox.close(work)).rejects.toThrow('minimum');
  await inbox.takeEntries(work, [votes[2], changed]);
  await inbox.close(work);
  await expect(inbox.close(work)).rejects.toThrow('final');
  await expect(inbox.closeWith(work, await scene.close(votes))).rejects.toThrow('final');
  expect(await inbox.takeEntries(work, [votes[3], votes[2]])).toEqual([
    expect.stringContaining('came after the tally was closed'),
    undefined,
  ]);

  const request = await inbox.request((await inbox.ledger()).asking.code);
  const [first, second] = [await scene.answer(1, request), await scene.answer(2, request)];
  const forged = await edited(first, (part) => Object.assign(part, { index: 3 }));
  const endorsement = await endorseTally(work, scene.store(3), shareOf(3), request, {
    noRecord: true,
  });
  const reasons = [];
  for (const file of [first, first, forged, votes[0], endorsement]) {
    reasons.push(await inbox.takeAnswer(work, file));
  }
  expect(reasons.map(Boolean)).toEqual([false, false, true, true, false]);
  expect(await inbox.ledger()).toMatchObject({ asking: { answerers: [1], endorsers: [3] } });
  expect((await inbox.ledger()).result).toBeUndefined();

  await inbox.takeAnswer(work, second);
  const { result } = await verifyRecord(work, await inbox.record());
  expect(result.totals.map(({ total }) => total)).toEqual(['0', '2', '1']);
  expect((await inbox.ledger()).result).toEqual(result);
});
