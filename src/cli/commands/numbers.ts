import { type Command, Option } from 'commander';
import { at } from '../../codec/lists.ts';
import { DEFAULT_PLACES, type ScaleSettings } from '../../paillier/scale.ts';
import {
  addFiles,
  encryptNumbers,
  exportFile,
  loadTyped,
  multiplyFile,
} from '../../services/decrypt/arithmetic.ts';
import { compute, numbersIn } from '../compute.ts';
import { UsageError } from '../exit.ts';
import { readFiles } from '../input.ts';
import { keyOption, wholeNumber } from '../options.ts';
import { printFile } from '../terminal.ts';

interface EncryptOptions extends ScaleSettings {
  readonly key: string;
  readonly from?: string;
  readonly pack?: string;
  readonly room?: number;
  readonly fixedBase?: boolean;
}

function placesOption(): Option {
  const help = `the public count of decimal places: ${DEFAULT_PLACES} unless a LIMIT sets it; other tools need 0`;
  return new Option('--places <N>', help).argParser(wholeNumber);
}

export function encryptCommand(command: Command): void {
  command
    .description('print a ciphertext of a number, or a list for several')
    .addOption(keyOption())
    .option('--from <FILE>', 'read the numbers from a file, one on each line')
    .addOption(placesOption())
    .addOption(
      new Option('--limit <LIMIT>', 'a public limit on the size of each number').conflicts('pack'),
    )
    .option(
      '--pack <LIMIT>',
      'pack many numbers, none larger in size than this, in each ciphertext',
    )
    .option('--room <N>', 'with --pack: how many such lists must be able to add up', wholeNumber)
    .option('--fixed-base', 'encrypt long lists faster, on a further security assumption')
    .argument('[VALUE...]', 'numbers, such as 42, -7 or 19.99')
    .action(async (typed: string[], options: EncryptOptions) => {
      const { from, places, limit, pack: packLimit, room, fixedBase } = options;
      if ((from === undefined) === (typed.length === 0)) {
        throw new UsageError('Give either a VALUE to encrypt, or --from with a file of them.');
      }
      if ((packLimit === undefined) !== (room === undefined)) {
        throw new UsageError('Packing needs both --pack and --room.');
      }
      const [key, file] = await readFiles([options.key, ...(from === undefined ? [] : [from])]);
      const values = file ? await loadTyped(file) : typed;
      const pack =
        packLimit === undefined || room === undefined ? undefined : { limit: packLimit, room };
      await printFile(
        await compute({ doing: 'Encrypting', numbers: values.length }, (engine) =>
          encryptNumbers(engine, key, values, { places, limit, pack, fixedBase }),
        ),
      );
    });
}

export function addCommand(command: Command): void {
  command
    .description('print the encrypted sum of ciphertexts')
    .addOption(keyOption())
    .option('--allow-repeats', 'count a ciphertext as often as it is given')
    .argument('<CIPHERTEXT...>', 'ciphertext files, or lists of one length to add place by place')
    .action(async (paths: string[], options: { key: string; allowRepeats?: boolean }) => {
      const [key, ...files] = await readFiles([options.key, ...paths]);
      const job = { doing: 'Adding', numbers: numbersIn(at(files, 0)) };
      await printFile(await compute(job, (engine) => addFiles(engine, key, files, options)));
    });
}

export function multiplyCommand(command: Command): void {
  command
    .description('print a ciphertext multiplied by a plain number')
    .addOption(keyOption())
    .addOption(placesOption())
    .option(
      '--limit <LIMIT>',
      "a public limit on the number's size, which saves room in packed lists",
    )
    .argument('<CIPHERTEXT>', 'a ciphertext, or a list to multiply throughout')
    .argument('<VALUE>', 'a number, such as 3, -1 or 0.25')
    .action(async (path: string, value: string, options: { key: string } & ScaleSettings) => {
      const [key, file] = await readFiles([options.key, path]);
      await printFile(
        await compute({ doing: 'Multiplying', numbers: numbersIn(file) }, (engine) =>
          multiplyFile(engine, key, file, value, options),
        ),
      );
    });
}

export function exportList(command: Command): void {
  command
    .description("print ciphertexts in python-paillier's list form")
    .addOption(keyOption())
    .argument('<CIPHERTEXT>', 'a ciphertext or a list')
    .action(async (path: string, options: { key: string }) => {
      const [key, file] = await readFiles([options.key, path]);
      await printFile(await exportFile(key, file));
    });
}
