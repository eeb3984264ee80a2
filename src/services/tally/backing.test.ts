import { describe, expect, test } from 'vitest';
import { encodeMessage } from '../../codec/wire.ts';
import { loadOne, loadShare } from '../../formats/load.ts';
import { publicKeyFile, shareFile } from '../../formats/save.ts';
import { keyId } from '../../paillier/public-key.ts';
import { HolderLog } from '../../storage/holder-record.ts';
import { memoryStore } from '../../storage/store.ts';
import { changed } from '../../testing/custody.ts';
import { refusal, sample } from '../../testing/samples.ts';
import {
  alone,
  edited,
  work as forgetful,
  POLL,
  Scene,
  shareOf,
} from '../../testing/tally-scene.ts';
import { planReshare } from '../custody/rehearsal.ts';
import { attachEndorsements } from './close.ts';
import { defineTally } from './define.ts';
import { answerTally, endorseTally, reviewTally } from './hold.ts';
import { exportHolderRecord, importHolderRecord, shareSigningKey } from './moving-records.ts';
import { combineTally, verifyRecord } from './results.ts';

const work = { ...forgetful, proved: new Set() };
const why = async (attempt) => (await refusal(attempt)).message;

const three = await Promise.all([1, 2].map((j) => loadShare(work.engine, shareOf(j))));
const shares = await changed(three, planReshare(three, 4, 2));
const KEY = publicKeyFile(shares[0].key);

/** A holder at one device. */
function at(share, store = memoryStore()) {
  const given = [work, store, shareFile(share)];
  return {
    share,
    store,
    review: (...rest) => reviewTally(...given, ...rest),
    endorse: (...rest) => endorseTally(...given, ...rest),
    answer: (...rest) => answerTally(...given, ...rest),
    exportRecord: () => exportHolderRecord(work.engine, store, shareFile(share)),
    importRecord: (file) => importHolderRecord(work.engine, store, shareFile(share), file),
  };
}

/** The holders of the 2-of-4 key, each at the device that their share was made on. */
async function fourHolders() {
  const holders = shares.map((share) => at(share));
  for (const { share, store } of holders) {
    await new HolderLog(store, keyId(share.key)).cover(shareSigningKey(share));
  }
  return holders;
}

async function endorsedBy(holders, request, consent) {
  const files = [];
  for (const holder of holders) files.push(await holder.endorse(request, consent));
  return attachEndorsements(request, files, holders[0].share.key);
}

/** Requests over four ballots, and over three of them. */
async function twoLists(spec) {
  const scene = new Scene(await defineTally(KEY, { ...POLL, open: true, ...spec }));
  const votes = await scene.votes('abbc');
  return [await scene.close(votes), await scene.close(votes.slice(1))];
}

const [all, fewer] = await twoLists();

test('under a 2-of-4 key, two pairs of holders cannot reveal two lists', async () => {
  const [a, b, c, d] = await fourHolders();
  expect(await why(a.answer(await endorsedBy([b], all)))).toMatch(/takes 3 .* there are 2/);
  const agreed = await endorsedBy([a, b, c], all);
  const parts = [await a.answer(agreed), await b.answer(agreed)];
  expect(await combineTally(work, KEY, agreed, parts)).toMatchObject({
    result: { count: 4 },
    waivers: [],
  });
  expect((await a.review(all)).stops, 'a list needs its endorsements once').toEqual([]);
  expect(await why(c.endorse(fewer))).toMatch(/already endorsed a list of 4/);
  expect(await why(d.answer(await endorsedBy([d], fewer)))).toMatch(/takes 3 .* there is 1/);
});

