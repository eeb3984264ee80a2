import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerRequest, combineFiles, reviewRequest } from '../services/decrypt/actions.ts';
import { inspect } from '../services/inspect/inspect.ts';
import { testEngine } from '../testing/parties.ts';
import {
  refusal,
  SAMPLES,
  sample,
  sampleJson,
  sampleText,
  sampleWith,
} from '../testing/samples.ts';
import { KINDS, loadOne, loadRequest, parse } from './load.ts';
import * as save from './save.ts';

const engine = await testEngine();
const path = (name) => `../numbers/${name}.json`;
const file = (name) => sample(path(name));
const key = sample('public-key.json');
const owner = await loadOne(file('private-key.secret'), 'private-key');
const decrypt = async (source) => (await owner.decrypt(engine, await loadRequest(source))).values;

const WRITERS = {
  'owner-key': save.ownerKeyFile,
  'private-key': save.privateKeyFile,
  ciphertext: save.requestFile,
  'decryption-proof': (proof) => save.proofFile(proof.key, proof),
  'randomness-request': save.randomnessRequestFile,
  'randomness-share': save.randomnessShareFile,
  'product-request': save.productRequestFile,
  'product-mask': save.productMaskFile,
  'masked-product': save.maskedProductFile,
};

test.each(readdirSync(join(SAMPLES, '../numbers')))(
  '%s is recognised, and written back byte for byte',
  async (name) => {
    const source = sample(`../numbers/${name}`);
    const { kind, value } = await parse(source, KINDS);
    expect(await WRITERS[kind](value).text()).toBe(await source.text());
    expect(await inspect(engine, source)).toMatchObject({ kind, secret: name.includes('secret') });
  },
);

test('they still give their numbers', async () => {
  expect(await decrypt(file('decimal'))).toEqual(['-80.10']);
  expect(await decrypt(file('packed'))).toEqual(['1.5', '-100.0', '0.0']);
  expect((await inspect(engine, file('decryption-proof'))).values).toEqual(['-80.10']);
  const shares = [file('randomness-share-1'), file('randomness-share-3')];
  expect((await combineFiles(engine, key, file('randomness-request'), shares)).values).toEqual([
    '73',
  ]);
});

test('a mask is still derived as it was, so a holder can answer round two after an update', async () => {
  const mask = await answerRequest(engine, sample('share-3.secret.json'), file('product-request'));
  expect(await mask.text()).toBe(sampleText(path('product-mask-3')));
  const bystander = reviewRequest(engine, sample('share-2.secret.json'), file('masked-product'));
  expect((await refusal(bystander)).message).toMatch(/does not ask Holder 2/);
});

test('a decimal cannot be spelled so that python-paillier would read it', async () => {
  const { c } = sampleJson(path('decimal'));
  for (const fields of [{ v: c }, { v: c, c: undefined }, { places: undefined }, { e: -1 }]) {
    expect((await refusal(decrypt(sampleWith(path('decimal'), fields)))).message).toMatch(
      /damaged/,
    );
  }
});

test('parts do not fit a request whose point has been moved', async () => {
  const { v } = sampleJson('ciphertext.json');
  for (const fields of [
    { v: undefined, c: v, places: 1 },
    { origin: 'floats', e: 1 },
  ]) {
    const moved = sampleWith('ciphertext.json', fields);
    const { parts } = await combineFiles(engine, key, moved, [sample('ciphertext-part-1.json')]);
    expect(parts[0].message).toMatch(/another request/);
  }
});
