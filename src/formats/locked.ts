import { armor, Decrypter, Encrypter, type Identity } from 'age-encryption';
import { isRefusal, KeymootError } from '../codec/error.ts';
import { type Source, withFileName } from '../codec/source.ts';
import { isLocked, withoutArmour } from './age.ts';
import { passphraseProblem } from './passphrase.ts';

// A share under a passphrase is an ordinary share file inside a standard age file.

/** scrypt takes 2^this KiB of memory: a gibibyte, and four times what `age` and Keymoot ask for. */
const MAX_WORK_FACTOR = 20;

/** The result is in ASCII armour, which survives editors and mail. */
export async function lock(share: Source, passphrase: string): Promise<File> {
  const problem = passphraseProblem(passphrase);
  if (problem) throw new KeymootError(problem);
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase);
  const locked = await encrypter
    .encrypt(new Uint8Array(await share.arrayBuffer()))
    .catch((error) => Promise.reject(error instanceof RangeError ? outOfMemory() : error));
  // With a text type, some browsers would add ".txt" to the name.
  return new File([armor.encode(locked)], `${share.name}.age`, {
    type: 'application/octet-stream',
  });
}

/** The file that is inside, under the same name. It takes a second or more, so keep it off a page's thread. */
export function unlock(source: Source, passphrase: string): Promise<File> {
  return withFileName(source, async () => {
    if (!(await isLocked(source))) throw new KeymootError('This file is not under a passphrase.');
    const binary = new Uint8Array(withoutArmour(new Uint8Array(await source.arrayBuffer())));
    const decrypter = new Decrypter();
    decrypter.addIdentity(headerCheck);
    // Phones and shells add a space, and keyboards differ in whether "é" is one character or two.
    const bare = passphrase.trim();
    const spellings = [passphrase, bare, bare.normalize('NFC'), bare.normalize('NFD')];
    for (const spelling of new Set(spellings)) decrypter.addPassphrase(spelling);

    const payload = await decrypter.decrypt(new Blob([binary]).stream()).catch((error) => {
      if (isRefusal(error)) throw error;
      if (error instanceof RangeError) throw outOfMemory();
      throw new KeymootError(
        'Either the passphrase is wrong or the start of the file is damaged: the two cannot be told apart.',
        { code: 'wrong-passphrase' },
      );
    });
    const content = await new Response(payload).arrayBuffer().catch(() => {
      throw new KeymootError(
        'The passphrase is right, but the file is damaged or cut short, so try another copy.',
      );
    });
    return new File([content], source.name);
  });
}

/** Opens nothing. It sees the header before any work is spent on it. */
const headerCheck: Identity = {
  unwrapFileKey(stanzas) {
    const [, , workFactor] = stanzas.find(({ args }) => args[0] === 'scrypt')?.args ?? [];
    if (workFactor === undefined) {
      throw new KeymootError(
        'This age file is locked with a key and not a passphrase, or is damaged, so open it with the age program.',
      );
    }
    if (Number(workFactor) > MAX_WORK_FACTOR) {
      throw new KeymootError(
        `The file asks for more work than Keymoot allows (an scrypt work factor of ${MAX_WORK_FACTOR}), so if it is not damaged, open it with the age program.`,
      );
    }
    return null;
  },
};

function outOfMemory(): KeymootError {
  return new KeymootError(
    'There is not enough memory for the passphrase, so close other programs or use another device.',
  );
}
