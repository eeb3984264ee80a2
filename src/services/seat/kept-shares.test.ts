import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { loadOne } from '../../formats/load.ts';
import { sharesId } from '../../keys/group-key.ts';
import { allSeats, type Databases, newSeat } from '../../storage/databases.ts';
import { memoryDatabases } from '../../testing/databases.ts';
import { sample } from '../../testing/samples.ts';
import { KeptShares } from './kept-shares.ts';
import { isVisitEntry } from './visits.ts';

const DAY = 24 * 3_600_000;

/** The samples are of rehearsals, which a browser does not keep. Nothing here checks a signature. */
async function realShare(name, changes = {}) {
  const share = await loadOne(sample(name), 'key-share');
  return { ...share, key: { ...share.key, rehearsal: false, ...changes } };
}

let databases: Databases;
let kept: KeptShares;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'] });
  databases = memoryDatabases();
  kept = new KeptShares(databases);
});
afterEach(() => vi.useRealTimers());

async function keep(share) {
  vi.advanceTimersByTime(1000);
  const seat = newSeat();
  await kept.vaultOf(seat).identity();
  if (share) await kept.vaultOf(seat).keep(share);
  return { seat, keyId: share && sharesId(share.key) };
}

test('an old seat is cleared away, unless it holds a real share or a tab is in it', async () => {
  const holding = await keep(await realShare('share-1.secret.json'));
  await keep(await realShare('share-2.secret.json', { rehearsal: true }));
  const occupied = await keep();
  await keep();
  await kept.list();
  expect(await allSeats(databases)).toHaveLength(4);
  vi.advanceTimersByTime(2 * DAY);
  const listed = await databases.lock(occupied.seat, () => kept.list());
  expect(listed).toMatchObject([{ ...holding, index: 1, signed: true }]);
  expect(await allSeats(databases)).toEqual([holding.seat, occupied.seat]);
});

test('a signed share leaves only by way of its file, and takes the signing key with it', async () => {
  const share = await realShare('share-1.secret.json');
  const place = await keep(share);
  await expect(kept.giveUp(place)).rejects.toThrow('save it');
  expect(await kept.releaseSeat(place.seat)).toBe(false);
  expect(await loadOne(await kept.file(place), 'key-share')).toEqual(share);
  await kept.forgetSaved(place);
  expect((await databases.open(place.seat).names()).filter((name) => !isVisitEntry(name))).toEqual(
    [],
  );
  await expect(kept.file(place)).rejects.toThrow('no longer in this browser');
});

test("an unsigned share cannot be saved until its own key's signatures complete it", async () => {
  const whole = await loadOne(sample('share-1.secret.json'), 'key-share');
  const place = await keep({ ...whole, key: { ...whole.key, signatures: [] } });
  await expect(kept.file(place)).rejects.toThrow('not every holder has signed');
  await expect(kept.complete(place, sample('../tallies-key/public-key.json'))).rejects.toThrow(
    'another ceremony',
  );
  await kept.complete(place, sample('public-key.json'));
  expect(await loadOne(await kept.file(place), 'key-share')).toEqual(whole);
});

test('a share that cannot be read is reported and kept, and hides no other', async () => {
  const good = await keep(await realShare('share-1.secret.json'));
  expect(await kept.hasUnreadable()).toBe(false);
  const { seat } = await keep();
  await databases.open(seat).set('share-x', Uint8Array.of(1));
  vi.advanceTimersByTime(2 * DAY);
  expect(await kept.list()).toMatchObject([good]);
  expect(await kept.hasUnreadable()).toBe(true);
  expect(await allSeats(databases)).toContain(seat);
});
