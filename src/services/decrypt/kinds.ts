import type { RequestFacts } from '../../keys/facts.ts';

/** What a holder agrees to, for each request that is more than a decryption. */
export const SERVICE_EFFECTS: Readonly<Record<NonNullable<RequestFacts['service']>, string>> = {
  randomness:
    'You are asked to reveal this request together with its randomness, so that anyone can check the result.',
  mask: 'You are asked to help multiply encrypted numbers, which reveals none of them. This is round 1 of 2.',
  product:
    'You are asked to help multiply encrypted numbers, which reveals none of them. This is round 2 of 2.',
};

export function isMultiplying({ service }: RequestFacts): boolean {
  return service === 'mask' || service === 'product';
}

/** The kinds of file that holders answer. */
export const ASKED_KINDS = [
  'ciphertext',
  'ciphertext-list',
  'randomness-request',
  'product-request',
  'masked-product',
] as const;
