import { bytesToBigint } from '../codec/bytes.ts';
import { expand, type Hashable, hash } from '../codec/hash.ts';
import { isUnit } from './euclid.ts';
import { bitLength, twoTo } from './integers.ts';

export const CHALLENGE_BOUND = twoTo(128);

/** H₁₂₈: a challenge in [0, 2^128). */
export function hashToChallenge(domain: string, ...parts: Hashable[]): bigint {
  return bytesToBigint(hash(domain, ...parts).subarray(0, 16));
}

/** A number in [0, bound). The 16 spare bytes keep it within 2^−128 of uniform. */
export function hashBelow(bound: bigint, domain: string, ...parts: Hashable[]): bigint {
  const length = Math.ceil(bitLength(bound) / 8) + 16;
  return bytesToBigint(expand(length, domain, bound, ...parts)) % bound;
}

/** The first number below `bound` that passes `wanted`, among hashes with a counter appended. */
export function hashUntil(
  wanted: (value: bigint) => boolean,
  bound: bigint,
  domain: string,
  ...parts: Hashable[]
): bigint {
  for (let counter = 0; ; counter++) {
    const value = hashBelow(bound, domain, ...parts, counter);
    if (wanted(value)) return value;
  }
}

export function hashToUnit(m: bigint, domain: string, ...parts: Hashable[]): bigint {
  return hashUntil((value) => isUnit(value, m), m, domain, ...parts);
}
