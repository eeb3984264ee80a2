import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { withFileName } from '../../codec/source.ts';
import { loadOne, loadRequest } from '../../formats/load.ts';
import { ownerKeyFile, privateKeyFile, proofFile } from '../../formats/save.ts';
import { OWNER_KEY_BITS, PrivateKey } from '../../paillier/private-key.ts';
import { keyId } from '../../paillier/public-key.ts';
import { compute, numbersIn } from '../compute.ts';
import { canAsk } from '../confirm.ts';
import { table } from '../describe.ts';
import { readFiles } from '../input.ts';
import { prepareFolder, writeNewFiles } from '../output-folder.ts';
import {
  type LockingOptions,
  lockedText,
  newPassphrase,
  type PassphraseOptions,
  passphraseOption,
  unlocked,
  withLockingOptions,
} from '../passphrase.ts';
import { addReadingOptions, printReading, type ReadingOptions } from '../reading.ts';
import { print, printFile } from '../terminal.ts';

const PUBLIC = 'public-key.json';
const PRIVATE = 'private-key.secret.json';

interface KeygenOptions extends LockingOptions {
  readonly out: string;
  readonly bits: string;
}

export function keygen(command: Command): void {
  const sizes = OWNER_KEY_BITS.map(String);
  command
    .description('make a key that one owner holds whole')
    .requiredOption('--out <DIR>', 'the folder for the two key files')
    .addOption(new Option('--bits <BITS>', "the key's size").choices(sizes).default('2048'));
  withLockingOptions(command, 'the private key').action(
    async ({ out, bits, ...locking }: KeygenOptions) => {
      prepareFolder(out, [PUBLIC, PRIVATE]);
      const passphrase = await newPassphrase(locking, canAsk());
      const key = await compute({ doing: 'Searching for primes' }, (engine) =>
        PrivateKey.generate(engine, Number(bits)),
      );
      writeNewFiles(out, [
        { name: PRIVATE, text: await lockedText(privateKeyFile(key), passphrase), secret: true },
        { name: PUBLIC, text: await ownerKeyFile(key.publicKey).text() },
      ]);
      print([
        `Made a ${bits}-bit key. Whoever has its private key can read every number alone.`,
        ...table([
          ['Key id', keyId(key.publicKey)],
          ['Public key', join(out, PUBLIC)],
          ['Private key', join(out, PRIVATE)],
          ['Passphrase', passphrase === undefined ? 'none' : 'needed to decrypt'],
        ]),
      ]);
    },
  );
}

interface DecryptOptions extends ReadingOptions, PassphraseOptions {
  readonly private: string;
  readonly prove?: boolean;
}

export function decrypt(command: Command): void {
  const prove = new Option('--prove', 'print a proof of the numbers, which verify checks');
  addReadingOptions(command)
    .description("print the numbers in a ciphertext, with a single owner's key")
    .requiredOption('--private <PRIVATE>', 'the private key, from keygen or python-paillier')
    .addOption(prove.conflicts(['json', 'exact']))
    .addOption(passphraseOption("read the private key's passphrase from this file"))
    .argument('<CIPHERTEXT>', 'a ciphertext or a list')
    .action(async (path: string, options: DecryptOptions) => {
      const [keyFile, file] = await readFiles([options.private, path]);
      const key = await loadOne(await unlocked(keyFile, options), 'private-key');
      const request = await loadRequest(file, key.publicKey);
      const job = { doing: 'Decrypting', numbers: numbersIn(file) };
      // A proof is made only of what decrypts to a number.
      const { reading, proof } = await compute(job, async (engine) => ({
        reading: await withFileName(file, () => key.decrypt(engine, request, options)),
        proof: options.prove && (await key.prove(engine, request)),
      }));
      if (proof) await printFile(proofFile(key.publicKey, proof));
      else printReading(reading, options);
    });
}
