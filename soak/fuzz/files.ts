import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { armor, Encrypter } from 'age-encryption';
import { strToU8 } from 'fflate';
import { root } from '../../scripts/paths.mjs';
import { concatBytes, fromBase64url, toBase64url } from '../../src/codec/bytes.ts';
import { isRefusal } from '../../src/codec/error.ts';
import { hash } from '../../src/codec/hash.ts';
import { KINDS, type Kind, loadAnyKey, loadKey, loadOne, parse } from '../../src/formats/load.ts';
import { unlock } from '../../src/formats/locked.ts';
import { fragmentFor } from '../../src/formats/tally/links.ts';
import { loadForEntering } from '../../src/formats/tally/loading.ts';
import { loadAsked } from '../../src/services/decrypt/requests.ts';
import { inspect } from '../../src/services/inspect/inspect.ts';
import { testEngine } from '../../src/testing/parties.ts';
import { LIST_VALUES, sample } from '../../src/testing/samples.ts';
import type { Attempt, Target } from './dice.ts';
import { mutateBytes, mutateJson, mutateMessage, mutateText } from './mutate.ts';

// The samples are whatever fixtures/ holds, so a new format is fuzzed as soon as it has one.

export function fixtures(extension: string): string[] {
  const folder = join(root, 'fixtures');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => extname(name) === extension)
    .sort()
    .map((name) => join(folder, name));
}

export const fileOf = (bytes: Uint8Array): File => new File([new Uint8Array(bytes)], 'fuzzed');

function unlessRefused<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => (isRefusal(error) ? undefined : Promise.reject(error)));
}

const samples = await Promise.all(
  fixtures('.json').map(async (path) => {
    const bytes = readFileSync(path);
    return { path, bytes, kind: (await unlessRefused(parse(fileOf(bytes), KINDS)))?.kind };
  }),
);

export const kindsWithoutSample = KINDS.filter((kind) => !samples.some((s) => s.kind === kind));

/** Pairs each sample with the key that it was made under, so that the checks which need one run. */
async function prepareKind(kind: Kind): Promise<Attempt> {
  const engine = await testEngine();
  const keys = samples.filter((one) => one.kind === 'public-key' || one.kind === 'owner-key');
  const loaded = await Promise.all(keys.map((key) => unlessRefused(loadAnyKey(fileOf(key.bytes)))));
  return async (dice) => {
    const { path, bytes } = dice.pick(samples.filter((one) => one.kind === kind));
    const near = keys.findIndex((key) => path.startsWith(dirname(key.path)));
    const key = loaded[near] ?? dice.pick(loaded);
    await inspect(engine, fileOf(mutateJson(bytes, dice)), dice.oneIn(3) ? undefined : key);
    return true;
  };
}

/** Whatever is done to a part, the result is the right one or none. */
async function prepareCombining(): Promise<Attempt> {
  const engine = await testEngine();
  const key = await loadKey(sample('public-key.json'));
  const asked = await loadAsked(sample('list.json'));
  const part = new Uint8Array(await sample('list-part-2.json').arrayBuffer());
  return async (dice) => {
    const parts = [fileOf(mutateJson(part, dice)), sample('list-part-1.json')];
    const { values } = await asked.combine(engine, key, parts);
    if (values) assert.deepEqual(values, LIST_VALUES);
    return values !== undefined;
  };
}

/** A link carries a checksum, which anyone can make anew. */
async function prepareTallyLink(): Promise<Attempt> {
  const file = fileOf(samples.find(({ kind }) => kind === 'tally')?.bytes ?? new Uint8Array());
  const start = '#/tally/';
  const fragment = fragmentFor(await loadOne(file, 'tally'));
  const bytes = fromBase64url(fragment.slice(start.length)) as Uint8Array;
  return async (dice) => {
    const content = concatBytes(bytes.subarray(0, 1), mutateMessage(bytes.subarray(1, -4), dice));
    const check = hash('tally link', content).subarray(0, 4);
    const link = start + toBase64url(concatBytes(content, check));
    const given = dice.oneIn(10) ? mutateText(link, dice) : link;
    await loadForEntering(dice.oneIn(4) ? fileOf(strToU8(given)) : given);
    return true;
  };
}

async function prepareLocked(): Promise<Attempt> {
  const secret = await sample('share-1.secret.json').text();
  const encrypter = new Encrypter();
  encrypter.setPassphrase('fuzz');
  // At the real work factor a case would take a second, all of it after the parsing.
  encrypter.setScryptWorkFactor(4);
  const binary = await encrypter.encrypt(secret);
  const forms = [binary, strToU8(armor.encode(binary))];
  return async (dice) => {
    const opened = await unlock(fileOf(mutateBytes(dice.pick(forms), dice)), 'fuzz');
    assert.equal(await opened.text(), secret);
    return true;
  };
}

export const fileTargets: Target[] = [
  ...KINDS.filter((kind) => !kindsWithoutSample.includes(kind)).map((kind) => ({
    name: `file ${kind}`,
    cases: 200,
    prepare: () => prepareKind(kind),
  })),
  { name: 'tally link', cases: 500, prepare: prepareTallyLink },
  { name: 'locked share', cases: 500, prepare: prepareLocked },
  { name: 'combining', cases: 100, prepare: prepareCombining },
];
