import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encrypt } from '../paillier/ciphertext.ts';
import { Combiner, decryptShare } from '../paillier/reveal.ts';
import { answerRequest, combineFiles } from '../services/decrypt/actions.ts';
import { inspect } from '../services/inspect/inspect.ts';
import { memoryStore } from '../storage/store.ts';
import { Vault } from '../storage/vault.ts';
import { testEngine } from '../testing/parties.ts';
import { wholeNumbers } from '../testing/readings.ts';
import { LIST_VALUES, SAMPLES, sample, sampleText } from '../testing/samples.ts';
import { KINDS, loadKey, loadShare, parse } from './load.ts';
import {
  decryptionShareFile,
  publicKeyFile,
  requestFile,
  shareFile,
  transcriptFile,
} from './save.ts';

const engine = await testEngine();
const key = sample('public-key.json');

const WRITERS = {
  'public-key': publicKeyFile,
  'key-share': shareFile,
  transcript: transcriptFile,
  ciphertext: requestFile,
  'ciphertext-list': requestFile,
  'decryption-share': decryptionShareFile,
};

describe('files of version 1', () => {
  test('are written back byte for byte', async () => {
    const kinds = new Set();
    for (const name of readdirSync(SAMPLES)) {
      const { kind, value } = await parse(sample(name), KINDS);
      kinds.add(kind);
      expect(await WRITERS[kind](value).text()).toBe(sampleText(name));
    }
    expect(kinds).toEqual(new Set(Object.keys(WRITERS)));
  });

  test.each([
    ['ciphertext', ['73']],
    ['list', LIST_VALUES],
  ])('%s decrypts from its stored parts, and with a new one', async (name, values) => {
    const request = sample(`${name}.json`);
    const [one, two, three] = [1, 2, 3].map((j) => sample(`${name}-part-${j}.json`));
    const fresh = await answerRequest(engine, sample('share-2.secret.json'), request);
    for (const parts of [
      [one, two],
      [three, fresh],
    ]) {
      expect((await combineFiles(engine, key, request, parts)).values).toEqual(values);
    }
  });

  test('keep the codes that people wrote down', async () => {
    expect((await inspect(engine, key)).key).toEqual({
      id: 'UppXWkdtctNoGf-obKscRg',
      fingerprint: '607H-7VY8-2G3J-H744-MGFZ-HGDX-TJWZ-S47F',
      bits: 2048,
      holders: ['Holder 1', 'Holder 2', 'Holder 3'],
      threshold: 2,
      colluders: 1,
      purpose: 'general',
      rehearsal: true,
      madeOnTrust: true,
    });
    expect((await inspect(engine, sample('ciphertext.json'))).request).toEqual({
      code: 'APBH-9SW1-58HE-3XNT-VYFD-FAZ9',
      count: 1,
    });
  });

  test.each([
    ['public-key.json', 'public-key', false, /encrypt/],
    ['share-2.secret.json', 'key-share', true, /make your part/],
    ['transcript.json', 'transcript', false, /record/],
    ['ciphertext.json', 'ciphertext', false, /ask the holders/],
    ['list.json', 'ciphertext-list', false, /ask the holders/],
    ['list-part-2.json', 'decryption-share', false, /Combine/],
  ])('%s is recognised under any name', async (name, kind, secret, use) => {
    const facts = await inspect(engine, new File([sampleText(name)], 'x.txt'), await loadKey(key));
    expect(facts).toMatchObject({ kind, secret, use: expect.stringMatching(use) });
  });
});

test('a vault keeps one identity, and its shares until they are discarded', async () => {
  const store = memoryStore();
  const share = await loadShare(engine, sample('share-1.secret.json'));
  const { publicKey } = await new Vault(store).identity();
  await new Vault(store).keep(share);

  const reopened = new Vault(store);
  expect((await reopened.identity()).publicKey).toEqual(publicKey);
  expect(await reopened.shares()).toEqual([share]);
  await reopened.discard(share);
  expect(await reopened.shares()).toEqual([]);
});

test('the stored shares of a key of protocol 2 decrypt', async () => {
  const folder = join(SAMPLES, '..', 'protocol-2');
  const load = (j) =>
    loadShare(engine, new File([readFileSync(join(folder, `share-${j}.secret.json`))], 'share'));
  const shares = await Promise.all([1, 3].map(load));
  const [{ key }] = shares;
  const ciphertext = await encrypt(engine, key, [73n]);
  const combiner = new Combiner(engine, key, ciphertext);
  for (const share of shares)
    await combiner.add(await decryptShare(engine, key, share, ciphertext));
  expect(wholeNumbers(await combiner.read())).toEqual([73n]);
});
