import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { Option } from 'commander';
import { explain, KeymootError } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';
import { about, type Source } from '../files/load.ts';
import { isLocked, unlock } from '../files/locked.ts';
import { passphraseProblem } from '../files/passphrase.ts';
import { canAsk } from './confirm.ts';
import { UsageError } from './exit.ts';
import { isStandardInput, readFiles } from './input.ts';
import { clearStatus, say } from './terminal.ts';

const MAX_PASSPHRASE_FILE_BYTES = 4096;
const TRIES = 3;

export interface PassphraseOptions {
  readonly passphraseFile?: string;
}

export function passphraseOption(help = "read the share's passphrase from this file"): Option {
  return new Option('--passphrase-file <FILE>', help);
}

/** The file itself or, if it is under a passphrase, what is inside. */
export async function unlocked(source: Source, options: PassphraseOptions): Promise<Source> {
  if (!(await isLocked(source))) return source;
  if (options.passphraseFile !== undefined) {
    return unlock(source, await passphraseIn(options.passphraseFile));
  }
  const name = toPlainText(source.name);
  if (!canAsk() || process.stdin.readableEnded) {
    throw new UsageError(
      `${name}: The file is under a passphrase and there is no terminal to ask on, so pass --passphrase-file.`,
    );
  }
  for (let tried = 1; ; tried++) {
    const passphrase = await askHidden(`Passphrase for ${name}:`);
    try {
      return await unlock(source, passphrase);
    } catch (error) {
      if (tried === TRIES || !explain(error).includes('passphrase is wrong')) throw error;
      say(explain(error));
    }
  }
}

/** The passphrase to save a share under, if there is to be one. */
export async function newPassphrase(
  { passphraseFile }: PassphraseOptions,
  mayAsk: boolean,
): Promise<string | undefined> {
  if (passphraseFile !== undefined) {
    const passphrase = await passphraseIn(passphraseFile);
    const problem = passphraseProblem(passphrase);
    if (problem) throw new KeymootError(`${passphraseFile}: ${problem}`);
    return passphrase;
  }
  if (!mayAsk) return undefined;
  say('Your share can be saved under a passphrase. Nobody can reset one that is lost.');
  for (;;) {
    const passphrase = await askHidden('Passphrase, or just Enter for none:');
    if (passphrase === '') return undefined;
    const problem = passphraseProblem(passphrase);
    if (!problem && passphrase === (await askHidden('The same again:'))) return passphrase;
    say(problem ?? 'The two differ.');
  }
}

/** The file's first line, exactly. */
async function passphraseIn(path: string): Promise<string> {
  if (isStandardInput(path) && process.stdin.readableEnded) {
    throw new UsageError('Only one file can come from standard input.');
  }
  const [file] = await readFiles([path]);
  return about(file, async () => {
    if (file.size > MAX_PASSPHRASE_FILE_BYTES) {
      throw new KeymootError('This is too large for a passphrase file: the limit is 4 KiB.');
    }
    const [line] = exactText(new Uint8Array(await file.arrayBuffer())).split(/[\r\n]/);
    if (!line) throw new KeymootError('The passphrase must be on the first line, which is empty.');
    return line;
  });
}

/** A guess at the encoding could lock a share under characters that nobody can type. */
function exactText(bytes: Uint8Array): string {
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new KeymootError('The passphrase file must be saved as UTF-8 text.');
  }
}

function askHidden(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  // Echo goes off here, before the question invites any typing.
  const lines = createInterface({
    input: process.stdin,
    output: nowhere,
    terminal: true,
    historySize: 0,
  });
  clearStatus();
  process.stderr.write(`${question} `);
  return new Promise<string>((resolve, reject) => {
    lines.once('line', resolve);
    lines.once('close', () => reject(new KeymootError('No passphrase was given.')));
  }).finally(() => {
    lines.close();
    process.stderr.write('\n');
  });
}
