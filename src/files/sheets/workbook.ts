import { KeymootError } from '../../codec/error.ts';
import { Archive, damaged } from './archive.ts';
import { type Grid, MAX_CELLS, tooManyCells } from './grid.ts';
import { type Look, readWorksheet, type Shared } from './worksheet.ts';
import { isTrue, walk } from './xml.ts';

export interface Sheet extends Grid {
  readonly name: string;
  readonly hidden: boolean;
}

const MAX_SHEETS = 1000;
/** The built-in number formats of ECMA-376 part 1, section 18.8.30. */
const PERCENT_FORMATS = [9, 10];
const DATE_FORMATS = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
] as const;

interface Relation {
  readonly id: string | undefined;
  readonly type: string | undefined;
  readonly part: string;
}

function relationsOf(archive: Archive, part: string): Relation[] {
  const folder = part.slice(0, part.lastIndexOf('/') + 1);
  const relations: Relation[] = [];
  walk(archive, `${folder}_rels/${part.slice(folder.length)}.rels`, {
    open(name, { Id, Type, Target = '' }) {
      if (name !== 'Relationship') return;
      const path = Target.startsWith('/') ? Target.slice(1) : folder + Target;
      const count = relations.push({ id: Id, type: Type?.split('/').at(-1), part: path });
      if (count > 10 * MAX_SHEETS) throw damaged();
    },
  });
  return relations;
}

function lookOf(id: number, code: string | undefined): Look {
  if (code === undefined) {
    if (PERCENT_FORMATS.includes(id)) return 'percent';
    return DATE_FORMATS.some(([from, to]) => id >= from && id <= to) ? 'date' : 'plain';
  }
  // Quoted text, escaped characters, colours and currencies say nothing about the value.
  const bare = code.slice(0, 255).replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi, '');
  if (/[dmyhs]/i.test(bare)) return 'date';
  return bare.includes('%') ? 'percent' : 'plain';
}

function readLooks(archive: Archive, part: string): Look[] {
  const codes = new Map<number, string | undefined>();
  const looks: Look[] = [];
  walk(archive, part, {
    open(name, { numFmtId, formatCode }, parent) {
      const id = Number(numFmtId);
      if (name === 'numFmt' && parent === 'numFmts') codes.set(id, formatCode);
      if (name === 'xf' && parent === 'cellXfs') looks.push(lookOf(id, codes.get(id)));
      if (looks.length + codes.size > MAX_CELLS) throw damaged();
    },
  });
  return looks;
}

function readStrings(archive: Archive, part: string): string[] {
  const strings: string[] = [];
  let runs = '';
  walk(archive, part, {
    close(name, text, parent) {
      if (name === 't' && parent !== 'rPh') runs += text;
      if (name !== 'si') return;
      if (strings.push(runs) > MAX_CELLS) throw tooManyCells();
      runs = '';
    },
  });
  return strings;
}

/** Reads every worksheet of an xlsx file. */
export function readWorkbook(bytes: Uint8Array): Sheet[] {
  const archive = new Archive(bytes);
  const roots = archive.has('_rels/.rels') ? relationsOf(archive, '') : [];
  const main = roots.find(({ type }) => type === 'officeDocument')?.part;
  if (!main?.endsWith('workbook.xml')) {
    throw new KeymootError('This is not an xlsx workbook. Save the table as xlsx or CSV.');
  }
  const relations = relationsOf(archive, main);
  const listed: { name: string; hidden: boolean; part: string }[] = [];
  let uncalculated = false;
  walk(archive, main, {
    open(element, attributes) {
      if (element === 'calcPr') uncalculated = isTrue(attributes.fullCalcOnLoad);
      if (element !== 'sheet') return;
      const { name = '', state = 'visible' } = attributes;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
      const relation = relations.find((candidate) => candidate.id === id);
      if (relation?.type !== 'worksheet') return;
      if (listed.push({ name, hidden: state !== 'visible', part: relation.part }) > MAX_SHEETS) {
        throw new KeymootError(`The workbook has more than ${MAX_SHEETS} sheets.`);
      }
    },
  });
  const partOf = (kind: string): string | undefined =>
    relations.find(({ type, part }) => type === kind && archive.has(part))?.part;
  const [strings, styles] = [partOf('sharedStrings'), partOf('styles')];
  const shared: Shared = {
    strings: strings ? readStrings(archive, strings) : [],
    looks: styles ? readLooks(archive, styles) : [],
    uncalculated,
    cellsRead: 0,
  };
  return listed.map(({ part, ...sheet }) => ({
    ...sheet,
    lines: readWorksheet(archive, part, shared),
  }));
}
