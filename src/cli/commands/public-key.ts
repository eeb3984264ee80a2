import type { Command } from 'commander';
import { loadShare } from '../../files/load.ts';
import { publicKeyFile } from '../../files/save.ts';
import { compute } from '../compute.ts';
import { readFiles } from '../input.ts';
import { printFile } from '../terminal.ts';

export function publicKey(command: Command): void {
  command
    .description('print the public key that a key share embeds')
    .argument('<SHARE>', 'a secret key share file')
    .action(async (path: string) => {
      const [file] = await readFiles([path]);
      const share = await compute({ doing: 'Checking' }, (engine) => loadShare(engine, file));
      await printFile(publicKeyFile(share.key));
    });
}
