import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { times } from '../../codec/lists.ts';
import { sum, twoTo } from '../../math/integers.ts';
import { columnFromBounds, meanText } from '../decimals.ts';
import { MAX_ENTRIES } from '../definition.ts';
import { unpackTotals } from '../shape.ts';
import { rangeWeights, valueIn } from '../statement.ts';
import { oneOfManyShape as shapeOf } from './shape.ts';

const key = { n: twoTo(2047) + 1n };
const rules = { title: 'T', minimum: 3, strict: false };
const poll = (count, picks) => ({ kind: 'poll', ...rules, options: times(count, String), picks });
const column = (low, high) => ({ name: `${low}..${high}`, low, high, places: 0 });
const table = (columns, maxRows, groups = []) => ({
  kind: 'sum',
  ...rules,
  columns,
  groups,
  maxRows,
});

/** What would be decrypted for one entry with these cells. */
function revealed(shape, cells) {
  const packs = [...shape.presence, ...shape.totals.flat()];
  return unpackTotals(
    packs,
    packs.map(({ form }) => valueIn(form, cells)),
  ).join();
}

/** All that an entry can add to the total, whatever its author puts in the cells. */
function provable(shape) {
  const found = new Set();
  const lastCell = ({ form }) => Math.max(...form.map(({ cell }) => cell));
  const extend = (cells) => {
    if (cells.length === shape.cells) return found.add(revealed(shape, cells));
    const due = shape.claims.filter((claim) => lastCell(claim) === cells.length);
    // The first claim to reach a cell is the cell's own.
    expect(due[0].form).toEqual([{ cell: cells.length, weight: 1n }]);
    for (const value of due[0].allowed) {
      const longer = [...cells, value];
      if (due.every(({ form, allowed }) => allowed.includes(valueIn(form, longer)))) extend(longer);
    }
  };
  extend([]);
  return [...found].sort();
}

function honest(shape, contributions) {
  const outcomes = contributions.map((contribution) => {
    const cells = shape.fill(contribution);
    for (const { form, allowed } of shape.claims) expect(allowed).toContain(valueIn(form, cells));
    return revealed(shape, cells);
  });
  return [...new Set(outcomes)].sort();
}

function listsOf(items, length) {
  if (length === 0) return [[]];
  return listsOf(items, length - 1).flatMap((list) => items.map((item) => [...list, item]));
}

test('the weights of a range reach every number in it, and no other', () => {
  for (let max = 0n; max <= 70n; max++) {
    const sums = rangeWeights(max).reduce((all, w) => all.flatMap((s) => [s, s + w]), [0n]);
    expect(new Set(sums)).toEqual(new Set(times(Number(max) + 1, BigInt)));
  }
});

describe('the claims admit exactly what an honest contributor can enter', () => {
  test.each([1, 2, 3, 4])('a poll of four options and %i picks', (picks) => {
    const shape = shapeOf(key, poll(4, picks));
    const ballots = times(16, (bits) => ({ choices: [0, 1, 2, 3].filter((i) => (bits >> i) & 1) }));
    const valid = ballots.filter(({ choices }) => choices.length <= picks);
    expect(provable(shape)).toEqual(honest(shape, valid));
  });

  test.each([
    [-1, 1, 3, []],
    [5, 8, 1, []],
    [-3, -2, 4, []],
    [-1, 1, 3, ['x', 'y']],
    [2, 3, 1, ['x', 'y', 'z']],
  ])('a sum from %i to %i over %i rows, with groups %j', (low, high, maxRows, groups) => {
    const shape = shapeOf(key, table([column(BigInt(low), BigInt(high))], maxRows, groups));
    const rows = times(groups.length || 1, (group) =>
      times(high - low + 1, (i) => ({ group, values: [BigInt(low + i)] })),
    ).flat();
    const tables = times(maxRows, (i) => listsOf(rows, i + 1)).flat();
    expect(provable(shape)).toEqual(
      honest(
        shape,
        tables.map((some) => ({ rows: some })),
      ),
    );
  });
});

