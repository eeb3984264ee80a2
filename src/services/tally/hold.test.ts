import { describe, expect, test } from 'vitest';
import { hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { HolderLog } from '../../storage/holder-record.ts';
import { memoryStore } from '../../storage/store.ts';
import { endorsementsNeeded } from '../../tally/endorsement.ts';
import { seeded } from '../../testing/known-factors.ts';
import { refusal } from '../../testing/samples.ts';
import { alone, edited, KEY, POLL, Scene, shareOf, work } from '../../testing/tally-scene.ts';
import { attachEndorsements } from './close.ts';
import { answerTally, endorseTally, reviewTally } from './hold.ts';
import { exportHolderRecord, importHolderRecord } from './moving-records.ts';
import { combineTally } from './results.ts';

const { made } = await Scene.of({ ...POLL, minimum: 5 });
const entries = await new Scene(made).votes('aabbbcabca');
const [eight, nine, ten] = await Promise.all(
  [8, 9, 10].map((count) => new Scene(made).close(entries.slice(0, count))),
);

const why = async (attempt) => (await refusal(attempt)).message;
const review = (scene, holder, ...rest) =>
  reviewTally(work, scene.store(holder), shareOf(holder), ...rest);
const endorse = (scene, holder, request) =>
  endorseTally(work, scene.store(holder), shareOf(holder), request, { noRecord: true });

test('each holder refuses a request that lists one of eight entries', async () => {
  const scene = new Scene(made);
  const one = await edited(eight, (json) => json.entries.splice(1));
  for (const holder of [1, 2, 3]) {
    expect(await why(scene.answer(holder, one))).toMatch(/total of 1 entry .* minimum is 5\.$/);
    expect(await why(endorse(scene, holder, one))).toMatch(/minimum is 5/);
  }
  const padded = await edited(eight, (json) => json.entries.fill(json.entries[0]));
  expect(await why(scene.answer(1, padded))).toMatch(/"Voter 1" is listed more than once/);
  const lowered = await edited(eight, (json) => {
    json.entries.splice(3);
    json.tally.definition.minimum = 3;
  });
  expect(await why(scene.answer(1, lowered))).toMatch(/made for another tally/);
  expect((await scene.reveal(eight)).result.count).toBe(8);
});

test('after a total of nine, the same nine plus one is refused', async () => {
  const scene = new Scene(made);
  expect((await scene.reveal(nine)).result.count).toBe(9);
  expect(await why(scene.answer(1, ten))).toMatch(
    /total of 9 entries .* list of 10: .* one person's entry\.$/,
  );
  expect(await why(review(scene, 3, eight))).toMatch(/already agreed/);
  expect(await why(scene.answer(1, await scene.close(entries.slice(1))))).toMatch(/already agreed/);

  const shuffled = await edited(nine, (json) => json.entries.reverse());
  expect(await review(scene, 1, shuffled)).toMatchObject({ repeat: true, hasRecord: true });
  expect((await scene.reveal(shuffled)).result.totals.map(({ total }) => total)).toEqual([
    '3',
    '4',
    '2',
  ]);
});

test('the question names who entered and the risks, and binds the holder to nothing', async () => {
  const scene = new Scene(made);
  const question = await review(scene, 2, ten);
  expect(question).toMatchObject({
    holder: 2,
    stage: 'totals',
    names: times(10, (i) => `Voter ${i + 1}`),
    hasRecord: false,
    endorsements: { have: 1, need: 3, absent: ['Holder 1', 'Holder 3'] },
    stops: [{ step: 'noRecord' }, { step: 'without' }],
    refusal: expect.stringMatching(/no record of what.*Holder 1 and Holder 3 have not/),
  });
  expect(await scene.store(2).names()).toEqual([]);
});

describe("the holder's record", () => {
  test('nothing is decrypted unless it could be written', async () => {
    const store = memoryStore();
    let powers = 0;
    let powersAtWrite = -1;
    const engine = {
      ...work.engine,
      pow(batch) {
        powers++;
        return work.engine.pow(batch);
      },
    };
    const failing = {
      ...store,
      async set(name, value) {
        powersAtWrite = powers;
        if (name.endsWith('revealed')) throw new Error('The disk is full.');
        await store.set(name, value);
      },
    };
    await expect(answerTally({ engine }, failing, shareOf(1), nine, alone(1))).rejects.toThrow(
      /disk is full/,
    );
    expect(powers).toBe(powersAtWrite);
    // What was half written allows the same request again, and no other.
    expect(await why(answerTally(work, store, shareOf(1), ten, alone(1)))).toMatch(
      /already agreed/,
    );
    expect((await answerTally(work, store, shareOf(1), nine, alone(1))).name).toMatch(/part-1/);
  });

  test('writers that share it never bind two lists, however their steps interleave', async () => {
    const note = (list, deed) => ({
      tally: hash('t'),
      list: hash(list),
      title: 'T',
      entries: 3,
      deed,
    });
    const notes = [
      note('A', 'revealed'),
      note('B', 'revealed'),
      note('A', 'endorsed'),
      note('A', 'revealed'),
    ];
    const outcomes = new Set();
    for (let round = 0; round < 400; round++) {
      const [store, rng] = [memoryStore(), seeded(`race ${round}`)];
      const pause = async () => {
        for (let turns = rng.below(6n) ** 2n; turns > 0n; turns--) await undefined;
      };
      const slow = Object.fromEntries(
        Object.entries(store).map(([name, method]) => [
          name,
          (...args) =>
            pause()
              .then(() => method(...args))
              .finally(pause),
        ]),
      );
      const settled = await Promise.allSettled(
        notes.map((each) => new HolderLog(slow, 'key').bind(each)),
      );
      const bound = new Set(
        settled.flatMap(({ status }, i) => (status === 'fulfilled' ? 'ABAA'[i] : [])),
      );
      outcomes.add([...bound].join());
      // Writers who all gave way leave nothing behind that would block a second try.
      if (bound.size === 0) expect(await store.names()).toEqual([]);
    }
    expect([...outcomes].sort()).toEqual(['', 'A', 'B']);
  });

  test('it moves with the share, and only as its holder signed it', async () => {
    const [old, fresh] = [new Scene(made), new Scene(made)];
    await old.answer(1, nine);
    const file = await exportHolderRecord(work.engine, old.store(1), shareOf(1));
    const bring = (holder, record) =>
      importHolderRecord(work.engine, fresh.store(holder), shareOf(holder), record);
    expect(await why(bring(2, file))).toMatch(/another holder's record/);
    expect(await why(bring(1, await edited(file, (json) => json.notes.pop())))).toMatch(/altered/);
    expect(await bring(1, file)).toBe(1);
    expect(await why(fresh.answer(1, ten))).toMatch(/total of 9 entries/);

    // An older export takes nothing away, and an empty one still counts as a record.
    const empty = (holder) => exportHolderRecord(work.engine, memoryStore(), shareOf(holder));
    await bring(1, await empty(1));
    expect(await review(fresh, 1, nine)).toMatchObject({ repeat: true });
    await bring(2, await empty(2));
    expect(await review(fresh, 2, nine)).toMatchObject({ repeat: false, hasRecord: true });
  });
});

describe('endorsements', () => {
  test('any two quorums share k holders, and no smaller quorum would', () => {
    for (let n = 2; n <= 20; n++) {
      for (let k = 2; k <= n; k++) {
        const quorum = endorsementsNeeded({ parties: n, threshold: k });
        expect([quorum <= n, 2 * quorum - n >= k, 2 * (quorum - 1) - n < k]).toEqual([
          true,
          true,
          true,
        ]);
      }
    }
  });

  test('a holder who has endorsed one list neither endorses nor decrypts another', async () => {
    const scene = new Scene(made);
    await endorse(scene, 2, nine);
    expect(await why(endorse(scene, 2, ten))).toMatch(/already endorsed a list of 9 entries/);
    expect(await why(scene.answer(2, ten))).toMatch(/already endorsed/);
  });

  test('a strict tally is refused until enough holders have endorsed that very list', async () => {
    const scene = await Scene.of({ ...POLL, strict: true });
    const votes = await scene.votes('abbc');
    const [request, shorter] = [await scene.close(votes), await scene.close(votes.slice(1))];
    const second = await endorse(scene, 2, request);
    const elsewhere = await endorse(new Scene(scene.made), 3, shorter);
    const forged = await edited(second, (json) => Object.assign(json, { index: 3 }));

    const given = { noRecord: true, endorsements: [second, second, elsewhere, forged] };
    expect(await why(scene.answer(1, request, given))).toMatch(
      /strict.*takes 3 holders.*there are 2; .*Holder 3 has not/,
    );
    expect((await review(scene, 1, request, given)).warnings.join()).toMatch(
      /another list.*damaged or forged/,
    );
    expect(await scene.store(1).names()).toEqual([]);
    expect(await why(attachEndorsements(request, [elsewhere]))).toMatch(
      /Holder 3 is for another list/,
    );
    const json = JSON.parse(await forged.text());
    const stuffed = await edited(request, (closed) => closed.endorsements.push(json));
    expect(await why(scene.answer(1, stuffed, { endorsements: [second] }))).toMatch(
      /damaged or forged/,
    );

    const others = [await endorse(scene, 1, request), await endorse(scene, 3, request)];
    const endorsed = await attachEndorsements(await attachEndorsements(request, [second]), others);
    expect(await why(scene.answer(1, endorsed, { without: [2] }))).toMatch(
      /strict, so no holder's/,
    );
    const parts = [await scene.answer(1, endorsed, {}), await scene.answer(3, endorsed, {})];
    expect(await combineTally(work, KEY, endorsed, parts)).toMatchObject({
      result: { count: 4 },
      waivers: [],
    });
  });
});
