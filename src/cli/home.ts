import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { randomBytes, toHex } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';
import type { Store } from '../files/store.ts';
import { whySystemRefused } from './system-errors.ts';

/** A folder of the command line's own state, under `KEYMOOT_HOME` or else `~/.keymoot`. */
export function homeFolder(...path: string[]): string {
  return join(process.env.KEYMOOT_HOME || join(homedir(), '.keymoot'), ...path);
}

/** A store with one file for each entry, which only this user can read. */
export function folderStore(folder: string): Store {
  // Hex, because some file systems take names that differ in case for one.
  const pathOf = (name: string): string => join(folder, Buffer.from(name).toString('hex'));

  async function use<T>(work: () => Promise<T>, ifAbsent?: () => T): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (ifAbsent && (error as NodeJS.ErrnoException).code === 'ENOENT') return ifAbsent();
      throw new KeymootError(
        `Keymoot cannot keep its state in ${toPlainText(folder)}: ${whySystemRefused(error)}.`,
      );
    }
  }

  /** By way of a rename, so that a crash leaves the old entry or the new and never half of one. */
  async function write(name: string, value: Uint8Array): Promise<void> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const draft = join(folder, `.${toHex(randomBytes(8))}`);
    const file = await open(draft, 'wx', 0o600);
    await file
      .writeFile(value)
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(draft, pathOf(name));
    if (process.platform === 'win32') return;
    const listing = await open(folder);
    await listing.sync().finally(() => listing.close());
  }

  async function names(): Promise<string[]> {
    const entries = (await readdir(folder)).filter((file) => /^([\da-f]{2})+$/.test(file));
    return entries.map((file) => Buffer.from(file, 'hex').toString());
  }

  return {
    get: (name) =>
      use<Uint8Array | undefined>(
        async () => new Uint8Array(await readFile(pathOf(name))),
        () => undefined,
      ),
    set: (name, value) => use(() => write(name, value)),
    delete: (name) => use(() => rm(pathOf(name), { force: true })),
    names: () => use(names, () => []),
  };
}
