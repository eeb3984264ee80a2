import { base32crockford } from '@scure/base';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import { bytesToBigint } from '../codec/bytes.ts';
import { at, chunks, times } from '../codec/lists.ts';

/** 132 bits, because someone in the middle picks keys on both sides and needs only a collision. */
const WORD_COUNT = 12;

/** A hash as words to read aloud, from the BIP 39 English list. */
export function safetyWords(digest: Uint8Array): string[] {
  const bits = bytesToBigint(digest);
  return times(WORD_COUNT, (i) => at(wordlist, Number(BigInt.asUintN(11, bits >> BigInt(11 * i)))));
}

/** The start of a hash as groups of four characters, in an alphabet with no look-alikes. */
export function readableCode(digest: Uint8Array, groups: number): string {
  return chunks([...base32crockford.encode(digest)], 4)
    .slice(0, groups)
    .map((group) => group.join(''))
    .join('-');
}
