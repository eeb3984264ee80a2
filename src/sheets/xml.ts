import { SaxesParser } from 'saxes';
import { isRefusal } from '../codec/error.ts';
import { type Archive, damaged } from './archive.ts';

/** A workbook's elements nest about ten deep. */
const MAX_DEPTH = 64;

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Names come without their prefixes, which differ from one program to the next. */
export interface Visitor {
  bytes?(piece: Uint8Array): void;
  open?(name: string, attributes: Attributes, parent: string | undefined): void;
  /** `text` is what stands between the tags of an element that has no children. */
  close?(name: string, text: string, parent: string | undefined): void;
}

function local(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === '1' || attribute === 'true';
}

export function walk(archive: Archive, part: string, visitor: Visitor): void {
  const decoder = new TextDecoder();
  const parser = new SaxesParser();
  const path: string[] = [];
  let text = '';
  const append = (piece: string): void => {
    text += piece;
  };
  parser.on('text', append);
  parser.on('cdata', append);
  parser.on('opentag', ({ name, attributes }) => {
    visitor.open?.(local(name), attributes, path.at(-1));
    if (path.push(local(name)) > MAX_DEPTH) throw damaged();
    text = '';
  });
  parser.on('closetag', ({ name }) => {
    path.pop();
    // A reading aid for Japanese, which is no part of a cell's text.
    if (path.includes('rPh')) return;
    visitor.close?.(local(name), text, path.at(-1));
  });
  try {
    archive.read(part, (piece) => {
      visitor.bytes?.(piece);
      parser.write(decoder.decode(piece, { stream: true }));
    });
    parser.close();
  } catch (error) {
    throw isRefusal(error) ? error : damaged();
  }
}
