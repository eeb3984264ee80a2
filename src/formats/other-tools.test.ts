import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as bigint from 'paillier-bigint';
import { describe, expect, test } from 'vitest';
import { encrypt } from '../paillier/ciphertext.ts';
import { exportCiphertext, importCiphertext, importKey } from '../paillier/other-tools.ts';
import { PrivateKey } from '../paillier/private-key.ts';
import { answerRequest, combineFiles } from '../services/decrypt/actions.ts';
import { addFiles, encryptNumbers, exportFile } from '../services/decrypt/arithmetic.ts';
import { testEngine } from '../testing/parties.ts';
import { refusal, SAMPLES, sample } from '../testing/samples.ts';
import { loadAnyKey, loadKey, loadOne, loadRequest } from './load.ts';

const engine = await testEngine();
const text = (name) => readFileSync(join(SAMPLES, '../interop', name), 'utf8');
const file = (name) => new File([text(name)], name);
const json = (value) => new File([JSON.stringify(value)], 'given.json');
const expected = JSON.parse(text('expected.json'));
const keyFile = file('test_public_key.json');
const owner = await loadOne(file('test_private_key.json'), 'private-key');
const read = async (source) =>
  owner.decrypt(engine, await loadRequest(await source, owner.publicKey));

describe('the files that other tools wrote', () => {
  const singles = Object.entries(expected.files).filter(([, { exact }]) => exact);

  test.each(singles)('%s', async (name, { exact, pheutil_decrypt: shown }) => {
    const reading = await read(file(name));
    const [numerator, denominator = 1] = exact.split('/');
    const [whole, fraction = ''] = reading.exact[0].split('.');
    expect(BigInt(whole + fraction) * BigInt(denominator)).toBe(
      BigInt(numerator) * 10n ** BigInt(fraction.length),
    );
    const plain = shown === '1e-30' ? `0.${'0'.repeat(29)}1` : shown;
    expect(reading.values).toEqual([denominator === 1 ? exact : plain]);
  });

  test('the list form, whose modulus is a bare number, in any layout', async () => {
    const values = expected.files['phe/list.json'].values.map((v) =>
      v.replace('1e+20', `${10n ** 20n}`),
    );
    const spread = text('phe/list.json').replace(/[{:,]/g, '$&\r\n\u00a0\u00a0 ');
    const withG = text('phe/list.json').replace('"n"', `"g": ${BigInt(expected.n) + 1n}, "n"`);
    for (const content of [
      text('phe/list.json'),
      Buffer.from(`\ufeff${spread}`, 'utf16le'),
      withG,
    ]) {
      expect((await read(new File([content], 'list.txt'))).values).toEqual(values);
    }
    const otherKey = addFiles(engine, sample('public-key.json'), [file('phe/list.json')]);
    expect((await refusal(otherKey)).message).toMatch(/another key/);
  });

  test('an overflow is an error', async () => {
    expect((await refusal(read(file('phe/overflow.json')))).message).toMatch(/overflowed/);
  });

  test('a copy is refused in whichever form it was saved', async () => {
    const bare = new File([JSON.parse(text('phe/42.json')).v], 'digits.txt');
    const { message } = await refusal(addFiles(engine, keyFile, [file('phe/42.json'), bare]));
    expect(message).toMatch(/^digits\.txt: It repeats a ciphertext of phe\/42\.json/);
  });

  test('they add to each other and to decimals, and go back unchanged', async () => {
    const own = await encryptNumbers(engine, keyFile, ['0.10']);
    const terms = [
      file('pheutil/42.json'),
      file('phe/1e20.json'),
      file('paillier-bigint/sum.json'),
      own,
    ];
    expect((await read(addFiles(engine, keyFile, terms))).values).toEqual([
      '100000000000000000085.10',
    ]);
    const exported = await (await exportFile(keyFile, file('phe/list.json'))).text();
    expect(exported.replace(/\s/g, '')).toBe(text('phe/list.json').replace(/\s/g, ''));
    expect((await refusal(exportFile(keyFile, own))).message).toMatch(/another number/);
  });
});

describe('bad files from other tools', () => {
  const { v } = JSON.parse(text('phe/42.json'));
  const publicKey = JSON.parse(text('test_public_key.json'));
  const privateKey = JSON.parse(text('test_private_key.json'));

  test.each([
    [{ v }, /"e" field/],
    [{ v, e: 0.5 }, /"e" field/],
    [{ v, e: -1e9 }, /"e" field/],
    [{ v: 12, e: 0 }, /"v" field/],
    [{ v: '0', e: 0 }, /not a unit/],
    [{ v, e: 0, version: 1 }, /not a Keymoot file/],
    [{ public_key: { n: expected.n, g: '2' }, values: [[v, 0]] }, /not N \+ 1/],
    [{ public_key: { n: expected.n }, values: [] }, /"values" field/],
    [privateKey, /secret private key/],
  ])('ciphertext %# is refused', async (content, cause) => {
    expect((await refusal(read(json(content)))).message).toMatch(cause);
  });

  test('keys that are short, damaged or in the wrong place are refused', async () => {
    const cause = async (work) => (await refusal(work)).message;
    expect(await cause(loadAnyKey(json({ ...publicKey, n: 'AQAB' })))).toMatch(/17 bits/);
    expect(await cause(loadKey(keyFile))).toMatch(/names no holders/);
    const swapped = json({ ...privateKey, p: privateKey.q });
    expect(await cause(loadOne(swapped, 'private-key'))).toMatch(/does not match/);
    const padded = json({ ...publicKey, n: `${publicKey.n}==`, extra: 1 });
    expect(await loadAnyKey(padded)).toEqual(owner.publicKey);
  });
});

test("another key's ciphertext is refused by an owner and by holders, unless that is asked for", async () => {
  const groupKey = await loadKey(sample('public-key.json'));
  const shares = [1, 2].map((j) => sample(`share-${j}.secret.json`));
  for (const [{ n }, decrypt] of [
    [
      owner.publicKey,
      async (given, options) => owner.decrypt(engine, await loadRequest(given), options),
    ],
    [
      groupKey,
      async (given, options) => {
        const parts = await Promise.all(shares.map((share) => answerRequest(engine, share, given)));
        return combineFiles(engine, sample('public-key.json'), given, parts, options);
      },
    ],
  ]) {
    // A wrong key gives a random residue. These lie outside python-paillier's middle third.
    for (const m of [n / 5n, -n / 1000n]) {
      const given = json({ v: `${1n + ((m + n) % n) * n}`, e: 0 });
      expect((await refusal(decrypt(given))).message).toMatch(/another key/);
      expect((await decrypt(given, { allowHuge: true })).values).toEqual([`${m}`]);
    }
  }
});

test('the real paillier-bigint reads ours and we read its, with a modulus of odd length', async () => {
  const { publicKey, privateKey } = await bigint.generateRandomKeys(1027, true);
  const key = importKey(publicKey);
  const ours = await encrypt(engine, key, [45, -1]);
  const found = ours.map((ciphertext) => privateKey.decrypt(exportCiphertext(ciphertext).value));
  expect(found).toEqual([45n, key.n - 1n]);

  const theirs = publicKey.multiply(publicKey.encrypt(15n), 3n);
  const saved = await loadRequest(new File([`${theirs}\n`], 'number.txt'), key);
  const factored = new PrivateKey(privateKey._p, privateKey._q);
  const { values } = await factored.decrypt(engine, [importCiphertext(theirs), ...saved]);
  expect(values).toEqual(['45', '45']);
  expect(() => importKey({ n: key.n, g: 2n })).toThrow('simple variant');
});
