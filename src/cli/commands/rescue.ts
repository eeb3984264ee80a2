import { join } from 'node:path';
import type { Command } from 'commander';
import { equalBytes, toHex } from '../../codec/bytes.ts';
import { explain, KeymootError } from '../../codec/error.ts';
import { loadKey } from '../../formats/load.ts';
import { fingerprint, type GroupKey, headerHash, type KeyShare } from '../../keys/group-key.ts';
import { supersedeEarlier } from '../../storage/superseded.ts';
import { canAsk } from '../confirm.ts';
import { readFiles } from '../input.ts';
import { prepareFolder } from '../output-folder.ts';
import { type LockingOptions, newPassphrase, withLockingOptions } from '../passphrase.ts';
import { moveOut } from '../seat/keeping.ts';
import { SeatFolder } from '../seat/seats.ts';
import { tallyStore } from '../tally/working.ts';
import { print, say } from '../terminal.ts';

interface Options extends LockingOptions {
  readonly out: string;
  readonly key?: string;
}

export function rescue(command: Command): void {
  command
    .description('write out the shares that an interrupted host or join left on this computer')
    .requiredOption('--out <DIR>', 'where to make a folder for each share')
    .option('--key <PUBLIC>', "another holder's public key, if signatures did not reach you");
  withLockingOptions(command, 'the shares').action(async (options: Options) => {
    const [keyFile] = await readFiles(options.key === undefined ? [] : [options.key]);
    const found = await savableShares(keyFile && (await loadKey(keyFile)));
    if (found.length === 0) throw new KeymootError('There is no share here that can be saved.');
    prepareFolder(options.out, []);
    const passphrase = await newPassphrase(options, canAsk());
    for (const { seat, share } of found) {
      await supersedeEarlier(tallyStore(), share.key);
      const epoch =
        share.key.epoch > 0
          ? `-epoch-${share.key.epoch}-${toHex(share.key.transcript.subarray(0, 2))}`
          : '';
      const name = `key-${fingerprint(share.key).slice(0, 9)}${epoch}-holder-${share.index}`;
      print([await moveOut(seat, share, { folder: join(options.out, name), passphrase })]);
    }
  });
}

async function savableShares(
  signedKey?: GroupKey,
): Promise<{ seat: SeatFolder; share: KeyShare }[]> {
  const found = [];
  // Even one that seems to be in use, since its process number may have gone to another program.
  for (const seat of SeatFolder.all()) {
    // One seat that cannot be read must not hide the others.
    const shares = await seat.vault.shares().catch((error) => say(explain(error)));
    for (const kept of shares ?? []) {
      const fits = signedKey && equalBytes(headerHash(signedKey), headerHash(kept.key));
      const share = fits ? { ...kept, key: signedKey } : kept;
      if (share.key.signatures.length > 0) found.push({ seat, share });
      else say(awaitsSignatures(share.key));
    }
  }
  return found;
}

function awaitsSignatures(key: GroupKey): string {
  return `The share of key ${fingerprint(key)} lacks signatures: if another holder finished, pass their public key with --key.`;
}
