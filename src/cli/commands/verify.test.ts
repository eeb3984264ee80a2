import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dist } from '../../../scripts/paths.mjs';
import { sampleJson, sampleText } from '../../testing/samples.ts';
import { OFFLINE_PAGE } from '../../wording/safe-sheet.ts';
import { expectSentence, Workspace } from '../testing/run.ts';

const cli = new Workspace();
const { share, signingSecret } = sampleJson('share-2.secret.json');

describe.concurrent('verify', () => {
  test.each([
    ['public-key.json', /^A public key\.\nIt is not secret.*\nUse it to encrypt/],
    ['share-2.secret.json', /^The key share of Holder 2\.\nIt is secret.*\nUse it to make your/],
    ['transcript.json', /^The transcript .*\nIt is not secret.*\nKeep it/],
    ['ciphertext.json', /^An encrypted number .*\nIt is not secret.*\nAdd it/],
    ['list.json', /^4 encrypted numbers .*\nIt is not secret.*\nAdd it/],
    ['list-part-3.json', /^A decryption share from holder 3\.\n.*only to the asker\.\nCombine it/],
  ])('says what %s is, whether it is secret and what it is for', async (name, description) => {
    const { status, stdout } = await cli.run(`verify ${name}`);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(description) });
    expect(stdout).toMatch(/^Checked: /m);
    expect(stdout).not.toContain(share.slice(1, 12));
    expect(stdout).not.toContain(signingSecret);
  });

  test('names the offline page, and vouches for nothing in it', async () => {
    expect(await cli.run(['verify', join(dist, 'app', OFFLINE_PAGE)])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^Keymoot's offline page\.\nIt is not secret/),
      stderr: expect.stringContaining('Nothing in it can be checked'),
    });
  });

  test('checks more with the key', async () => {
    const { stdout } = await cli.run('verify --key public-key.json list.json');
    expect(stdout).toMatch(/was made with this key\.\n$/);
  });

  test('a key with a signature missing fails, and cannot encrypt', async () => {
    const key = sampleJson('public-key.json');
    key.signatures.pop();
    writeFileSync(cli.path('unsigned'), JSON.stringify(key));
    for (const args of ['verify unsigned', 'encrypt --key unsigned 1']) {
      expectSentence(await cli.run(args), 1, /^unsigned: .* signature from Holder 3/);
    }
  });
});

describe.concurrent('public-key', () => {
  test('recovers the public key from a share', async () => {
    const stdout = sampleText('public-key.json');
    expect(await cli.run('public-key share-3.secret.json')).toMatchObject({ status: 0, stdout });
  });

  test('takes nothing but a share', async () => {
    expectSentence(await cli.run('public-key list.json'), 1, /key share is needed/);
  });
});
