import { accessSync, constants, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KeymootError } from '../codec/error.ts';
import { whySystemRefused } from './system-errors.ts';

// These are synchronous, so that Ctrl-C cannot come between the files of one key.

export interface OutputFile {
  readonly name: string;
  readonly text: string;
  readonly secret?: boolean;
}

/** Makes the folder, and refuses before any long work if the files could not be written there. */
export function prepareFolder(folder: string, names: readonly string[]): void {
  let taken: string | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK | constants.X_OK);
    taken = names
      .map((name) => join(folder, name))
      .find((path) => lstatSync(path, { throwIfNoEntry: false }));
  } catch (error) {
    throw new KeymootError(
      `${folder}: This cannot be the output folder: ${whySystemRefused(error)}.`,
    );
  }
  if (taken) {
    throw new KeymootError(
      `${taken}: The file already exists and will not be overwritten, so choose another folder.`,
    );
  }
}

/** Never replaces a file, even one that has appeared since `prepareFolder`. */
export function writeNewFiles(folder: string, files: readonly OutputFile[]): void {
  prepareFolder(
    folder,
    files.map((file) => file.name),
  );
  for (const { name, text, secret } of files) {
    const path = join(folder, name);
    try {
      writeFileSync(path, text, { flag: 'wx', mode: secret ? 0o600 : 0o666, flush: true });
    } catch (error) {
      throw new KeymootError(`${path}: The file cannot be written: ${whySystemRefused(error)}.`);
    }
  }
}