test('the fullest tally overflows no slot and no pack, and no pack mixes groups', () => {
  const bound = fc.bigInt(1n, 10n ** 24n - 1n);
  fc.assert(
    fc.property(
      fc.array(bound, { minLength: 1, maxLength: 12 }),
      fc.integer({ min: 1, max: 9 }),
      (highs, maxRows) => {
        const small = { n: twoTo(255) + 1n };
        const shape = shapeOf(
          small,
          table(
            highs.map((high) => column(-high, high)),
            maxRows,
            ['x', 'y'],
          ),
        );
        const cells = shape.fill({ rows: times(maxRows, () => ({ group: 1, values: highs })) });
        const [empty, full] = shape.totals.map((packs) =>
          packs.map(({ form }) => valueIn(form, cells) * BigInt(MAX_ENTRIES)),
        );
        const rows = BigInt(maxRows * MAX_ENTRIES);
        expect(sum(empty)).toBe(0n);
        expect(full.every((value) => value < small.n)).toBe(true);
        expect(unpackTotals(shape.totals[1], full)).toEqual([
          rows,
          ...highs.map((high) => 2n * high * rows),
        ]);
        const cellsOf = (packs) => packs.flatMap(({ form }) => form.map(({ cell }) => cell));
        expect(Math.max(...cellsOf(shape.totals[0]))).toBeLessThan(
          Math.min(...cellsOf(shape.totals[1])),
        );
      },
    ),
    { seed: 4, numRuns: 15 },
  );
});

test('a unanimous poll of 32 options fits the smallest key, in one ciphertext', () => {
  const shape = shapeOf({ n: twoTo(1023) + 1n }, poll(32, 1));
  const [packs] = shape.totals;
  const total = valueIn(packs[0].form, shape.fill({ choices: [31] })) * BigInt(MAX_ENTRIES);
  expect([shape.cells, packs.length, sum(packs[0].widths.map(BigInt)) < 1023n]).toEqual([
    1,
    1,
    true,
  ]);
  expect(unpackTotals(packs, [total])).toEqual(
    times(33, (i) => (i === 31 ? BigInt(MAX_ENTRIES) : 0n)),
  );
});

test.each([
  [poll(3, 1), { choices: [0, 1] }, /1 option at most/],
  [poll(3, 2), { choices: [1, 1] }, /only once/],
  [poll(3, 2), { choices: [3] }, /not among the options/],
  [poll(3, 1), { rows: [] }, /takes a vote/],
  [table([column(0n, 9n)], 2), { rows: [] }, /1 to 2 rows, not 0/],
  [table([column(0n, 9n)], 2), { rows: [{ group: 1, values: [1n] }] }, /Row 1 does not fit/],
  // The two rows together would lie within the bounds.
  [
    table([column(0n, 9n)], 2),
    { rows: [0n, 10n].map((v) => ({ group: 0, values: [v] })) },
    /row 2, .* 0 to 9/,
  ],
])('bad contribution %# is refused', (definition, contribution, cause) => {
  expect(() => shapeOf(key, definition).fill(contribution)).toThrow(cause);
});

test('bounds set the decimal places, and means round halves away from zero', () => {
  expect(columnFromBounds('pay', '-1000.5', '1000.00')).toEqual({
    name: 'pay',
    low: -100050n,
    high: 100000n,
    places: 2,
  });
  expect(() => columnFromBounds('pay', '0', '1,000')).toThrow(/bounds of "pay": A comma/);
  const means = [
    meanText(1n, 8n, 0),
    meanText(-1n, 8n, 0),
    meanText(-4990n, 3n, 2),
    meanText(-1n, 999n, 0),
  ];
  expect(means).toEqual(['0.13', '-0.13', '-16.6333', '0.00']);
});