describe('going without a holder', () => {
  test('takes a step for each name that is lacking, and only other holders can be named', async () => {
    const [a, b] = await fourHolders();
    const request = await endorsedBy([b], all);
    expect(await why(a.answer(all, { without: [3, 3] }))).toMatch(/takes 3 holders/);
    expect(await why(a.answer(request, { without: [2] }))).toMatch(/takes 3 holders/);
    expect(await why(a.answer(request, { without: [1] }))).toMatch(/You are holder 1/);
    expect(await why(a.answer(request, { without: [8] }))).toMatch(/no holder 8/);
    expect((await a.review(request)).repeat).toBe(false);
    const part = await a.answer(request, { without: [2, 4] });
    expect(JSON.parse(await part.text())).toMatchObject({ version: 2, without: [4] });
    const { notes } = await loadOne(await a.exportRecord(), 'holder-record');
    expect(notes).toMatchObject([{ deed: 'revealed', without: ['Holder 4'] }]);
    expect(
      await why(at(b.share, a.store).answer(request, { noRecord: true })),
      'nobody else took it',
    ).toMatch(/takes 3/);
  });

  test("shows in the tally's record, where nobody can change it", async () => {
    const [a, b] = await fourHolders();
    const request = await endorsedBy([a, b], all);
    const parts = await Promise.all([a, b].map((one) => one.answer(request, { without: [3] })));
    const { record } = await combineTally(work, KEY, request, parts);
    expect((await verifyRecord(work, record)).waivers).toEqual([
      'Holder 1 answered without the endorsement of Holder 3.',
      'Holder 2 answered without the endorsement of Holder 3.',
    ]);
    for (const change of [{ without: [4] }, { without: undefined, version: 1 }]) {
      const forged = await edited(record, (json) => Object.assign(json.parts[0], change));
      expect(await why(verifyRecord(work, forged))).toMatch(/fails its proof/);
    }
  });
});

describe("a device without the share's record", () => {
  test('neither endorses nor answers until the record is imported', async () => {
    const [first, other] = await fourHolders();
    await first.endorse(all);
    for (const second of [at(first.share), at(first.share, other.store)]) {
      expect(await why(second.endorse(fewer))).toMatch(/no record of what you have revealed/);
      expect(await why(second.answer(fewer, { without: [2, 3, 4] }))).toMatch(/no record/);
      await second.importRecord(await first.exportRecord());
      expect(await why(second.endorse(fewer))).toMatch(/already endorsed/);
    }
  });

  test('asks once for the word that there is none', async () => {
    const holder = at(shares[0]);
    await holder.review(all, { noRecord: true });
    expect(await holder.store.names()).toEqual([]);
    await holder.endorse(all, { noRecord: true });
    expect((await holder.review(all)).hasRecord).toBe(true);
  });

  test('is not one where version 0.1 noted anything', async () => {
    const { kid } = await loadOne(sample('../tally/holder-record.json'), 'holder-record');
    const store = memoryStore();
    await store.set(`tallies.${kid}.imported`, encodeMessage(1));
    const asked = (j) => [
      work,
      store,
      sample(`share-${j}.secret.json`),
      sample('../tally/request.json'),
    ];
    await endorseTally(...asked(1));
    expect((await reviewTally(...asked(3))).hasRecord).toBe(true);
  });
});

test('a list that is one entrant short of a revealed one is stopped, in another tally too', async () => {
  const [a, b] = await fourHolders();
  const [same, short] = await twoLists({ title: 'Once more' });
  await b.endorse(short);
  await a.answer(all, { without: [2, 3] });
  expect((await a.review(same)).stops.map(({ step }) => step)).toEqual(['without']);
  const stop = /reveal a total for "Chair", which asks the same .* but for 1 entrant/;
  expect(await why(a.endorse(short))).toMatch(stop);
  expect(await why(a.answer(short, { without: [2, 3] }))).toMatch(stop);
  expect(await why(b.endorse(all))).toMatch(/endorsed a list for "Once more"/);

  const moved = at(a.share);
  await moved.importRecord(await a.exportRecord());
  expect(await why(moved.endorse(short))).toMatch(stop);
  await moved.answer(short, { without: [2, 3], similarList: true });
  expect(await moved.review(short)).toMatchObject({ repeat: true, stops: [{ step: 'without' }] });
});

