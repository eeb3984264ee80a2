import { gcd } from './euclid.ts';
import { bitLength, productMod } from './integers.ts';
import { primesBelow, productOf } from './primes.ts';

export const TRIAL_BOUND = 2 ** 20;

/** Firefox refuses a BigInt past 2^20 bits, which sets the size of a tree and of a primorial half. */
const TREE_BITS = 2 ** 19 - 2 ** 13;

interface Tree {
  readonly product: bigint;
  readonly halves?: readonly [Tree, Tree];
}

let primorialHalves: readonly bigint[] | undefined;

function primorial(): readonly bigint[] {
  if (!primorialHalves) {
    const primes = primesBelow(TRIAL_BOUND);
    primorialHalves = [0, 1].map((half) => productOf(primes.filter((_, i) => i % 2 === half)));
  }
  return primorialHalves;
}

function productTree(leaves: readonly bigint[]): Tree {
  if (leaves.length === 1) return { product: leaves[0] as bigint };
  const middle = leaves.length >> 1;
  const halves = [productTree(leaves.slice(0, middle)), productTree(leaves.slice(middle))] as const;
  return { product: halves[0].product * halves[1].product, halves };
}

function coprimeLeaves(tree: Tree, value: bigint): boolean[] {
  const remainder = value % tree.product;
  if (!tree.halves) return [gcd(tree.product, remainder) === 1n];
  return tree.halves.flatMap((half) => coprimeLeaves(half, remainder));
}

/** For each positive number, whether no prime below 2^20 divides it, by Bernstein's remainder tree. */
export function trialDivide(numbers: readonly bigint[]): boolean[] {
  if (numbers.length === 0) return [];
  const bits = numbers.reduce((total, number) => total + bitLength(number), 0);
  if (bits > TREE_BITS && numbers.length > 1) {
    const middle = numbers.length >> 1;
    return [...trialDivide(numbers.slice(0, middle)), ...trialDivide(numbers.slice(middle))];
  }
  const tree = productTree(numbers);
  const halves = primorial().map((half) => half % tree.product);
  return coprimeLeaves(tree, productMod(halves, tree.product));
}
