import {
  checkModulus,
  type ModulusTranscript,
  type SignedModulus,
} from '../../ceremony/modulus.ts';
import { listed, plural } from '../../codec/text.ts';
import { modulusFacts } from '../../formats/modulus.ts';
import { checkRounds } from '../../keys/rounds.ts';
import { checkChains } from '../../keys/transcript.ts';
import type { Engine } from '../../math/engine.ts';
import type { Description } from './inspect.ts';

/** Checks either file, and says what it is. */
export async function examineModulus(
  engine: Engine,
  file: SignedModulus | ModulusTranscript,
): Promise<Description> {
  const isTranscript = 'chains' in file;
  const modulus = isTranscript ? file.modulus : file;
  await checkModulus(engine, modulus);
  if (isTranscript) checkChains(file, modulus.transcript);
  if (isTranscript && modulus.protocol) checkRounds(file, modulus);
  const { id, fingerprint, bits, holders, colluders, rehearsal, madeOnTrust } =
    modulusFacts(modulus);
  const what = `${rehearsal ? 'rehearsal ' : ''}RSA modulus of ${bits} bits`;
  const article = rehearsal ? 'a' : 'an';
  return {
    keyId: id,
    title: `${isTranscript ? 'The transcript' : 'The signed record'} of ${article} ${what}`,
    secrecy: 'It is not secret: give it to anyone.',
    use: rehearsal
      ? 'One machine saw its factors, so use it for practice only.'
      : 'Use its N in an accumulator or a delay function. It is no key: nobody can decrypt with it.',
    checked: [
      `It is signed by ${listed(holders)}, and its fingerprint is ${fingerprint}.`,
      'Its certificate shows that the modulus is a product of two primes.',
    ],
    unchecked:
      `The factors are unknown only if at most ${plural(colluders, 'maker')} colluded${madeOnTrust ? ' and, as it was made on trust, none cheated' : ''}. ` +
      'Anyone can sign under any names, so confirm the fingerprint with one of them.',
  };
}
