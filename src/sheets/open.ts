import { KeymootError } from '../codec/error.ts';
import { decodeText } from '../codec/source.ts';
import { Archive } from './archive.ts';
import { type HeaderTest, readDelimited } from './delimited.ts';
import type { Sheet } from './grid.ts';
import { MAX_SHEET_BYTES } from './table.ts';
import { readWorkbook } from './workbook.ts';

const ZIP = [0x50, 0x4b, 0x03, 0x04];
/** The container of xls files, and of xlsx files that have a password. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1, 0x1a, 0xe1];
const MARKUP =
  /^\s*(?:MIME-Version:|<(?:[!?]|(?:html|head|meta|style|body|div|table|workbook)\b))/i;

function startsWith(bytes: Uint8Array, signature: readonly number[]): boolean {
  return signature.every((byte, i) => bytes[i] === byte);
}

/** A workbook's sheets, or else the text of a file that is no workbook. Its name plays no part. */
export async function openTable(source: Uint8Array | string): Promise<Sheet[] | string> {
  if (source.length > MAX_SHEET_BYTES) {
    throw new KeymootError(`The table is larger than ${MAX_SHEET_BYTES / 2 ** 20} MB.`);
  }
  if (typeof source === 'string') return source;
  if (startsWith(source, COMPOUND_FILE)) return (await import('./sheetjs.ts')).readXls(source);
  if (startsWith(source, ZIP)) {
    const archive = new Archive(source);
    if (!archive.has('content.xml')) return readWorkbook(archive);
    return (await import('./sheetjs.ts')).readOds(archive);
  }
  const text = decodeText(source);
  return MARKUP.test(text) ? (await import('./sheetjs.ts')).readWebPage(text) : text;
}

/** The rows of cells in any file, or in pasted text. `test` picks the separator of a text. */
export async function sheetsOf(source: Uint8Array | string, test: HeaderTest): Promise<Sheet[]> {
  const opened = await openTable(source);
  if (typeof opened !== 'string') return opened;
  return [{ name: '', hidden: false, ...readDelimited(opened, test) }];
}