describe('after a reshare', () => {
  async function reshared(dealers) {
    const stores = [];
    const recordsOf = (share) =>
      dealers.find((dealer) => dealer.share === share)?.store ??
      stores[stores.push(memoryStore()) - 1];
    const old = dealers.map(({ share }) => share);
    const made = await changed(old, planReshare(old, 3, 2), recordsOf);
    return made.map((share, i) => at(share, stores[i]));
  }

  test('enough old records let the tally finish, over the list that was endorsed', async () => {
    const [a, b, c, d] = await fourHolders();
    await b.answer(await endorsedBy([a, b], all), { without: [3] });
    const holders = await reshared([b, c, d]);
    expect(await why(holders[0].endorse(fewer))).toMatch(/handed the key over/);
    expect((await holders[0].review(await endorsedBy(holders, all))).stops).toEqual([]);

    // The old shares still work, and the new holders would never hear of what they reveal.
    const [other] = await twoLists({ options: ['d', 'e', 'f'] });
    const moved = at(c.share);
    await moved.importRecord(await c.exportRecord());
    for (const dealer of [c, moved]) {
      expect(await why(dealer.endorse(other))).toMatch(/dealt from this share/);
    }
    expect((await c.review(other, { superseded: true, without: [1, 2] })).stops).toEqual([]);

    // Nor would a second roster, which the same dealers give the key to.
    const fork = await reshared([b, c, d]);
    expect((await fork[0].review(await endorsedBy(fork, all))).refusal).toMatch(
      /changed hands.* 0 did/,
    );
  });

  test('dealers who endorsed different lists block neither for ever', async () => {
    const [a, b, c] = await fourHolders();
    await a.endorse(fewer);
    await endorsedBy([b, c], all);
    const holders = await reshared([a, b, c]);
    const request = await endorsedBy(holders, all);
    expect(await why(holders[0].answer(request))).toMatch(
      /2 did; Holder 1 .* endorsed another list/,
    );
    expect((await holders[0].review(request, { without: [4] })).stops).toEqual([]);
  });

  test('with too few, an earlier holder endorses or is named', async () => {
    const [a, , c, d] = await fourHolders();
    const holders = await reshared([c, d]);
    const [first] = holders;
    const request = await endorsedBy(holders, fewer);
    expect(await why(first.answer(request))).toMatch(
      /changed hands.*takes 3 .* 2 did; Holder 1 \(an earlier holder\)/,
    );
    expect((await first.review(request)).awaited.map(({ number }) => number)).toEqual([4, 5]);
    for (const without of [[5], [2, 3]]) {
      expect((await first.review(request, { without })).stops).toEqual([]);
    }
    const backed = await attachEndorsements(request, [await a.endorse(request)], first.share.key);
    expect((await first.review(backed)).stops).toEqual([]);

    const parts = [await first.answer(request, { without: [4] }), await holders[1].answer(backed)];
    expect(
      (await combineTally(work, publicKeyFile(first.share.key), backed, parts)).waivers,
    ).toEqual(['Holder 1 answered without the endorsement of Holder 1 (an earlier holder).']);
  });

  test('a dealer who brought no record does not count, on any later device or roster', async () => {
    const [, b, c, d] = await fourHolders();
    const holders = await reshared([at(b.share), c, d]);
    const moved = at(holders[0].share);
    await moved.importRecord(await holders[0].exportRecord());
    for (const holder of [moved, (await reshared(holders))[0]]) {
      expect((await holder.review(all)).refusal).toMatch(/changed hands.*takes 3 .* 2 did/);
    }
    const later = new Scene(
      await defineTally(publicKeyFile(moved.share.key), { ...POLL, open: true }),
    );
    const request = await endorsedBy(holders, await later.close(await later.votes('abc')), {
      superseded: true,
    });
    expect((await moved.review(request)).stops).toEqual([]);
  });
});

test('a strict tally takes no name', async () => {
  const [request] = await twoLists({ strict: true });
  expect(await why(at(shares[0]).answer(request, alone(1)))).toMatch(/strict, so no holder's/);
});
