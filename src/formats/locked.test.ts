import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { armor, Encrypter, generateX25519Identity, identityToRecipient } from 'age-encryption';
import { expect, test } from 'vitest';
import { refusal, SAMPLES, sample, sampleText, sampleWith } from '../testing/samples.ts';
import { isLocked } from './age.ts';
import { lock, unlock } from './locked.ts';
import { passphraseProblem, suggestPassphrase } from './passphrase.ts';

const SHARE = 'share-1.secret.json';
const PASSPHRASE = 'caf\u00e9 au lait, no sugar';
const WRONG_OR_DAMAGED = /passphrase is wrong or the start of the file is damaged/;

const encrypter = new Encrypter();
encrypter.setPassphrase(PASSPHRASE);
encrypter.setScryptWorkFactor(4);
const binary = Buffer.from(await encrypter.encrypt(sampleText(SHARE)));
const armoured = armor.encode(binary);

const file = (content) => new File([content], 'mine.age');
const edited = (from, to) => Buffer.from(binary.toString('latin1').replace(from, to), 'latin1');
const flipped = (place) => binary.map((byte, i) => (i === place ? byte ^ 1 : byte));

test('the stored sample opens', async () => {
  const stored = file(readFileSync(join(SAMPLES, '../locked', `${SHARE}.age`)));
  expect(await (await unlock(stored, 'correct horse battery staple')).text()).toBe(
    sampleText(SHARE),
  );
});

test.each(
  Object.entries({
    binary,
    armoured,
    'CRLF and a byte-order mark': `\ufeff${armoured.replaceAll('\n', '\r\n')}`,
    'UTF-16': Buffer.from(`\ufeff${armoured}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(armoured, 'utf16le').swap16(),
    'quoted in a letter': `Grüße!\n\n${armoured.replace(/^/gm, '> ')}\n-- \nSent from a phone`,
    'indented, with no-break spaces': armoured.replace(/^/gm, '\u00a0\t '),
    'on one line': armoured.replaceAll('\n', ' '),
    'wrapped again': armoured.replace(/^([\w+/]{40})/gm, '$1 \n\n'),
  }),
)('a locked share opens when it is %s', async (_, content) => {
  expect(await isLocked(file(content))).toBe(true);
  expect(await (await unlock(file(content), PASSPHRASE)).text()).toBe(sampleText(SHARE));
});

test('a passphrase opens however its accents were typed, and with a stray space', async () => {
  expect((await unlock(file(binary), `${PASSPHRASE.normalize('NFD')} `)).size).toBe(
    sample(SHARE).size,
  );
});

test('a wrong passphrase and a damaged header get one message, which says both', async () => {
  const wrong = await refusal(unlock(file(binary), 'caf\u00e9 au lait, one sugar'));
  expect(wrong.message).toMatch(WRONG_OR_DAMAGED);
  expect(wrong.message).not.toContain('sugar');
  for (const place of [binary.indexOf('scrypt') + 9, binary.indexOf('\n--- ') + 9]) {
    expect((await refusal(unlock(file(flipped(place)), PASSPHRASE))).message).toBe(wrong.message);
  }
});

test.each([
  ['a changed byte', flipped(binary.length - 99), /passphrase is right, but the file is damaged/],
  ['a lost end', binary.subarray(0, -99), /passphrase is right, but the file is damaged/],
  ['a lost line', armoured.split('\n').toSpliced(20, 1).join('\n'), /passphrase is right, but/],
  ['armour with no end', armoured.slice(0, -99), /damaged or cut short/],
  ['half a header', binary.subarray(0, 40), WRONG_OR_DAMAGED],
  ['a work factor of 21', edited(/ 4\n/, ' 21\n'), /more work than Keymoot allows/],
  ['a work factor of 999', edited(/ 4\n/, ' 999\n'), /more work than Keymoot allows/],
])('a file with %s is refused', async (_, content, cause) => {
  expect((await refusal(unlock(file(content), PASSPHRASE))).message).toMatch(cause);
});

test('a file for an age key is sent to the age program', async () => {
  const toKey = new Encrypter();
  toKey.addRecipient(await identityToRecipient(await generateX25519Identity()));
  const { message } = await refusal(unlock(file(await toKey.encrypt('x')), PASSPHRASE));
  expect(message).toMatch(/locked with a key and not a passphrase/);
});

test('no other file is taken for a locked one', async () => {
  const named = sampleWith(SHARE, { name: '-----BEGIN AGE ENCRYPTED FILE-----' });
  const huge = file(armoured + ' '.repeat(4 * 2 ** 20));
  for (const other of [sample(SHARE), named, huge, file('')]) {
    expect(await isLocked(other)).toBe(false);
  }
});

test('a share is not locked under a passphrase that is short or could not be typed again', async () => {
  for (const weak of ['', 'elevenchars', 'ends with a space ', 'has a hidden\u200b mark']) {
    expect((await refusal(lock(sample(SHARE), weak))).message).toMatch(/^A passphrase/);
  }
  expect(suggestPassphrase()).toMatch(/^([a-z]+-){5}[a-z]+$/);
  expect(suggestPassphrase()).not.toBe(suggestPassphrase());
  expect(passphraseProblem(suggestPassphrase())).toBeUndefined();
});
