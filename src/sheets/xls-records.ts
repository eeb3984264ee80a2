import { damaged, hasPassword } from './archive.ts';

// The record types of [MS-XLS], section 2.3.
const BOF = 0x0809;
const EOF = 0x000a;
const FILE_PASS = 0x002f;
const SST = 0x00fc;
const HEADER_BYTES = 4;
const LEAST_STRING_BYTES = 3;
/** Those that give sheets, cells, their formats and formulas, and what is hidden. */
const NEEDED = new Set([
  ...[BOF, EOF, SST, 0x000d, 0x0022, 0x003c, 0x0042, 0x007d, 0x0085, 0x0208],
  ...[0x001e, 0x00e0, 0x041e],
  ...[0x00bd, 0x00d6, 0x00fd, 0x0203, 0x0204, 0x0205, 0x027e],
  ...[0x0006, 0x0017, 0x0018, 0x0023, 0x01ae, 0x0207, 0x0221, 0x0406, 0x04bc],
]);
/** InterfaceEnd, which says nothing. */
const IDLE = 0x00e2;

/**
 * An xls file's stream of records, with those that are not needed made idle. SheetJS believes any
 * count, so it can spin on a damaged record, and it reads a file that is cut short as if whole.
 */
export function checkedRecords(stream: ArrayLike<number>): Uint8Array {
  const bytes = Uint8Array.from(stream);
  const view = new DataView(bytes.buffer);
  let [at, depth] = [0, 0];
  while (at + HEADER_BYTES <= bytes.length) {
    const [type, length] = [view.getUint16(at, true), view.getUint16(at + 2, true)];
    const body = at + HEADER_BYTES;
    if (depth === 0 && type !== BOF) break;
    if (body + length > bytes.length) throw damaged();
    if (type === FILE_PASS) throw hasPassword();
    if (type === SST && view.getUint32(body + 4, true) * LEAST_STRING_BYTES > bytes.length) {
      throw damaged();
    }
    if (!NEEDED.has(type)) view.setUint16(at, IDLE, true);
    depth += Number(type === BOF) - Number(type === EOF);
    at = body + length;
  }
  if (at === 0 || depth > 0) throw damaged();
  return bytes.subarray(0, at);
}
