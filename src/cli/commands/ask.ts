import type { Command } from 'commander';
import { askForProduct, askForRandomness } from '../../services/decrypt/arithmetic.ts';
import { readFiles } from '../input.ts';
import { keyOption, wholeNumberList } from '../options.ts';
import { printFile } from '../terminal.ts';

export function ask(command: Command): void {
  command.description('print a request for more than a decryption, to use with share and combine');
  command
    .command('product')
    .description('ask holders to multiply two ciphertexts without revealing either')
    .addOption(keyOption())
    .requiredOption(
      '--holders <1,3>',
      'the numbers of the K holders who will help',
      wholeNumberList,
    )
    .argument('<X>', 'a ciphertext or a list')
    .argument('<Y>', 'another of the same length')
    .action(async (x: string, y: string, options: { key: string; holders: number[] }) => {
      const [key, ...files] = await readFiles([options.key, x, y]);
      await printFile(await askForProduct(key, files, options.holders));
    });
  command
    .command('randomness')
    .description("ask holders for a ciphertext's randomness, which proves its decryption to anyone")
    .addOption(keyOption())
    .argument('<CIPHERTEXT>', 'a ciphertext or a list')
    .action(async (path: string, options: { key: string }) => {
      const [key, file] = await readFiles([options.key, path]);
      await printFile(await askForRandomness(key, file));
    });
}
