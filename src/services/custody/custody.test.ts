import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadKey, loadShare } from '../../formats/load.ts';
import { publicKeyFile, shareFile } from '../../formats/save.ts';
import { Identity } from '../../identity/signing.ts';
import { signersOf, withSignatures } from '../../keys/epochs.ts';
import { headerHash } from '../../keys/group-key.ts';
import { memoryStore } from '../../storage/store.ts';
import { changed } from '../../testing/custody.ts';
import { refusal, SAMPLES, sample } from '../../testing/samples.ts';
import { edited, Scene, work } from '../../testing/tally-scene.ts';
import { answerRequest, combineFiles } from '../decrypt/actions.ts';
import { inspect } from '../inspect/inspect.ts';
import { answerTally, endorseTally, reviewTally } from '../tally/hold.ts';
import { Inbox } from '../tally/inbox.ts';
import { combineTally, verifyRecord } from '../tally/results.ts';
import { answerCheckUpFile, askCheckUp, reportOnCheckUp } from './check-up.ts';
import { loadRehearsalShares, planReshare } from './rehearsal.ts';

const { engine } = work;
const FRESH = { noRecord: true };
const KEY = sample('public-key.json');
const shareOf = (j) => sample(`share-${j}.secret.json`);
const kept = (name) => new File([readFileSync(`${SAMPLES}/../custody/${name}`)], name);
/** The sample key after a refresh, and then a reshare to two new holders. */
const NEW_KEY = kept('public-key.json');
const newShare = (holder) => kept(`share-${holder}.secret.json`);
const why = async (attempt) => (await refusal(attempt)).message;

describe('a key with a history', () => {
  test('is written as it was read, and tells its story', async () => {
    expect(await publicKeyFile(await loadKey(NEW_KEY)).text()).toBe(await NEW_KEY.text());
    const { key } = await inspect(engine, KEY);
    const { checked, title } = await inspect(engine, kept('transcript.json'));
    expect(title).toBe('The transcript of a reshare');
    expect(checked.join('\n')).toMatch(
      new RegExp(
        `${key.fingerprint}.*\n.*1 is a refresh.*\n.*Holder 1 and Holder 3 signed the key over`,
      ),
    );
  });

  test.each([
    ['a name in its history', (json) => Object.assign(json.history[0].holders[1], { name: 'Eve' })],
    ['a bound in its history', (json) => Object.assign(json.history[1], { S: '1' })],
    ['the order of its history', (json) => json.history.reverse()],
    ['the length of its history', (json) => json.history.pop()],
    ['a dealer', (json) => json.handOver.dealers.fill(2, 0, 1)],
    ["a dealer's signature", (json) => json.handOver.signatures.reverse()],
    ['its hand-over', (json) => delete json.handOver],
  ])('is refused after a change to %s', async (_, change) => {
    expect(await why(loadKey(await edited(NEW_KEY, change)))).toMatch(
      /damaged or has been altered/,
    );
  });

  test('names what is stale', async () => {
    const [old, now] = [await loadKey(KEY), await loadKey(NEW_KEY)];
    expect(await why(inspect(engine, shareOf(1), now))).toMatch(/This share is stale/);
    expect(await why(inspect(engine, KEY, now))).toMatch(/This public key is stale/);
    expect(await why(inspect(engine, newShare(1), old))).toMatch(/The given key is stale/);
    expect(await why(inspect(engine, sample('list-part-3.json'), now))).toMatch(
      /Holder 3 is stale/,
    );
    const request = sample('ciphertext.json');
    const parts = [
      await answerRequest(engine, newShare(1), request),
      sample('ciphertext-part-2.json'),
    ];
    const mixed = await combineFiles(engine, KEY, request, parts);
    expect(mixed).toMatchObject({
      missing: 1,
      parts: [{ message: expect.stringMatching(/public key is stale/) }, { status: 'good' }],
    });
  });
});

test('a strict tally from before a reshare is endorsed and revealed by the new holders', async () => {
  const scene = await Scene.underway(KEY, true);
  const inbox = new Inbox(memoryStore());
  await inbox.start(KEY, scene.made.file);
  const request = await scene.close(await scene.votes('bab'));
  await inbox.closeWith(work, request);
  const ofLeaver = await endorseTally(work, scene.store(3), shareOf(2), request, FRESH);
  expect(await inbox.takeAnswer(work, ofLeaver)).toBeUndefined();
  await inbox.renew(NEW_KEY);
  const asked = async () => inbox.request((await inbox.ledger()).asking.code);

  const question = await reviewTally(work, scene.store(1), newShare(1), await asked());
  expect(question.endorsements).toEqual({ have: 1, need: 2, absent: ['Holder 2'] });
  const parts = [];
  for (const j of [1, 2]) {
    const endorsement = await endorseTally(work, scene.store(j), newShare(j), request, FRESH);
    expect(await inbox.takeAnswer(work, endorsement)).toBeUndefined();
  }
  for (const j of [1, 2])
    parts.push(await answerTally(work, scene.store(j), newShare(j), await asked()));
  const { result, record } = await combineTally(work, NEW_KEY, await asked(), parts);
  expect(result.totals.map(({ total }) => total)).toEqual(['1', '2', '0']);
  await verifyRecord(work, record);
});

