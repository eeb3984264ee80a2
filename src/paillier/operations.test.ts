import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import { invert } from '../math/euclid.ts';
import { findPrime, partnerOf } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { testEngine } from '../testing/parties.ts';
import { add, encrypt } from './ciphertext.ts';
import { formatDecimal } from './decimal.ts';
import { fixedBaseMasks } from './masks.ts';
import { maxValue } from './numbers.ts';
import { addPlain, dot, multiply, negate, rerandomise, subtract } from './operations.ts';
import { importCiphertext } from './other-tools.ts';
import { PrivateKey } from './private-key.ts';

const engine = await testEngine();
const p = findPrime('p', 384, (x) => x % 12n === 11n);
const owner = new PrivateKey(p, partnerOf(p, 384));
const key = owner.publicKey;
const max = maxValue(key);

const enc = (values, options) => encrypt(engine, key, values, options);
const read = async (vector, options) => owner.decrypt(engine, await vector, options);
const dec = async (vector) => (await read(vector)).values;
const sum = (...vectors) => add(engine, key, vectors, { allowRepeats: true });

test('-80.10, 30.20 and 0.00 add up to exactly -49.90', async () => {
  const terms = await Promise.all(['-80.10', '30.20', '0.00'].map((value) => enc([value])));
  expect(await dec(sum(...terms))).toEqual(['-49.90']);
});

test('each operation is exact, across scales and signs', async () => {
  const [a, b] = [
    await enc(['0.1', '-7'], { places: 1 }),
    await enc(['0.205', '3'], { places: 3 }),
  ];
  expect(await dec(sum(a, b))).toEqual(['0.305', '-4.000']);
  expect(await dec(subtract(engine, key, a, b))).toEqual(['-0.105', '-10.000']);
  expect(await dec(negate(engine, key, a))).toEqual(['-0.1', '7.0']);
  expect(await dec(rerandomise(engine, key, a))).toEqual(['0.1', '-7.0']);
  expect(await dec(addPlain(engine, key, a, '0.02'))).toEqual(['0.12', '-6.98']);
  expect(await dec(addPlain(engine, key, a, [1, -1n]))).toEqual(['1.1', '-8.0']);
  expect(await dec(multiply(engine, key, a, '-0.5'))).toEqual(['-0.05', '3.50']);
  expect(await dec(multiply(engine, key, a, [0, 1]))).toEqual(['0.0', '-7.0']);
  expect(await dec(dot(engine, key, a, ['30', '-0.25']))).toEqual(['4.75']);
});

