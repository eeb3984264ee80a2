/**
 * The passes over a row that the number-theoretic transform is made of, four residues at a time.
 * Every layer has the same shape (Pease's constant geometry): it pairs word j with word j + δ/2
 * and leaves the results side by side. So the last layers need no special code.
 */
import { Assembler, advance, repeat, type Scope, type Variable } from './assembler.ts';
import { type Code, i32, i32x4, i64x2, VECTOR, v128 } from './instructions.ts';

export const WORD = 4;
export const LANES: number = VECTOR / WORD;

/** Rows are byte addresses. `inverse` is p⁻¹ mod 2^32, and x ⊗ y stands for xy/2^32 mod p. */
export interface Passes {
  readonly memory: { readonly buffer: ArrayBuffer };
  /** (x, y) becomes (x + w ⊗ y, x − w ⊗ y). The twiddles w repeat every `mask` + 1 bytes. */
  forward(p: number, inverse: number, from: number, to: number, table: number, mask: number): void;
  /** (x, y) becomes (x + y, w ⊗ (x − y)), and the words go back where `forward` took them. */
  backward(p: number, inverse: number, from: number, to: number, table: number, mask: number): void;
  /** Adds k ⊗ x to `total`. Only here may x be any 32-bit word. */
  addScaled(p: number, inverse: number, total: number, x: number, k: number): void;
  /** Adds k ⊗ x ⊗ y to `total`. */
  addProduct(p: number, inverse: number, total: number, x: number, y: number, k: number): void;
}

type Operation = (x: Code, y: Code) => Code;

/** Arithmetic on [0, p) for an odd p < 2^31, with no branches. */
function modular(
  scope: Scope,
  args: Readonly<Record<'p' | 'inverse', Variable>>,
): Record<'add' | 'sub' | 'mul', Operation> {
  const p = scope.local('v128', i32x4.splat(args.p));
  const inverse = scope.local('v128', i32x4.splat(args.inverse));
  const named = (value: Code, use: (name: Code) => Code): Code => {
    const name = scope.local('v128');
    return [name.set(value), use(name)];
  };
  const high: Operation = (x, y) =>
    i32x4.pick(i64x2.extmulLowI32x4U(x, y), i64x2.extmulHighI32x4U(x, y), [1, 3, 5, 7]);
  // Of the two candidates, the one that is out of range has wrapped round or is the larger.
  const add: Operation = (x, y) => named(i32x4.add(x, y), (s) => i32x4.minU(s, i32x4.sub(s, p)));
  const sub: Operation = (x, y) => named(i32x4.sub(x, y), (d) => i32x4.minU(d, i32x4.add(d, p)));
  // Montgomery: xy and qp have the same low word, and with y < p both high words are below p.
  const mul: Operation = (left, right) =>
    named(left, (x) =>
      named(right, (y) =>
        named(i32x4.mul(i32x4.mul(x, y), inverse), (q) => sub(high(x, y), high(q, p))),
      ),
    );
  return { add, sub, mul };
}

function generate(degree: number, memoryBytes: number): Uint8Array<ArrayBuffer> {
  const module = new Assembler();
  const vectors = degree / LANES;
  const half = vectors / 2;
  const layer = ['p', 'inverse', 'from', 'to', 'table', 'mask'] as const;

  module.define('forward', layer, (args, scope) => {
    const { from, to, table, mask } = args;
    const { add, sub, mul } = modular(scope, args);
    const [x, y, sum] = [scope.local('v128'), scope.local('v128'), scope.local('v128')];
    const done = scope.local('i32');
    return repeat(scope, half, [
      x.set(v128.load(from, 0)),
      y.set(mul(v128.load(from, half), v128.load(i32.add(table, i32.and(done, mask)), 0))),
      sum.set(add(x, y)),
      y.set(sub(x, y)),
      v128.store(to, 0, i32x4.pick(sum, y, [0, 4, 1, 5])),
      v128.store(to, 1, i32x4.pick(sum, y, [2, 6, 3, 7])),
      advance(1, from, done),
      advance(2, to),
    ]);
  });

  module.define('backward', layer, (args, scope) => {
    const { from, to, table, mask } = args;
    const { add, sub, mul } = modular(scope, args);
    const [x, y, done] = [scope.local('v128'), scope.local('v128'), scope.local('i32')];
    return repeat(scope, half, [
      x.set(i32x4.pick(v128.load(from, 0), v128.load(from, 1), [0, 2, 4, 6])),
      y.set(i32x4.pick(v128.load(from, 0), v128.load(from, 1), [1, 3, 5, 7])),
      v128.store(to, 0, add(x, y)),
      v128.store(to, half, mul(sub(x, y), v128.load(i32.add(table, i32.and(done, mask)), 0))),
      advance(2, from),
      advance(1, to, done),
    ]);
  });

  module.define('addScaled', ['p', 'inverse', 'total', 'x', 'k'], (args, scope) => {
    const { total, x } = args;
    const { add, mul } = modular(scope, args);
    const k = scope.local('v128', i32x4.splat(args.k));
    return repeat(scope, vectors, [
      v128.store(total, 0, add(v128.load(total, 0), mul(v128.load(x, 0), k))),
      advance(1, total, x),
    ]);
  });

  module.define('addProduct', ['p', 'inverse', 'total', 'x', 'y', 'k'], (args, scope) => {
    const { total, x, y } = args;
    const { add, mul } = modular(scope, args);
    const k = scope.local('v128', i32x4.splat(args.k));
    const product = mul(mul(v128.load(x, 0), v128.load(y, 0)), k);
    return repeat(scope, vectors, [
      v128.store(total, 0, add(v128.load(total, 0), product)),
      advance(1, total, x, y),
    ]);
  });

  return module.finish(memoryBytes);
}

export async function simdPasses(degree: number, memoryBytes: number): Promise<Passes> {
  const { instance } = await WebAssembly.instantiate(generate(degree, memoryBytes));
  return instance.exports as unknown as Passes;
}
