import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { inTallyService } from '../../platform/browser/page.ts';
import type { OutputCell } from '../../sheets/table.ts';
import { DownloadButton } from '../parts/download-button.tsx';

type Rows = readonly (readonly OutputCell[])[];

/** Narrow spaces part the thousands, since a comma or a point would be misread somewhere. */
export function spaced(decimal: string): string {
  return decimal
    .replace(/\d+/, (whole) =>
      whole.length > 4 ? whole.replace(/\B(?=(\d{3})+$)/g, '\u202f') : whole,
    )
    .replace(/^-/, '−');
}

/** The first row is the header. A table that is too wide is stacked, so that no figure is cut off. */
export function Table({ caption, rows }: { caption: string; rows: Rows }): ReactNode {
  const [header = [], ...body] = rows;
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const arrange = (): void => {
      const element = frame.current;
      element?.classList.remove('stacked');
      element?.classList.toggle('stacked', element.scrollWidth > element.clientWidth);
    };
    arrange();
    addEventListener('resize', arrange);
    return () => removeEventListener('resize', arrange);
  });
  const classOf = (column: number): string | undefined =>
    body.some((row) => typeof row[column] === 'object') ? 'figure' : undefined;
  const cells = (row: Rows[number], Tag: 'th' | 'td'): ReactNode =>
    [...row.entries()].map(([column, cell]) => (
      <Tag key={column} className={classOf(column)} data-heading={header[column]}>
        {typeof cell === 'string' ? cell : spaced(cell.decimal)}
      </Tag>
    ));
  return (
    <div className="table" ref={frame}>
      <table>
        <caption>{caption}</caption>
        <thead>
          <tr>{cells(header, 'th')}</tr>
        </thead>
        <tbody>
          {[...body.entries()].map(([place, row]) => (
            <tr key={place}>{cells(row, 'td')}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface TableDownloadsProps {
  /** What the table is, as in "Template (CSV)". */
  noun: string;
  title: string;
  rows(): Rows | Promise<Rows>;
}

export function TableDownloads({ noun, title, rows }: TableDownloadsProps): ReactNode {
  return (['xlsx', 'csv'] as const).map((format) => (
    <DownloadButton
      key={format}
      kind="small"
      file={async () => {
        const table = await rows();
        return inTallyService((tallies) => tallies.tableFile(table, `${title} ${noun}`, format));
      }}
    >
      {noun} ({format === 'csv' ? 'CSV' : 'Excel'})
    </DownloadButton>
  ));
}
