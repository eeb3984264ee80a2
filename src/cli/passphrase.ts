import { type Command, Option } from 'commander';
import { explain, isRefusal, KeymootError } from '../codec/error.ts';
import { type Source, withFileName } from '../codec/source.ts';
import { toPlainText } from '../codec/text.ts';
import { isLocked } from '../formats/age.ts';
import { passphraseProblem, suggestPassphrase } from '../formats/passphrase.ts';
import { canAsk } from './confirm.ts';
import { UsageError } from './exit.ts';
import { askHidden, dictate } from './hidden-prompt.ts';
import { isStandardInput, readFiles } from './input.ts';
import { say } from './terminal.ts';

const MAX_PASSPHRASE_FILE_BYTES = 4096;
const TRIES = 3;

export interface PassphraseOptions {
  readonly passphraseFile?: string;
}

export function passphraseOption(help = "read the share's passphrase from this file"): Option {
  return new Option('--passphrase-file <FILE>', help);
}

export interface LockingOptions extends PassphraseOptions {
  /** False with `--no-passphrase`. */
  readonly passphrase?: boolean;
}

/** For a command that writes a secret, such as "the share". */
export function withLockingOptions(command: Command, secret: string): Command {
  const none = new Option('--no-passphrase', `save ${secret} with no passphrase, and do not ask`);
  return command
    .addOption(passphraseOption(`save ${secret} under the passphrase in this file`))
    .addOption(none);
}

/** What has opened a file in this command. A pipe gives it only once. */
let opener: string | undefined;

/** The file itself or, if it is under a passphrase, what is inside. */
export async function unlocked(source: Source, options: PassphraseOptions): Promise<Source> {
  if (!(await isLocked(source))) return source;
  const { unlock } = await import('../formats/locked.ts');
  if (options.passphraseFile !== undefined) {
    opener ??= await passphraseIn(options.passphraseFile);
    return unlock(source, opener);
  }
  const name = toPlainText(source.name);
  if (!canAsk()) {
    throw new UsageError(
      `${name}: The file is under a passphrase and there is no terminal to ask on, so pass --passphrase-file.`,
    );
  }
  for (let tried = 1; ; tried++) {
    opener = await askHidden(`Passphrase for ${name}:`);
    try {
      return await unlock(source, opener);
    } catch (error) {
      if (tried === TRIES || !isRefusal(error) || error.code !== 'wrong-passphrase') throw error;
      say(explain(error));
    }
  }
}

/** The passphrase to save a secret under. There is none only by choice, or with nobody to ask. */
export async function newPassphrase(
  { passphrase: isWanted = true, passphraseFile }: LockingOptions,
  mayAsk: boolean,
): Promise<string | undefined> {
  if (!isWanted) {
    // Beside an old share that it opens, the file has a use of its own.
    if (passphraseFile === undefined || opener !== undefined) return undefined;
    throw new UsageError('Give --passphrase-file or --no-passphrase, and not both.');
  }
  if (passphraseFile !== undefined) {
    const passphrase = opener ?? (await passphraseIn(passphraseFile));
    const problem = passphraseProblem(passphrase);
    if (problem) throw new KeymootError(`${passphraseFile}: ${problem}`);
    return passphrase;
  }
  // Whoever has just typed an old share's passphrase is there, even under --yes.
  const present = opener?.trim();
  if (!mayAsk && present === undefined) return undefined;
  const kept = present !== undefined && !passphraseProblem(present) ? present : undefined;
  return kept !== undefined && !mayAsk ? kept : askNew(kept);
}

async function askNew(present: string | undefined): Promise<string> {
  say(
    'The secret file will be saved under a passphrase. Nobody can reset one that is lost.',
    'To go without, start again with --no-passphrase.',
  );
  const onEnter = present === undefined ? 'have one made' : 'keep the present one';
  for (;;) {
    const typed = await askHidden(`New passphrase, or just Enter to ${onEnter}:`);
    if (typed === '' && present !== undefined) return present;
    const passphrase = typed || (await dictate(suggestPassphrase()));
    const problem = passphraseProblem(passphrase);
    const again = typed ? 'The same again:' : 'Type it as you wrote it down, with its hyphens:';
    if (!problem && passphrase === (await askHidden(again))) return passphrase;
    say(problem ?? 'The two differ, so neither is used.');
  }
}

/** The file's first line, exactly. */
async function passphraseIn(path: string): Promise<string> {
  if (isStandardInput(path) && process.stdin.readableEnded) {
    throw new UsageError('Only one file can come from standard input.');
  }
  const [file] = await readFiles([path]);
  return withFileName(file, async () => {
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

/** A secret's file as it is to be saved. Whatever is locked has been opened again, too. */
export async function lockedText(secret: File, passphrase: string | undefined): Promise<string> {
  if (passphrase === undefined) return secret.text();
  const { lock, unlock } = await import('../formats/locked.ts');
  const locked = await lock(secret, passphrase);
  if ((await (await unlock(locked, passphrase)).text()) !== (await secret.text())) {
    throw new KeymootError('The passphrase did not open what it had just locked.');
  }
  return locked.text();
}

/** With a `purpose`, the share may be left out. */
export function takingShare(command: Command, purpose?: string): Command {
  const share = new Option('--share <SHARE>', purpose ?? 'your secret key share file');
  return command.addOption(share.makeOptionMandatory(!purpose)).addOption(passphraseOption());
}
