import type { Command } from 'commander';
import { at } from '../../codec/lists.ts';
import { addFiles, encryptNumbers } from '../../files/actions.ts';
import { compute, numbersIn } from '../compute.ts';
import { readFiles } from '../input.ts';
import { keyOption } from '../options.ts';
import { printFile } from '../terminal.ts';

export function encrypt(command: Command): void {
  command
    .description('print a ciphertext of a whole number, or a list for several')
    .addOption(keyOption())
    .argument('<VALUE...>', 'whole numbers, such as 42 or -7')
    .action(async (values: string[], options: { key: string }) => {
      const [key] = await readFiles([options.key]);
      const job = { doing: 'Encrypting', numbers: values.length };
      await printFile(await compute(job, (engine) => encryptNumbers(engine, key, values)));
    });
}

export function add(command: Command): void {
  command
    .description('print the encrypted sum of ciphertexts')
    .addOption(keyOption())
    .argument('<CIPHERTEXT...>', 'ciphertext files, or lists of one length to add place by place')
    .action(async (paths: string[], options: { key: string }) => {
      const [key, ...files] = await readFiles([options.key, ...paths]);
      const job = { doing: 'Adding', numbers: numbersIn(at(files, 0)) };
      await printFile(await compute(job, (engine) => addFiles(engine, key, files)));
    });
}
