import { describe, expect, test } from 'vitest';
import { loadKey } from '../../formats/load.ts';
import { testEngine } from '../../testing/parties.ts';
import { refusal, sample, sampleWith } from '../../testing/samples.ts';
import { answerRequest, combineFiles, reviewRequest } from './actions.ts';
import { addFiles, encryptNumbers } from './arithmetic.ts';

const engine = await testEngine();
const key = sample('public-key.json');
const shares = [sample('share-1.secret.json'), sample('share-3.secret.json')];
const { n } = await loadKey(key);
const max = n / 3n - 1n;

const encrypt = (...values) => encryptNumbers(engine, key, values.map(String));

async function reveal(request) {
  const parts = await Promise.all(shares.map((share) => answerRequest(engine, share, request)));
  return (await combineFiles(engine, key, request, parts)).values;
}

describe('encrypting and adding', () => {
  test('lists add place by place, with either sign', async () => {
    const lists = [await encrypt(1, -20, ' +3 '), await encrypt(-1, '\u22125', 4)];
    expect(await reveal(await addFiles(engine, key, lists))).toEqual(['0', '-25', '7']);
  });

  test('the largest values survive, and a sum that could wrap is refused', async () => {
    const extremes = await encryptNumbers(engine, key, [`${max}`, `${-max}`], { limit: max });
    expect(await reveal(extremes)).toEqual([`${max}`, `${-max}`]);
    const sum = addFiles(engine, key, [extremes, extremes], { allowRepeats: true });
    expect((await refusal(sum)).message).toMatch(/could overflow/);
  });

  test('a bad number in a list is refused by its place', async () => {
    expect((await refusal(encrypt(1, '1,500', 3))).message).toMatch(/^Number 2: A comma could/);
    expect((await refusal(encrypt(1, 2, max + 1n))).message).toMatch(/^Number 3: .* too large/);
    expect((await refusal(encrypt('ten'))).message).toMatch(/^That is not a number/);
    expect((await refusal(encrypt())).message).toMatch(/from 1 to 20,000/);
  });

  test('lists of different lengths are refused by name', async () => {
    const sum = addFiles(engine, key, [sample('ciphertext.json'), sample('list.json')]);
    expect((await refusal(sum)).message).toMatch(/^list\.json: It holds 4 numbers/);
  });
});

test.each([
  ['zero', 0n],
  ['N', n],
  ['a multiple of N', 5n * n],
  ['N² + 1', n * n + 1n],
])('a ciphertext of %s is refused by every action', async (_, v) => {
  const bad = sampleWith('ciphertext.json', { v: `${v}` });
  for (const action of [
    () => addFiles(engine, key, [bad]),
    () => reviewRequest(engine, shares[0], bad),
    () => answerRequest(engine, shares[0], bad),
    () => combineFiles(engine, key, bad, []),
  ]) {
    expect((await refusal(action())).message).toMatch(/^ciphertext\.json: .* not a unit/);
  }
});

test('a ciphertext damaged into another unit gives a refusal, not a wrong number', async () => {
  const damaged = sampleWith('ciphertext.json', { v: '123456789' });
  expect((await refusal(reveal(damaged))).message).toMatch(/damaged or has overflowed/);
});

test('each part gets a verdict, and no number shows before enough are good', async () => {
  const names = ['ciphertext-part-1', 'ciphertext-part-1', 'list-part-2', 'public-key'];
  const parts = names.map((name) => sample(`${name}.json`));
  const early = await combineFiles(engine, key, sample('ciphertext.json'), parts);
  expect(early).toMatchObject({
    missing: 1,
    values: undefined,
    parts: [
      { status: 'good', holder: 1 },
      { status: 'repeat', holder: 1 },
      { status: 'bad', holder: 2 },
      { status: 'bad', holder: undefined },
    ],
  });
});