test('a dot product agrees with whole-number arithmetic', async () => {
  const decimal = fc.record({ mantissa: fc.bigInt(-(10n ** 20n), 10n ** 20n), places: fc.nat(6) });
  const pairs = fc.array(fc.tuple(decimal, decimal), { minLength: 1, maxLength: 5 });
  const millionths = ({ mantissa, places }) => mantissa * 10n ** BigInt(6 - places);
  const property = fc.asyncProperty(pairs, async (given) => {
    const vector = (await Promise.all(given.map(([x]) => enc([formatDecimal(x)])))).flat();
    const [found] = await dec(
      dot(
        engine,
        key,
        vector,
        given.map(([, w]) => formatDecimal(w)),
      ),
    );
    const [whole, fraction = ''] = found.split('.');
    const expected = given.reduce((total, [x, w]) => total + millionths(x) * millionths(w), 0n);
    expect(BigInt(whole + fraction.padEnd(12, '0'))).toBe(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

const OPERATIONS = {
  'times 0': [0n, (v) => multiply(engine, key, v, 0)],
  'times 1': [1n, (v) => multiply(engine, key, v, 1)],
  'dot with 1': [
    1n,
    async (v) => (await Promise.all(v.map((c) => dot(engine, key, [c], [1])))).flat(),
  ],
  'plus 0': [1n, (v) => addPlain(engine, key, v, 0)],
  'minus itself': [0n, (v) => subtract(engine, key, v, v)],
  negated: [-1n, (v) => negate(engine, key, v)],
  'made fresh': [1n, (v) => rerandomise(engine, key, v)],
};

describe.each(Object.entries(OPERATIONS))('a vector %s', (_, [power, operate]) => {
  test('has fresh, full-length randomness', async () => {
    const [term] = await enc([5]);
    const [r] = (await owner.prove(engine, [term])).randomness;
    const undo = { 0: 1n, 1: invert(r, key.n), '-1': r }[power];
    const { randomness } = await owner.prove(engine, await operate(times(128, () => term)));
    expect(
      flawInMasks(
        randomness.map((x) => (x * undo) % key.n),
        key.n,
      ),
    ).toBeUndefined();
  });

  test('is refused under another key', async () => {
    const foreign = await encrypt(engine, { n: key.n + 2n }, [1]);
    await expect(operate(foreign)).rejects.toThrow('another key');
  });
});

test('whatever could wrap is refused', async () => {
  const [large, small] = [await enc([max], { limit: max }), await enc([1])];
  for (const operation of [
    () => multiply(engine, key, large, 2),
    () => multiply(engine, key, small, 2n ** 600n, { limit: 2n ** 600n }),
    () => subtract(engine, key, large, small),
    () => addPlain(engine, key, small, max, { limit: max }),
    () => dot(engine, key, [...large, ...large], [1, -1]),
    async () => sum(large, await enc(['0.0'])),
    () => sum(small, [importCiphertext(small[0].value, -200)]),
  ]) {
    await expect(operation()).rejects.toThrow('overflow');
  }
  expect(await dec(multiply(engine, key, large, -1))).toEqual([`${-max}`]);
});

test('short randomness cannot re-randomise, and lists must match', async () => {
  const vector = await enc([1, 2]);
  const masks = fixedBaseMasks(engine, key);
  await expect(rerandomise(engine, key, vector, { masks })).rejects.toThrow('cannot hide');
  await expect(dot(engine, key, vector, [1])).rejects.toThrow('length is 2');
  await expect(multiply(engine, key, vector, 11, { limit: 10 })).rejects.toThrow('past the stated');
});

describe('packing', () => {
  const pack = { limit: '10.00', room: 3 };
  const values = times(150, (i) => ['10.00', '-10.00', '0.00', '-0.01', `${i % 10}.37`][i % 5]);
  const scaled = (by) =>
    values.map((v) => formatDecimal({ mantissa: BigInt(v.replace('.', '')) * by, places: 2 }));

  test('holds many signed values, through as many additions as were stated', async () => {
    const vector = await enc(values, { pack });
    expect(vector).toHaveLength(3);
    expect(await dec(vector)).toEqual(values);
    expect(await dec(sum(vector, vector, vector))).toEqual(scaled(3n));
    expect(await dec(negate(engine, key, vector))).toEqual(scaled(-1n));
    await expect(sum(...times(5, () => vector))).rejects.toThrow('overflow the room');
  });

  test('multiplies by one number, and keeps room if that has a stated limit', async () => {
    const vector = await enc(values, { pack });
    const limited = await multiply(engine, key, vector, -2, { limit: 2 });
    expect(await dec(sum(limited, vector))).toEqual(scaled(-1n));
    const hidden = await multiply(engine, key, vector, 2);
    expect(await dec(hidden)).toEqual(scaled(2n));
    await expect(sum(hidden, vector)).rejects.toThrow('overflow the room');
    await expect(multiply(engine, key, vector, 5)).rejects.toThrow('overflow the room');
  });

  test('refuses a value past the limit, unlike packings, and damage', async () => {
    await expect(enc(['0', '10.01'], { pack })).rejects.toThrow('Number 2: The number is past');
    await expect(enc(['0.001'], { pack })).rejects.toThrow('never rounded');
    const [one] = await enc([1], { pack });
    const wider = await enc([1], { pack: { ...pack, room: 99 } });
    for (const other of [wider, await enc([1]), await enc([1, 2], { pack })]) {
      await expect(sum([one], other)).rejects.toThrow('packed with the same');
    }
    await expect(dot(engine, key, [one], [1])).rejects.toThrow('Packed');
    await expect(addPlain(engine, key, [one], 1)).rejects.toThrow('packed');
    const [full] = await enc(values, { pack: { limit: '20.47', room: 1 } });
    await expect(dec([{ ...full, value: full.value + 1n }])).rejects.toThrow('damaged');
    await expect(dec([{ ...one, packing: { slots: 99, bits: 99 } }])).rejects.toThrow('damaged');
  });
});

describe('imported numbers', () => {
  const imported = async (mantissa, e) => [
    importCiphertext((await enc([mantissa], { limit: max }))[0].value, e),
  ];

  test('show as a float only while every part is one', async () => {
    const tenth = await imported(0x1999999999999an, -14);
    const exact = '0.1000000000000000055511151231257827021181583404541015625';
    expect(await read(tenth)).toMatchObject({ values: ['0.1'], exact: [exact] });
    expect(await dec(sum(tenth, tenth, tenth))).toEqual(['0.30000000000000004']);
    expect(await dec(sum(tenth, await enc([10n ** 20n])))).toEqual([`${10n ** 19n}${exact}`]);
    expect(await dec(sum(await imported(8n, -1), await enc(['0.10'])))).toEqual(['0.60']);
    expect(await dec(sum(await imported(1n, 20), await imported(16n, -1)))).toEqual([
      `${2n ** 80n + 1n}`,
    ]);
  });

  test('say that they have no bound, and overflow into an error', async () => {
    const [large, own] = [await imported(max, 0), await enc([1])];
    expect((await read(sum(own, own))).notes).toEqual([]);
    expect((await read(sum(own, await imported(1n, 0)))).notes).toEqual([
      expect.stringMatching('no size bound'),
    ]);
    await expect(read(imported(max / 5n, 0))).rejects.toThrow('another key');
    expect((await read(imported(max / 5n, 0), { allowHuge: true })).notes).toContainEqual(
      expect.stringMatching('wrong key or a damaged'),
    );
    await expect(dec(sum(large, own))).rejects.toThrow('overflowed');
    await expect(dec(imported(max / 5n, -32))).rejects.toThrow('another key');
    await expect(dec(multiply(engine, key, large, 4))).rejects.toThrow('overflowed');
  });
});
