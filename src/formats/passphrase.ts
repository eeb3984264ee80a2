import { randomBytes } from '../codec/bytes.ts';
import { isPlainText } from '../codec/text.ts';
import { safetyWords } from '../identity/comparing.ts';

const MIN_PASSPHRASE_LENGTH = 12;
const MAX_PASSPHRASE_LENGTH = 1000;

/** 66 bits, and each guess costs a run of scrypt. */
const SUGGESTED_WORDS = 6;

/** Why a share should not be saved under this passphrase, if it should not. Any may open one. */
export function passphraseProblem(passphrase: string): string | undefined {
  if ([...passphrase.trim()].length < MIN_PASSPHRASE_LENGTH) {
    return `A passphrase needs at least ${MIN_PASSPHRASE_LENGTH} characters, since a thief can guess at leisure.`;
  }
  if (passphrase.length > MAX_PASSPHRASE_LENGTH) {
    return `A passphrase can have ${MAX_PASSPHRASE_LENGTH} characters at most.`;
  }
  if (passphrase !== passphrase.trim() || !isPlainText(passphrase)) {
    return 'A passphrase cannot start or end with a space or hold hidden characters, which nobody would type again.';
  }
  return undefined;
}

export function suggestPassphrase(): string {
  return safetyWords(randomBytes(32)).slice(0, SUGGESTED_WORDS).join('-');
}
