/** Montgomery multiplication modulo N or N², put together from strips and passes. */
import { Assembler, offset, range } from './assembler.ts';
import { type Code, i32, i64x2, VECTOR, v128 } from './instructions.ts';
import { layoutOf } from './layout.ts';
import { definePasses } from './passes.ts';
import { assertSound, type KernelShape } from './shape.ts';
import { defineStrips } from './strips.ts';

/** What a generated module offers. Values are passed by address, and `out` may be an operand. */
export interface Routines {
  readonly memory: WebAssembly.Memory;
  /** out = x·y/R. */
  multiply(out: number, x: number, y: number): void;
  /** out = x²/R. */
  square(out: number, x: number): void;
  /** out = x²/R, doubled in each lane whose mask is −1 rather than 0. Modulo N only. */
  squareAndDouble(out: number, x: number, mask0: number, mask1: number): void;
  /** out = the table's entry `index0` in lane 0 and its entry `index1` in lane 1. */
  select(out: number, entries: number, index0: number, index1: number): void;
}

export function generate(shape: KernelShape): Uint8Array<ArrayBuffer> {
  assertSound(shape);
  const { limbs: n, rows: k } = shape;
  const blocks = n / k;
  const layout = layoutOf(shape);
  const module = new Assembler();
  const { strip, squareStrip, squareCorner } = defineStrips(module, shape);
  const { carry, doubleAndCarry, addBlock, doubleLimbs } = definePasses(module, shape, layout);

  const { firstColumns, secondColumns } = layout;
  const at = (address: number, block = 0): Code => i32.const(address + block * k * VECTOR);
  const lowBlock = at(layout.lowBlock);
  const quotient = at(layout.quotient);
  const doubled = at(layout.doubled);

  const takeBlock = (columns: Code, limbs: Code) => carry({ columns, limbs, blocks: i32.const(1) });
  const addStrip = (columns: Code, rows: Code, limbs: Code, length = blocks) =>
    strip({ columns, rows, limbs, more: i32.const(length - 1) });

  const addProduct = (columns: number, x: Code, y: Code): Code =>
    range(0, blocks).map((block) => addStrip(at(columns, block), offset(x, block * k), y));

  /** Adds x² to the first columns, and leaves 2x in `doubled`. */
  const addSquare = (x: Code): Code => [
    doubleLimbs({ out: doubled, limbs: x }),
    range(0, blocks).map((block) => {
      const columns = at(firstColumns, 2 * block);
      const corner = { columns, rows: at(layout.doubled, block), limbs: offset(x, block * k) };
      const more = blocks - block - 2;
      return more < 0 ? squareCorner(corner) : squareStrip({ ...corner, more: i32.const(more) });
    }),
  ];

  /**
   * Subtracts the multiple Q·N that clears the lower n columns, which leaves a quotient by R in the
   * upper n. Adds Q to the columns at `quotientTo`, if given.
   */
  function reduce(columns: number, quotientTo?: number): Code {
    // A low block L is worth L·M one block higher, which is L − L·v·N. Unlike Montgomery's step,
    // that has no chain of quotient digits to wait for, but it leaves the number a block too long.
    const folds = range(0, blocks - 1).map((block) => [
      takeBlock(at(columns, block), lowBlock),
      addStrip(at(columns, block + 1), lowBlock, at(layout.fold)),
      quotientTo === undefined
        ? []
        : addStrip(at(quotientTo, block), lowBlock, at(layout.inverse), 1),
    ]);
    // So the last block takes Montgomery's step, with q = L·v mod βᵏ.
    const last = at(columns, blocks - 1);
    const quotientColumns = at(layout.quotientColumns);
    return [
      folds,
      takeBlock(last, lowBlock),
      addStrip(quotientColumns, lowBlock, at(layout.inverse), 1),
      addBlock({ columns: last, limbs: lowBlock }),
      takeBlock(quotientColumns, quotient),
      range(k, 2 * k).map((i) => v128.store(quotientColumns, i, i64x2.const(0n))),
      quotientTo === undefined
        ? []
        : addBlock({ columns: at(quotientTo, blocks - 1), limbs: quotient }),
      addStrip(last, quotient, at(layout.negatedModulus)),
      takeBlock(last, lowBlock),
    ];
  }

  const upperHalf = (columns: number, limbs: Code) => ({
    columns: at(columns, blocks),
    limbs,
    blocks: i32.const(blocks),
  });

  if (shape.squared) {
    // With a₁a₂ = a′R + QN, (a₁ + b₁N)(a₂ + b₂N)/R is a′ + N·(a₁b₂ + a₂b₁ + Q)/R modulo N².
    const second = (value: Code): Code => offset(value, n);
    const finish = module.define('finish', ['out'], ({ out }) => [
      reduce(firstColumns, secondColumns),
      carry(upperHalf(firstColumns, out)),
      reduce(secondColumns),
      carry(upperHalf(secondColumns, second(out))),
    ]);
    module.define('multiply', ['out', 'x', 'y'], ({ out, x, y }) => [
      addProduct(firstColumns, x, y),
      addProduct(secondColumns, x, second(y)),
      addProduct(secondColumns, y, second(x)),
      finish({ out }),
    ]);
    module.define('square', ['out', 'x'], ({ out, x }) => [
      addSquare(x),
      addProduct(secondColumns, doubled, second(x)),
      finish({ out }),
    ]);
  } else {
    const reduceFirst = module.define('reduce', [], () => reduce(firstColumns))({});
    module.define('multiply', ['out', 'x', 'y'], ({ out, x, y }) => [
      addProduct(firstColumns, x, y),
      reduceFirst,
      carry(upperHalf(firstColumns, out)),
    ]);
    module.define('square', ['out', 'x'], ({ out, x }) => [
      addSquare(x),
      reduceFirst,
      carry(upperHalf(firstColumns, out)),
    ]);
    module.define('squareAndDouble', ['out', 'x', 'mask0', 'mask1'], ({ out, x, ...masks }) => [
      addSquare(x),
      reduceFirst,
      doubleAndCarry({ ...upperHalf(firstColumns, out), ...masks }),
    ]);
  }
  return module.finish(layout.bytes);
}