test("an organiser's key is renewed only by one that came of it", async () => {
  const scene = await Scene.underway(KEY);
  const inbox = new Inbox(memoryStore());
  const old = await Promise.all([1, 3].map((j) => loadShare(engine, shareOf(j))));
  const [{ key: fork }] = await changed(old, planReshare(old, 2, 2));
  await inbox.start(publicKeyFile(fork), scene.made.file);
  await inbox.renew(KEY);
  expect(await why(inbox.renew(NEW_KEY))).toMatch(/did not come of epoch 1/);
});

test('a sum with groups is finished after a reshare between its two stages', async () => {
  const before = JSON.parse(await kept('../tally/groups-record.json').text());
  const request = new File([JSON.stringify(before.request)], 'second request');
  expect(before.request.firstStage).not.toEqual([]);
  const parts = await Promise.all(
    [1, 2].map((j) =>
      answerTally(work, memoryStore(), newShare(j), request, { ...FRESH, without: [3 - j] }),
    ),
  );
  const { record } = await combineTally(work, NEW_KEY, request, parts);
  expect(JSON.parse(await record.text()).result).toEqual(before.result);
});

test('a share from before a reshare is stale for a tally from after it', async () => {
  const scene = await Scene.underway(NEW_KEY);
  const request = await scene.close(await scene.votes('abc'));
  expect(await why(reviewTally(work, memoryStore(), shareOf(1), request))).toMatch(/is stale/);
});

const checkUp = await askCheckUp(KEY, new Date('2031-05-17'));
const answers = await Promise.all(
  [1, 2, 3].map((j) => answerCheckUpFile(engine, shareOf(j), checkUp)),
);
const report = (...files) => reportOnCheckUp(engine, KEY, checkUp, files);

describe('a check-up', () => {
  test('counts each holder once, and says how many losses the key can take', async () => {
    expect(await report(answers[2], answers[2])).toMatchObject({
      answered: [false, false, true],
      spare: -1,
    });
    expect(await report(...answers)).toMatchObject({
      date: '2031-05-17',
      spare: 1,
      verdict: expect.stringContaining('the loss of 1 more share.'),
      problems: [],
    });
  });

  test("counts no answer to an earlier one, no forgery and no other holder's proof", async () => {
    const { request } = JSON.parse(await answers[0].text());
    const earlier = kept('check-up-answer.json');
    const { answered, problems } = await report(
      earlier,
      await edited(earlier, (json) => Object.assign(json, { request })),
      await edited(answers[0], (json) => Object.assign(json, { index: 2 })),
      shareOf(1),
    );
    expect(answered).toEqual([false, false, false]);
    expect(problems).toEqual(
      [/another request/, /fails its proof/, /fails its proof/, /secret key share/].map((cause) =>
        expect.stringMatching(cause),
      ),
    );
    expect((await reportOnCheckUp(engine, KEY, kept('check-up.json'), [earlier])).answered).toEqual(
      [true, false, false],
    );
  });

  test('tells a holder whose share is stale, and an asker whose key is', async () => {
    expect(await why(answerCheckUpFile(engine, shareOf(1), await askCheckUp(NEW_KEY)))).toMatch(
      /This share is stale/,
    );
    expect(await why(answerCheckUpFile(engine, newShare(1), checkUp))).toMatch(/stale public key/);
  });
});

test('shares of a real key are never brought together on one machine', async () => {
  const shares = await Promise.all([1, 2, 3].map((j) => loadShare(engine, shareOf(j))));
  const real = { ...shares[0].key, rehearsal: false };
  const signing = signersOf(real).map((_, i) =>
    new Identity(shares[i].signingSecret).sign(headerHash(real)),
  );
  const key = withSignatures(real, await Promise.all(signing));
  const files = shares.map((share) => shareFile({ ...share, key }));
  expect(await why(loadRehearsalShares(engine, files))).toMatch(/never meet on one machine/);
});
