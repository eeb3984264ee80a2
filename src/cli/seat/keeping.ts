import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { KeyShare } from '../../ceremony/group-key.ts';
import { MAX_PARTIES } from '../../ceremony/terms.ts';
import { randomBytes, toHex } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { oneTo } from '../../codec/lists.ts';
import { keyFacts } from '../../files/facts.ts';
import { loadShare } from '../../files/load.ts';
import { lock, unlock } from '../../files/locked.ts';
import { OFFLINE_PAGE, type SafeSheet, safeSheet } from '../../files/safe-sheet.ts';
import { publicKeyFile, shareFile } from '../../files/save.ts';
import type { Store } from '../../files/store.ts';
import { Vault } from '../../files/vault.ts';
import type { NamedText, Success } from '../../room/seat-worker.ts';
import { compute } from '../compute.ts';
import { table } from '../describe.ts';
import { folderStore, homeFolder } from '../home.ts';
import { readFiles } from '../input.ts';
import { type OutputFile, prepareFolder, writeNewFiles } from '../output-folder.ts';

const SEATS = 'seats';
const PUBLIC_KEY = 'public-key.json';
const MODULUS = 'modulus.json';
const TRANSCRIPT = 'transcript.json';
const SHEET = 'sheet-for-the-safe.txt';

/** Where a ceremony keeps its share until the holder's own file is shown to work. */
export class Seat {
  readonly store: Store;
  readonly vault: Vault;
  readonly #folder: string;

  constructor(name = toHex(randomBytes(8))) {
    this.#folder = homeFolder(SEATS, name);
    this.store = folderStore(this.#folder);
    this.vault = new Vault(this.store);
  }

  static async all(): Promise<Seat[]> {
    const names = await readdir(homeFolder(SEATS)).catch(() => []);
    return names.filter((name) => /^[\da-f]+$/.test(name)).map((name) => new Seat(name));
  }

  /** Erases the seat unless it holds a share, and says whether it did. */
  async release(): Promise<boolean> {
    const isSpare = (await this.vault.shares()).length === 0;
    if (isSpare) await rm(this.#folder, { recursive: true, force: true });
    return isSpare;
  }
}

export interface Destination {
  readonly folder: string;
  readonly passphrase: string | undefined;
}

function shareName(index: number, locked: boolean): string {
  return `share-${index}.secret.json${locked ? '.age' : ''}`;
}

/** Refuses, before anyone depends on this holder, a folder that could not take the files. */
export function prepareDestination(folder: string): void {
  const shares = oneTo(MAX_PARTIES).flatMap((j) => [shareName(j, false), shareName(j, true)]);
  prepareFolder(folder, [PUBLIC_KEY, MODULUS, TRANSCRIPT, SHEET, OFFLINE_PAGE, ...shares]);
}

/** Writes a holder's files, reads the share back, and only then erases the seat's copy. Gives its path. */
export async function moveOut(
  seat: Seat,
  share: KeyShare,
  { folder, passphrase }: Destination,
  transcript?: string,
): Promise<string> {
  const plain = shareFile(share);
  const name = shareName(share.index, passphrase !== undefined);
  const saved = passphrase === undefined ? plain : await lock(plain, passphrase);
  writeNewFiles(folder, [
    { name, text: await saved.text(), secret: true },
    { name: PUBLIC_KEY, text: await publicKeyFile(share.key).text() },
    ...(transcript === undefined ? [] : [{ name: TRANSCRIPT, text: transcript }]),
    { name: SHEET, text: sheetText(safeSheet(keyFacts(share.key), share.index, new Date())) },
    ...(await offlinePage()),
  ]);

  const path = join(folder, name);
  const [written] = await readFiles([path]);
  const opened = passphrase === undefined ? written : await unlock(written, passphrase);
  const readBack = await compute({ doing: 'Checking' }, (engine) => loadShare(engine, opened));
  if ((await shareFile(readBack).text()) !== (await plain.text())) {
    throw new KeymootError(`${path}: The file does not hold the share that was written to it.`);
  }
  await seat.vault.discard(share);
  return path;
}

/** For one who gets no share: they made a modulus alone, or handed a key over. Gives its path. */
export function savePublicFiles(folder: string, { key, publicKey, transcript }: Success): string {
  const name = key.purpose === 'modulus' ? MODULUS : PUBLIC_KEY;
  writeNewFiles(folder, [
    { name, text: publicKey.text },
    { name: TRANSCRIPT, text: transcript.text },
  ]);
  return join(folder, name);
}

/** A coordinator has the public key and nothing else. Gives its path. */
export function savePublicKey(folder: string, { text }: NamedText): string {
  writeNewFiles(folder, [{ name: PUBLIC_KEY, text }]);
  return join(folder, PUBLIC_KEY);
}

/** The built app lies beside the built command. A share must be saved even if it does not. */
function offlinePage(): Promise<OutputFile[]> {
  const page = join(import.meta.dirname, '..', 'app', OFFLINE_PAGE);
  return readFile(page, 'utf8').then(
    (text) => [{ name: OFFLINE_PAGE, text }],
    () => [],
  );
}

function sheetText({ title, lead, facts, holders, blanks, steps, notes }: SafeSheet): string {
  const numbered = (items: readonly string[]): string[] =>
    items.map((item, i) => `  ${i + 1}. ${item}`);
  const paragraphs = [
    [title, lead],
    table(facts),
    ...blanks.map((label) => [`  ${label}: `.padEnd(78, '_')]),
    ['The holders', ...numbered(holders)],
    ['How to decrypt', ...numbered(steps)],
    ['Good to know', ...notes.map((note) => `  - ${note}`)],
  ];
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
