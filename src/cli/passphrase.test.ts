import { readFileSync, writeFileSync } from 'node:fs';
import { Encrypter } from 'age-encryption';
import { expect, test } from 'vitest';
import { lock } from '../formats/locked.ts';
import { ownerKeyFile, privateKeyFile } from '../formats/save.ts';
import { createEngine } from '../kernel/index.ts';
import { PrivateKey } from '../paillier/private-key.ts';
import { sample, sampleText } from '../testing/samples.ts';
import { expectSentence, Workspace } from './testing/run.ts';

const SHARE = 'share-1.secret.json';
const PASSPHRASE = 'sept nains, un trésor';

const here = new Workspace();
const encrypter = new Encrypter();
encrypter.setPassphrase(PASSPHRASE);
encrypter.setScryptWorkFactor(4);
writeFileSync(here.path('quick.age'), await encrypter.encrypt(sampleText(SHARE)));
writeFileSync(here.path('words'), `${PASSPHRASE}\n`);

/** `age` reads a passphrase from a terminal only. */
async function age(args, typings) {
  const typed = `${PASSPHRASE}\\n`.repeat(typings);
  const { status, stdout } = await here.shell(
    `printf '${typed}' | script -qec 'age ${args}' /dev/null`,
  );
  expect(status, stdout).toBe(0);
}

test('the age program opens what Keymoot locks', async () => {
  writeFileSync(here.path('ours.age'), await (await lock(sample(SHARE), PASSPHRASE)).text());
  await age('--decrypt -o opened ours.age', 1);
  expect(readFileSync(here.path('opened'), 'utf8')).toBe(sampleText(SHARE));
});

test('Keymoot opens what the age program locks', async () => {
  await age(`--passphrase -o theirs.age ${SHARE}`, 2);
  const { stdout } = await here.run('public-key --passphrase-file words theirs.age');
  expect(stdout).toBe(sampleText('public-key.json'));
});

test('share and verify take a locked share, and other commands say what it is', async () => {
  const { stdout } = await here.shell(
    `keymoot share --yes --share quick.age --passphrase-file - ciphertext.json <words >part &&
     keymoot combine --key public-key.json ciphertext.json part ciphertext-part-2.json &&
     keymoot verify --passphrase-file words quick.age`,
  );
  expect(stdout).toMatch(/^73\nThe key share of Holder 1/);
  expectSentence(await here.run('encrypt --key quick.age 1'), 1, /under a passphrase/);
});

test('a passphrase file is read as Windows saves it, and never guessed at', async () => {
  writeFileSync(here.path('notepad'), Buffer.from(`\ufeff${PASSPHRASE}\r\n`, 'utf16le'));
  expect((await here.run('public-key --passphrase-file notepad quick.age')).status).toBe(0);
  for (const [content, cause] of [
    [Buffer.from(PASSPHRASE, 'latin1'), /^bad: .*UTF-8/],
    [`\n${PASSPHRASE}`, /^bad: .*first line/],
    ['x'.repeat(5000), /^bad: .*4 KiB/],
    ['another', /^quick.age: Either the passphrase is wrong or/],
  ]) {
    writeFileSync(here.path('bad'), content);
    expectSentence(await here.run('public-key --passphrase-file bad quick.age'), 1, cause);
  }
});

test('with no terminal to ask on, it names the option', async () => {
  expectSentence(await here.run('public-key quick.age'), 2, /pass --passphrase-file/);
});

test('the prompt hides what is typed, asks again after a slip, and leaves the terminal usable', async () => {
  const { child, shows, ended } = here.startOnTerminal('share --share quick.age ciphertext.json');
  await shows('stdout', /Passphrase for quick.age:/);
  child.stdin.write('sept nains\r');
  await shows('stdout', /is wrong.*Passphrase for/s);
  child.stdin.write(`${PASSPHRASE}\r`);
  await shows('stdout', /\[y\/N]/);
  child.stdin.write('y\r');
  const { status, stdout } = await ended;
  expect(status).toBe(0);
  expect(stdout).toContain('keymoot/decryption-share');
  expect(stdout).not.toContain('nains');
});

test('a refresh reads a piped passphrase once, for the old share and the new', async () => {
  const { stderr } = await here.shell(
    'cat words | keymoot refresh 127.0.0.1:1 --share quick.age --passphrase-file - --out new --yes',
  );
  expect(stderr).toMatch(/server/);
});

test('a refresh offers to keep the passphrase of the old share', async () => {
  const { child, shows, ended } = here.startOnTerminal(
    'refresh 127.0.0.1:1 --share quick.age --out new',
  );
  await shows('stdout', /Passphrase for quick.age:/);
  child.stdin.write(`${PASSPHRASE}\r`);
  await shows('stdout', /Enter to keep the present one/);
  child.stdin.write('\r');
  expect((await ended).stdout).toMatch(/present one: \s+.*server/);
});

test('public-key also takes a private key', async () => {
  const owner = await PrivateKey.generate(await createEngine());
  writeFileSync(here.path('private'), await privateKeyFile(owner).text());
  const { stdout } = await here.run('public-key private');
  expect(stdout).toBe(await ownerKeyFile(owner.publicKey).text());
});
