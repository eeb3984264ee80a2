import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { chromium } from '@playwright/test';
import { chromiumLaunchOptions } from '../scripts/browser.ts';

// A browser profile on disk, and a search of its files.

/** For `person({ from })`. */
export function profileAt(folder) {
  return {
    newContext: (options) =>
      chromium.launchPersistentContext(folder, { ...chromiumLaunchOptions(), ...options }),
  };
}

/** Short enough to fit between the headers that a database puts inside a long value. */
const PIECE = 24;
/** Where a site's data can be, compressed. */
const STORAGE = /IndexedDB|File System|Storage|blob_storage|Sessions/;

/** The start, middle and end of a secret, as each way of storing it would spell them. */
function spellings(secret) {
  const hex = typeof secret === 'bigint' && secret.toString(16).replace('-', '');
  const bytes = hex ? Buffer.from(hex.length % 2 ? `0${hex}` : hex, 'hex') : Buffer.from(secret);
  const texts = ['hex', 'base64', 'base64url'].map((encoding) => bytes.toString(encoding));
  if (!Buffer.isBuffer(secret)) texts.push(String(secret));
  const pieces = (whole) => {
    const last = Math.max(0, whole.length - PIECE);
    return [0, last >> 1, last].map((start) => whole.slice(start, start + PIECE));
  };
  return [
    ...[bytes, Buffer.from(bytes).reverse()].flatMap(pieces),
    ...texts.flatMap(pieces).flatMap((text) => [Buffer.from(text), Buffer.from(text, 'utf16le')]),
  ];
}

/** The files that hold any of these secrets, each a bigint, a Buffer or text. */
export function filesHolding(folder, secrets) {
  const wanted = secrets.flatMap(spellings);
  const holds = (bytes, depth) =>
    wanted.some((piece) => bytes.includes(piece)) ||
    (depth > 0 && snappyBlocks(bytes).some((block) => holds(block, depth - 1)));
  return (
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
      // A long value is compressed, and so is the block of the table that it lies in.
      .filter((path) => holds(readFileSync(join(folder, path)), STORAGE.test(path) ? 2 : 0))
  );
}

/** All that decompresses as Snappy, from any position, so that no file's layout need be known. */
function snappyBlocks(bytes) {
  const blocks = [];
  const out = Buffer.alloc(2 ** 21);
  for (let start = 0; start < bytes.length; start++) {
    const length = decompress(bytes, start, out);
    if (length >= PIECE) blocks.push(Buffer.from(out.subarray(0, length)));
  }
  return blocks;
}

/** Gives the length of the output, or 0 unless a whole block that is not just literals starts here. */
function decompress(bytes, start, out) {
  let at = start;
  const read = (count) => {
    let value = 0;
    for (let i = 0; i < count; i++) value += bytes[at++] * 256 ** i;
    return value;
  };
  let size = 0;
  for (let shift = 0, more = true; more; shift += 7) {
    if (shift > 14) return 0;
    more = bytes[at] > 127;
    size |= (bytes[at++] & 127) << shift;
  }
  let length = 0;
  let hasCopy = false;
  while (length < size && at < bytes.length) {
    const [kind, rest] = [bytes[at] & 3, bytes[at++] >> 2];
    if (kind === 0) {
      const count = 1 + (rest < 60 ? rest : read(rest - 59));
      if (!(length + count <= size && at + count <= bytes.length)) return 0;
      length += bytes.copy(out, length, at, at + count);
      at += count;
    } else {
      const count = kind === 1 ? 4 + (rest & 7) : 1 + rest;
      const back = kind === 1 ? (rest >> 3) * 256 + read(1) : read(kind === 2 ? 2 : 4);
      if (!(back > 0 && back <= length)) return 0;
      for (let i = 0; i < count; i++, length++) out[length] = out[length - back];
      hasCopy = true;
    }
  }
  return hasCopy && length === size ? length : 0;
}
