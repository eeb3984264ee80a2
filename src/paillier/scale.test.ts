import { describe, expect, test } from 'vitest';
import { findPrime, partnerOf } from '../testing/known-factors.ts';
import { testEngine } from '../testing/parties.ts';
import { add, encrypt } from './ciphertext.ts';
import { addPlain, dot, multiply } from './operations.ts';
import { exportCiphertext } from './other-tools.ts';
import { PrivateKey } from './private-key.ts';

const engine = await testEngine();
const p = findPrime('p', 384, (x) => x % 12n === 11n);
const owner = new PrivateKey(p, partnerOf(p, 384));
const key = owner.publicKey;

const enc = (values, options) => encrypt(engine, key, values, options);
const dec = async (vector) => (await owner.decrypt(engine, await vector)).values;
const shown = async (vector) => (await vector).map(({ value, ...fields }) => fields);

const vector = await enc(['2']);
const packed = await enc([2], { pack: { limit: 10, room: 1000 } });
const WAYS = {
  encrypted: (x, settings) => enc([x], settings),
  'in a list': (x, settings) => enc([1, x], settings),
  added: (x, settings) => addPlain(engine, key, vector, x, settings),
  'as a factor': (x, settings) => multiply(engine, key, vector, x, settings),
  'as a weight': (x, settings) => dot(engine, key, vector, [x], settings),
};

describe.each(Object.entries(WAYS))('a private number %s', (_, use) => {
  test.each([{}, { places: 3 }, { limit: `${10n ** 21n}.000` }])(
    'shows nothing of itself under %o',
    async (settings) => {
      const first = await shown(use('5', settings));
      for (const x of ['0', '0.5', '-12.345', '7.000000', '18446744073709551616']) {
        expect(await shown(use(x, settings))).toEqual(first);
      }
    },
  );

  test('is refused if it does not fit, and never rounded or given away', async () => {
    await expect(use(`0.${'0'.repeat(18)}1`)).rejects.toThrow('never rounded');
    await expect(use('0.25', { places: 1 })).rejects.toThrow('never rounded');
    await expect(use(`${10n ** 70n}`)).rejects.toThrow('needs a stated limit');
    await expect(use('11', { limit: 10 })).rejects.toThrow('past the stated limit');
    await expect(use(`${10n ** 70n}`, { limit: 10n ** 71n })).resolves.toBeDefined();
  });
});

test('packed numbers, and their factors, take their places from the settings', async () => {
  const pack = { limit: '10.00', room: 3 };
  expect(await shown(enc(['5'], { pack }))).toEqual(await shown(enc(['0.25'], { pack })));
  const times = (x, settings) => multiply(engine, key, packed, x, settings);
  expect(await dec(times('3'))).toEqual(['6']);
  await expect(times('0.5')).rejects.toThrow('never rounded');
  expect(await shown(times('3', { places: 1 }))).toEqual(await shown(times('0.5', { places: 1 })));
  await expect(enc([1], { pack, limit: 5 })).rejects.toThrow('give no other');
});

test('the default places are not printed, and stated ones are', async () => {
  const typed = ['41', '-49.9', '12.345', '0.000', `0.${'0'.repeat(17)}1`];
  expect(await dec(enc(typed))).toEqual(['41', '-49.90', '12.345', '0', typed[4]]);
  expect(await dec(enc(['41', '0.5'], { places: 3 }))).toEqual(['41.000', '0.500']);
  const older = await enc(['0.5'], { places: 1 });
  expect(await dec(add(engine, key, [older, await enc(['1.5'])]))).toEqual(['2']);
});

test('other tools read integers and text of 0 places, and cannot misread the rest', async () => {
  for (const made of [enc([5n]), enc([5]), enc(['5'], { places: 0 })]) {
    expect(exportCiphertext((await made)[0]).exponent).toBe(0);
  }
  expect(() => exportCiphertext(vector[0])).toThrow('with 0 places');
});
