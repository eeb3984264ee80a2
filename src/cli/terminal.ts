import { fstatSync, ftruncateSync, writeFileSync } from 'node:fs';
import { toPlainText } from '../codec/text.ts';

// Every line passes through here, so no name or file name can move the cursor or hide text.

const CLEAR_LINE = '\r\x1b[K';

let statusShown = false;

function asText(lines: readonly string[]): string {
  return lines.map((line) => `${toPlainText(line)}\n`).join('');
}

/** Writes on standard output, as it is. A failure is an `error` event of that stream. */
export function printText(text: string): void {
  clearStatus();
  const { fd } = process.stdout;
  const before = fstatSync(fd);
  if (!before.isFile()) {
    process.stdout.write(text);
    return;
  }
  // When a disk fills, Node's stream for a file takes the part that fitted for a success.
  try {
    writeFileSync(fd, text);
  } catch (error) {
    // A file that the shell has just made is left empty, and not cut off.
    if (before.size === 0 && fstatSync(fd).size > 0) ftruncateSync(fd);
    process.stdout.emit('error', error);
  }
}

/** Writes the result, on standard output. */
export function print(lines: readonly string[]): void {
  printText(asText(lines));
}

/** The result is a file of Keymoot's own making, which is plain ASCII. */
export async function printFile(file: File): Promise<void> {
  printText(await file.text());
}

/** Tells the user something that is not the result, on standard error. */
export function say(...lines: string[]): void {
  clearStatus();
  process.stderr.write(asText(lines));
}

export function canShowStatus(): boolean {
  return process.stderr.isTTY === true && process.env.TERM !== 'dumb';
}

/** Shows a line that the next output replaces. It is cut to fit, since a wrapped one would stay. */
export function showStatus(line: string): void {
  const width = (process.stderr.columns || 80) - 1;
  process.stderr.write(CLEAR_LINE + toPlainText(line).slice(0, width));
  statusShown = true;
}

export function clearStatus(): void {
  if (statusShown) process.stderr.write(CLEAR_LINE);
  statusShown = false;
}
