import { KeymootError } from '../codec/error.ts';
import { type Archive, damaged } from './archive.ts';
import {
  type Cell,
  isWithin,
  MAX_CELLS,
  MAX_SHEETS,
  type Sheet,
  type Span,
  tooManyCells,
  tooManySheets,
} from './grid.ts';
import { type Look, lookOf } from './stored.ts';
import { readWorksheet, type Shared, stringCell } from './worksheet.ts';
import { type Attributes, isTrue, walk } from './xml.ts';

/** Excel allows about 65,000. */
const MAX_STYLES = 200_000;
/** The built-in number formats of ECMA-376 part 1, section 18.8.30. Those from 59 are Thai. */
const BUILT_IN_FORMATS: readonly (readonly [Look, ...Span[]])[] = [
  [{ kind: 'percent' }, [9, 10], [67, 68]],
  [{ kind: 'date' }, [14, 22], [27, 36], [45, 47], [50, 58], [71, 81]],
  [{ kind: 'plain', currency: '$' }, [5, 8], [42, 42], [44, 44]],
];

interface Relation {
  readonly id: string | undefined;
  readonly type: string | undefined;
  readonly part: string;
}

function relationsOf(archive: Archive, part: string): Relation[] {
  const folder = part.slice(0, part.lastIndexOf('/') + 1);
  const list = `${folder}_rels/${part.slice(folder.length)}.rels`;
  const relations: Relation[] = [];
  if (!archive.has(list)) return relations;
  walk(archive, list, {
    open(name, { Id, Type, Target = '', TargetMode }) {
      if (name !== 'Relationship' || TargetMode === 'External') return;
      const { pathname } = new URL(Target, `file:///${folder}`);
      const path = archive.has(pathname) ? pathname : decodeURIComponent(pathname);
      const count = relations.push({ id: Id, type: Type?.split('/').at(-1), part: path.slice(1) });
      if (count > 10 * MAX_SHEETS) throw damaged();
    },
  });
  return relations;
}

function builtInLook(id: number): Look {
  return BUILT_IN_FORMATS.find(([, ...spans]) => isWithin(spans, id))?.[0] ?? { kind: 'plain' };
}

function readLooks(archive: Archive, part: string): Look[] {
  const custom = new Map<number, Look>();
  const looks: Look[] = [];
  walk(archive, part, {
    open(name, { numFmtId, formatCode = '' }, parent) {
      const id = Number(numFmtId);
      if (name === 'numFmt' && parent === 'numFmts') custom.set(id, lookOf(formatCode));
      if (name === 'xf' && parent === 'cellXfs') looks.push(custom.get(id) ?? builtInLook(id));
      if (looks.length + custom.size > MAX_STYLES) throw damaged();
    },
  });
  return looks;
}

/** Each becomes a cell once, however many rows cite it. */
function readStrings(archive: Archive, part: string): (Cell | undefined)[] {
  const strings: (Cell | undefined)[] = [];
  let runs = '';
  walk(archive, part, {
    close(name, text) {
      if (name === 't') runs += text;
      if (name !== 'si') return;
      if (strings.push(stringCell(runs)) > MAX_CELLS) throw tooManyCells();
      runs = '';
    },
  });
  return strings;
}

function notWorkbook(): KeymootError {
  return new KeymootError('This is not an xlsx or ods workbook. Save the table as xlsx or CSV.');
}

/** Reads every worksheet of an xlsx file. */
export function readWorkbook(archive: Archive): Sheet[] {
  const main = relationsOf(archive, '').find(({ type }) => type === 'officeDocument')?.part;
  if (main === undefined || main.endsWith('.bin')) throw notWorkbook();
  const relations = relationsOf(archive, main);
  const listed: { name: string; hidden: boolean; part: string }[] = [];
  let calculation: Attributes = {};
  walk(archive, main, {
    open(element, attributes, parent) {
      if (parent === undefined && element !== 'workbook') throw notWorkbook();
      if (element === 'calcPr') calculation = attributes;
      if (element !== 'sheet') return;
      const { name = '', state = '' } = attributes;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
      const relation = relations.find((candidate) => candidate.id === id);
      if (relation?.type !== 'worksheet') return;
      if (listed.push({ name, hidden: /hidden/i.test(state), part: relation.part }) > MAX_SHEETS) {
        throw tooManySheets();
      }
    },
  });
  const partOf = (kind: string): string | undefined =>
    relations.find(({ type, part }) => type === kind && archive.has(part))?.part;
  const [strings, styles] = [partOf('sharedStrings'), partOf('styles')];
  const shared: Shared = {
    strings: strings ? readStrings(archive, strings) : [],
    looks: styles ? readLooks(archive, styles) : [],
    uncalculated: isTrue(calculation.fullCalcOnLoad),
    manual: calculation.calcMode === 'manual',
    cellsRead: 0,
  };
  return listed.map(({ part, ...sheet }) => ({
    ...sheet,
    ...readWorksheet(archive, part, shared),
  }));
}
