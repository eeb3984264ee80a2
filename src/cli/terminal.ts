import { toPlainText } from '../codec/text.ts';

// Every line passes through here, so no name or file name can move the cursor or hide text.

const CLEAR_LINE = '\r\x1b[K';

let statusShown = false;

function asText(lines: readonly string[]): string {
  return lines.map((line) => `${toPlainText(line)}\n`).join('');
}

/** Writes the result, on standard output. */
export function print(lines: readonly string[]): void {
  clearStatus();
  process.stdout.write(asText(lines));
}

/** The result is a file of Keymoot's own making, which is plain ASCII. */
export async function printFile(file: File): Promise<void> {
  const text = await file.text();
  clearStatus();
  process.stdout.write(text);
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
