import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, extname, join, relative } from 'node:path';
import { armor, Encrypter } from 'age-encryption';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { root } from '../../scripts/paths.mjs';
import { concatBytes, fromBase64url, toBase64url } from '../../src/codec/bytes.ts';
import { isRefusal } from '../../src/codec/error.ts';
import { hash } from '../../src/codec/hash.ts';
import { inspect } from '../../src/files/inspect.ts';
import { KINDS, type Kind, loadAnyKey, loadKey, loadOne, parse } from '../../src/files/load.ts';
import { unlock } from '../../src/files/locked.ts';
import { loadAsked } from '../../src/files/requests.ts';
import { readTable } from '../../src/files/sheets/read.ts';
import type { Layout } from '../../src/files/sheets/table.ts';
import { readWorkbook } from '../../src/files/sheets/workbook.ts';
import { fragmentFor, readLink } from '../../src/files/tally/links.ts';
import { LIST_VALUES, sample } from '../../src/files/testing/samples.ts';
import { checkTally } from '../../src/tally/tally.ts';
import { testEngine } from '../../src/testing/parties.ts';
import type { Attempt, Dice, Target } from './dice.ts';
import { mutateBytes, mutateJson, mutateMessage, mutateText } from './mutate.ts';

// The samples are whatever fixtures/ holds, so a new format is fuzzed as soon as it has one.

function fixtures(extension: string): string[] {
  const folder = join(root, 'fixtures');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => extname(name) === extension)
    .sort()
    .map((name) => join(folder, name));
}

const fileOf = (bytes: Uint8Array): File => new File([new Uint8Array(bytes)], 'fuzzed');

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
    await checkTally(readLink(dice.oneIn(10) ? mutateText(link, dice) : link).tally);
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

function layoutOf(names: readonly string[]): Layout {
  const range = { low: -(10n ** 12n), high: 10n ** 12n, places: 2 };
  return { columns: names.map((name) => ({ name, ...range })), maxRows: 10_000 };
}

/** Mostly inside the archive, since a change to its bytes seldom survives unpacking. */
function mutateWorkbook(bytes: Uint8Array, dice: Dice): Uint8Array {
  const parts = unzipSync(bytes);
  const names = Object.keys(parts).filter((name) => /sheet|workbook|strings|styles/i.test(name));
  const pack = (): Uint8Array => zipSync(parts, { level: 1, mtime: '2020-01-01' });
  if (dice.oneIn(4)) return mutateBytes(dice.oneIn(2) ? bytes : pack(), dice);
  const name = dice.pick(names);
  if (dice.oneIn(20)) delete parts[name];
  else parts[name] = strToU8(mutateText(strFromU8(parts[name] as Uint8Array), dice));
  return pack();
}

function prepareWorkbook(path: string): Attempt {
  const bytes = new Uint8Array(readFileSync(path));
  const [sheet] = readWorkbook(bytes);
  const header = sheet?.lines.find(({ cells }) => cells.size > 1) ?? sheet?.lines[0];
  const layout = layoutOf([...(header?.cells.values() ?? [])].slice(-1).map(({ text }) => text));
  const answers = { sheet: sheet?.name, blanks: 'skip', totals: 'skip', hidden: 'skip' } as const;
  return (dice) => readTable(mutateWorkbook(bytes, dice), layout, dice.pick([{}, answers])).ok;
}

function prepareTables(): Attempt {
  const layout = layoutOf(['Pay', 'Hours']);
  const tables = [
    'Name,Pay,Hours\r\nAda,"1,200.50",40\r\n"Ben ""B""",(12),37.5\r\nCy,$7,0\r\n',
    '\ufeffsep=;\nName;Pay;Hours\nAda;1.200,50;40\nBen;3 €;1e2\nTotal;1.203,50;140\n',
    'Pay\tHours\n1\t2\n\n3\t4\n',
    ...fixtures('.csv').map((path) => readFileSync(path, 'utf8')),
  ];
  return (dice) => {
    const text = mutateText(dice.pick(tables), dice);
    const bytes = Buffer.from(
      dice.oneIn(4) ? `\ufeff${text}` : text,
      dice.pick(['utf8', 'utf16le']),
    );
    return readTable(dice.pick([text, bytes, mutateBytes(bytes, dice)]), layout).ok;
  };
}

export const fileTargets: Target[] = [
  ...KINDS.filter((kind) => !kindsWithoutSample.includes(kind)).map((kind) => ({
    name: `file ${kind}`,
    cases: 300,
    prepare: () => prepareKind(kind),
  })),
  ...fixtures('.xlsx').map((path) => ({
    name: `workbook ${relative(join(root, 'fixtures'), path)}`,
    cases: 400,
    prepare: () => prepareWorkbook(path),
  })),
  { name: 'tally link', cases: 500, prepare: prepareTallyLink },
  { name: 'table', cases: 3000, prepare: prepareTables },
  { name: 'locked share', cases: 500, prepare: prepareLocked },
  { name: 'combining', cases: 200, prepare: prepareCombining },
];
