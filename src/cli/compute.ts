import { setImmediate } from 'node:timers/promises';
import type { Source } from '../codec/source.ts';
import { plural } from '../codec/text.ts';
import { countingEngine } from '../math/counting-engine.ts';
import type { Engine } from '../math/engine.ts';
import { startNodeEngine } from '../platform/node/engine.ts';
import { progressLine } from './progress.ts';
import { clearStatus } from './terminal.ts';

/** With fewer numbers than this, starting threads takes longer than they save. */
const NUMBERS_WORTH_THREADS = 64;

/** What a ciphertext of a 2048-bit key takes in a list. */
const BYTES_PER_NUMBER = 1400;

export interface Job {
  /** The start of the progress line, such as "Encrypting". */
  readonly doing: string;
  /** Roughly how many numbers the work is on. */
  readonly numbers?: number;
}

/** An estimate, which saves parsing a large file twice. */
export function numbersIn(file: Source): number {
  return file.size / BYTES_PER_NUMBER;
}

/** Runs `work` with an engine that suits its size, and shows progress if it takes long. */
export async function compute<T>(
  { doing, numbers = 1 }: Job,
  work: (engine: Engine) => Promise<T>,
): Promise<T> {
  const show = progressLine();
  const { engine, stop } = await (numbers < NUMBERS_WORTH_THREADS
    ? startNodeEngine(1)
    : startNodeEngine());
  const counting = countingEngine(engine, ({ done, asked }) => {
    show(`${doing}: ${done.toLocaleString('en')} of ${plural(asked, 'step')}`);
    // Lets Ctrl-C in when the work is on this thread.
    return setImmediate();
  });
  try {
    return await work(counting);
  } finally {
    stop();
    clearStatus();
  }
}
