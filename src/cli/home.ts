import { existsSync, readdirSync, readFileSync, renameSync, rmSync, unlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { KeymootError } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';
import type { Store } from '../storage/store.ts';
import { whyNotWritten, whySystemRefused } from './system-errors.ts';
import { makeFolder, syncFolder, writeDraft } from './whole-file.ts';

export const SEATS = 'seats';

/** A folder of the command line's own state, under `KEYMOOT_HOME` or else `~/.keymoot`. */
export function homeFolder(...path: string[]): string {
  return join(process.env.KEYMOOT_HOME || join(homedir(), '.keymoot'), ...path);
}

/** Reads from a folder of that state. What is not there gives nothing. */
export function readState<T>(folder: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new KeymootError(
      `Keymoot cannot read its state in ${toPlainText(folder)}: ${whySystemRefused(error)}.`,
    );
  }
}

export function changeState(folder: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    throw new KeymootError(
      `Keymoot cannot keep its state in ${toPlainText(folder)}: ${whyNotWritten(error)}.`,
    );
  }
}

/** A store with one file for each entry, which only this user can read. */
export function folderStore(folder: string): Store {
  // Hex, because some file systems take names that differ in case for one.
  const pathOf = (name: string): string => join(folder, Buffer.from(name).toString('hex'));

  function write(name: string, value: Uint8Array): void {
    makeFolder(folder, 0o700);
    const draft = writeDraft(folder, value, 0o600);
    try {
      renameSync(draft, pathOf(name));
    } finally {
      rmSync(draft, { force: true });
    }
    syncFolder(folder);
  }

  function remove(name: string): void {
    if (existsSync(pathOf(name))) unlinkSync(pathOf(name));
  }

  return {
    get: async (name) => readState(folder, () => new Uint8Array(readFileSync(pathOf(name)))),
    set: async (name, value) => changeState(folder, () => write(name, value)),
    delete: async (name) => changeState(folder, () => remove(name)),
    names: async () => entryNames(folder),
  };
}

export function entryNames(folder: string): string[] {
  return (readState(folder, () => readdirSync(folder)) ?? [])
    .filter((file) => /^([\da-f]{2})+$/.test(file))
    .map((file) => Buffer.from(file, 'hex').toString());
}
