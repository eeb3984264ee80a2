import { createInterface } from 'node:readline';
import { UsageError } from './exit.ts';

/** Whether someone can both see a question and answer it. */
export function canAsk(): boolean {
  return (
    process.stdin.isTTY === true && process.stderr.isTTY === true && !process.stdin.readableEnded
  );
}

/** Silence is never taken for a yes, and nobody can be asked while standard input carries a file. */
export function requireAgreement(yes: boolean | undefined, readsInput = false): void {
  if (yes || (canAsk() && !readsInput)) return;
  throw new UsageError(
    'There is no terminal to ask for your agreement on, so pass --yes to give it.',
  );
}

/** Anything but a yes is a no, the end of input included. */
export async function confirm(question: string): Promise<boolean> {
  requireAgreement(false);
  process.stderr.write(`${question} [y/N] `);
  // The terminal's own line editing is enough, and it leaves Ctrl-C a signal.
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}
