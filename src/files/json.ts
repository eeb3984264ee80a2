import { KeymootError } from '../codec/error.ts';
import type { Json } from './format.ts';

/** More commas and brackets than the longest transcript has. */
const MAX_ITEMS = 3_000_000;

/** Editors and PowerShell save UTF-16. These files start in ASCII, so a zero byte shows it if no mark does. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xfe || first === 0) return 'utf-16be';
  return first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** What paillier-bigint's users save: the digits of a BigInt, which no typed number is as long as. */
const BARE_CIPHERTEXT = /^(\d{600,20000})n?$/;

/** python-paillier's list has its key in bare numbers, which `JSON.parse` would make infinite. */
function quoteListKey(text: string): string {
  return text.replace(/"public_key"\s*:\s*\{[^{}]*\}/, (key) =>
    key.replace(/("[ng]"\s*:\s*)(\d+)(?=\s*[,}])/g, '$1"$2"'),
  );
}

/** Mail keeps indentation by making it of no-break spaces. */
function plainIndentation(text: string): string {
  return text.includes('\u00a0') ? text.replace(/^[ \u00a0]+/gm, '') : text;
}

export function parseJson(bytes: Uint8Array): Json {
  const text = decodeText(bytes).trim();
  const [, v] = BARE_CIPHERTEXT.exec(text) ?? [];
  if (v) return { v, e: 0 };
  if (text === '') throw new KeymootError('The file is empty.');
  if (!text.startsWith('{')) throw new KeymootError('This is not a Keymoot file.');
  if (holdsTooManyItems(text)) {
    throw new KeymootError('The file holds more items than any Keymoot file does.');
  }
  try {
    return JSON.parse(quoteListKey(plainIndentation(text))) as Json;
  } catch {
    // The parser's own message quotes the text, which may be a secret.
    throw new KeymootError('The file is damaged or cut short: it is not valid JSON.');
  }
}

/** Parsed, 64 MiB of `{},` would take over a gigabyte. */
function holdsTooManyItems(text: string): boolean {
  const separator = /[,[{]/g;
  let items = 0;
  while (items <= MAX_ITEMS && separator.test(text)) items++;
  return items > MAX_ITEMS;
}

/** Pure ASCII, so that no change of encoding on the way can alter a signed name. */
export function formatJson(json: Json): string {
  const escaped = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(json, null, 2).replace(/[\u007f-\uffff]/g, escaped)}\n`;
}
