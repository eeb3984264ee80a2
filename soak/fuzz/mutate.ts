import { decode, encode } from '@msgpack/msgpack';
import { concatBytes } from '../../src/codec/bytes.ts';
import type { Dice } from './dice.ts';

// Random bytes die at a parser's first check. These keep most of a good input, and so get further.

const NUMBERS = [0, 1, -1, 2, 3, 0.5, 255, 1025, 2 ** 16, 2 ** 31, 2 ** 32, 2 ** 53, 1e308, -1e9];
const TEXTS = [
  ...['', ' ', '0', '1', '-1', '-0', '00', 'ff', 'AA', '1e999999999', '1e-999999999', 'NaN', '0x1'],
  ...['__proto__', 'constructor', 'toString', '\0', '\ud800', '\u202e', '\u001b[2J', '=1+1', '٣'],
  ...['"', "'", ',', ';', '\t', '\r', '\n', '<', '</row>', '&#0;', '&a;', '<!DOCTYPE a>', '../'],
  ...['XFD1048576', 'ZZZZZZZZ99999999999', '4294967296', '9'.repeat(400)],
];
/** MessagePack's long headers, byte-order marks, and the ends of a byte's range. */
const BYTES = [0, 1, 0x7f, 0x80, 0xc1, 0xc6, 0xdb, 0xdd, 0xdf, 0xef, 0xfe, 0xff];
const MAX_GROWTH = 2 ** 20;

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

function copies(length: number, dice: Dice): number {
  return Math.min(dice.pick([2, 3, 100, 5000, 100_000]), Math.ceil(MAX_GROWTH / (length + 1)));
}

export function mutateBytes(bytes: Uint8Array, dice: Dice): Uint8Array {
  const start = dice.below(dice.oneIn(4) ? Math.min(bytes.length, 64) : bytes.length);
  const piece = bytes.subarray(start, start + 1 + dice.below(dice.pick([1, 4, 64])));
  const replacedBy = (other: Uint8Array): Uint8Array =>
    concatBytes(bytes.subarray(0, start), other, bytes.subarray(start + piece.length));
  const mutated = dice.pick([
    () => bytes.map((byte, i) => (i === start ? byte ^ (1 << dice.below(8)) : byte)),
    () => bytes.slice(0, start),
    () => new Uint8Array(bytes.length).fill(dice.pick([0, 0xff])),
    () => replacedBy(new Uint8Array()),
    () => replacedBy(dice.bytes(piece.length)),
    () => replacedBy(new Uint8Array(piece.length).fill(dice.pick(BYTES))),
    () => replacedBy(utf8(dice.pick(TEXTS))),
    () =>
      replacedBy(
        Buffer.alloc(piece.length * copies(piece.length, dice)).map(
          (_, i) => piece[i % piece.length] as number,
        ),
      ),
  ])();
  return dice.oneIn(4) ? mutateBytes(mutated, dice) : mutated;
}

/** Changes one word, number or tag, and leaves what is around it. */
export function mutateText(text: string, dice: Dice): string {
  const tokens = [...text.matchAll(dice.pick([/[\w.-]+/g, /\d+/g, /<[^>]*>|[^<\n]+\n?/g]))];
  if (tokens.length === 0) return dice.pick(TEXTS);
  const { 0: token, index } = dice.pick(tokens);
  const other = dice.pick([
    () => dice.pick(TEXTS),
    () => String(dice.pick(NUMBERS)),
    () => dice.pick(tokens)[0],
    () => token.repeat(copies(token.length, dice)),
    () => token + dice.pick(TEXTS).repeat(copies(token.length, dice)).slice(0, MAX_GROWTH),
  ])();
  return text.slice(0, index) + other + text.slice(index + token.length);
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(value instanceof Uint8Array);
}

function leavesOf(value: unknown): unknown[] {
  return isContainer(value) ? Object.values(value).flatMap(leavesOf) : [value];
}

/** Something of the same type, which a schema is likely to let through. */
function alike(value: unknown, leaves: readonly unknown[], dice: Dice): unknown {
  if (typeof value === 'number') return dice.pick([value + 1, value - 1, dice.pick(NUMBERS)]);
  if (typeof value === 'boolean') return !value;
  if (value instanceof Uint8Array) return mutateMessage(value, dice);
  if (typeof value === 'string') {
    const index = dice.below(value.length);
    return dice.pick([
      value.slice(0, index) + (value[dice.below(value.length)] ?? '') + value.slice(index + 1),
      value.slice(0, index),
      value.repeat(copies(value.length, dice)),
      dice.pick(TEXTS),
      dice.pick(leaves.filter((leaf) => typeof leaf === 'string')),
    ]);
  }
  if (!Array.isArray(value) || value.length === 0) return {};
  const [first] = value;
  const many = Array(copies(JSON.stringify(first).length, dice)).fill(first);
  return dice.pick([[], value.slice(1), [...value, first], value.toReversed(), many]);
}

/** Changes one place in a parsed document. */
export function mutateValue(value: unknown, dice: Dice, leaves = leavesOf(value)): unknown {
  const keys = isContainer(value) ? Object.keys(value) : [];
  if (!isContainer(value) || keys.length === 0 || dice.oneIn(6)) {
    if (!dice.oneIn(4)) return alike(value, leaves, dice);
    return dice.pick([null, true, [], {}, [[[[value]]]], dice.pick(NUMBERS), dice.pick(TEXTS)]);
  }
  const key = dice.pick(keys);
  const changed = mutateValue(value[key], dice, leaves);
  if (Array.isArray(value)) return value.with(Number(key), changed);
  const { [key]: _, ...others } = value;
  if (dice.oneIn(12)) return dice.pick([others, { ...value, [dice.pick(TEXTS)]: changed }]);
  return { ...value, [key]: changed };
}

export function mutateJson(bytes: Uint8Array, dice: Dice): Uint8Array {
  const text = new TextDecoder().decode(bytes);
  if (dice.oneIn(6)) return mutateBytes(bytes, dice);
  if (dice.oneIn(6)) return utf8(mutateText(text, dice));
  return utf8(JSON.stringify(mutateValue(JSON.parse(text), dice)));
}

/** A peer's message: by its structure if it is MessagePack, and otherwise by its bytes. */
export function mutateMessage(bytes: Uint8Array, dice: Dice): Uint8Array {
  let value: unknown;
  try {
    value = decode(bytes, { maxArrayLength: bytes.length, maxExtLength: 0 });
  } catch {
    return mutateBytes(bytes, dice);
  }
  return dice.oneIn(4) ? mutateBytes(bytes, dice) : encode(mutateValue(value, dice));
}
