import type { Command } from 'commander';
import { loadShare } from '../../files/load.ts';
import { publicKeyFile } from '../../files/save.ts';
import { compute } from '../compute.ts';
import { readFiles } from '../input.ts';
import { type PassphraseOptions, passphraseOption, unlocked } from '../passphrase.ts';
import { printFile } from '../terminal.ts';

export function publicKey(command: Command): void {
  command
    .description('print the public key that a key share embeds')
    .addOption(passphraseOption())
    .argument('<SHARE>', 'a secret key share file')
    .action(async (path: string, options: PassphraseOptions) => {
      const [given] = await readFiles([path]);
      const file = await unlocked(given, options);
      const share = await compute({ doing: 'Checking' }, (engine) => loadShare(engine, file));
      await printFile(publicKeyFile(share.key));
    });
}
