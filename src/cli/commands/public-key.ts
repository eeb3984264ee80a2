import type { Command } from 'commander';
import { withFileName } from '../../codec/source.ts';
import { checkWholeShare, parse } from '../../formats/load.ts';
import { ownerKeyFile, publicKeyFile } from '../../formats/save.ts';
import { compute } from '../compute.ts';
import { readFiles } from '../input.ts';
import { type PassphraseOptions, passphraseOption, unlocked } from '../passphrase.ts';
import { printFile } from '../terminal.ts';

export function publicKey(command: Command): void {
  command
    .description('print the public key that a key share or a private key embeds')
    .addOption(passphraseOption())
    .argument('<SHARE>', 'a secret key share file, or a private key')
    .action(async (path: string, options: PassphraseOptions) => {
      const [given] = await readFiles([path]);
      const file = await unlocked(given, options);
      const key = await withFileName(file, async () => {
        const { kind, value } = await parse(file, ['key-share', 'private-key']);
        if (kind === 'private-key') return ownerKeyFile(value.publicKey);
        await compute({ doing: 'Checking' }, (engine) => checkWholeShare(engine, value));
        return publicKeyFile(value.key);
      });
      await printFile(key);
    });
}
