import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { KeymootError } from '../codec/error.ts';
import { canShowStatus, clearStatus, say, showStatus } from './terminal.ts';

/** The words leave the screen afterwards, so that they stay out of its history and the note is tested. */
export async function dictate(passphrase: string): Promise<string> {
  say('Write this down, then press Enter.');
  await readHidden(() => (canShowStatus() ? showStatus(passphrase) : say(passphrase)));
  clearStatus();
  return passphrase;
}

export function askHidden(question: string): Promise<string> {
  clearStatus();
  return readHidden(() => process.stderr.write(`${question} `)).finally(() =>
    process.stderr.write('\n'),
  );
}

function readHidden(invite: () => void): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  // Echo goes off here, before the question invites any typing.
  const lines = createInterface({
    input: process.stdin,
    output: nowhere,
    terminal: true,
    historySize: 0,
  });
  invite();
  return new Promise<string>((resolve, reject) => {
    lines.once('line', resolve);
    lines.once('close', () => reject(new KeymootError('No passphrase was given.')));
  }).finally(() => lines.close());
}
