import type { Command } from 'commander';
import type { Reading, ReadOptions } from '../paillier/reading.ts';
import { print, say } from './terminal.ts';

export interface ReadingOptions extends ReadOptions {
  readonly json?: boolean;
  readonly exact?: boolean;
}

export function addReadingOptions(command: Command): Command {
  return command
    .option('--json', 'print {"values": [...]}')
    .option('--exact', "print every digit of python-paillier's floats")
    .option('--allow-huge', "accept another tool's number that is nearly as large as the key");
}

export function printReading(reading: Reading, { json, exact }: ReadingOptions): void {
  const values = exact ? reading.exact : reading.values;
  say(...reading.notes);
  if (values.some((value, i) => value !== reading.exact[i])) {
    say(
      "A fraction made of python-paillier's floats is shown as a float; --exact prints every digit.",
    );
  }
  print(json ? [JSON.stringify({ values })] : values);
}
