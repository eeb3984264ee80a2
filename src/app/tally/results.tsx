import type { ReactNode } from 'react';
import { listed } from '../../codec/text.ts';
import { resultRows } from '../../sheets/result-rows.ts';
import type { Definition } from '../../tally/definition.ts';
import { entryCount } from '../../tally/list.ts';
import type { PollResult, Result, SumResult } from '../../tally/result.ts';
import { Notice } from '../parts/notice.tsx';
import { spaced, Table, TableDownloads } from './table.tsx';

interface Bar {
  readonly name: string;
  readonly total: string;
}

interface ResultsProps {
  definition: Definition;
  result: Result;
}

export function Results({ definition: { title, minimum }, result }: ResultsProps): ReactNode {
  const rows = resultRows(result, minimum);
  return (
    <>
      {result.kind === 'poll' ? (
        <PollChart result={result} />
      ) : (
        <SumChart result={result} minimum={minimum} />
      )}
      <Table caption="All figures" rows={rows} />
      <div className="actions">
        <TableDownloads noun="Results" title={title} rows={() => rows} />
      </div>
    </>
  );
}

function PollChart({ result: { totals, count, abstentions } }: { result: PollResult }): ReactNode {
  const bars = totals.toSorted((a, b) => Number(b.total) - Number(a.total));
  return <Chart caption={`${count} took part, of whom ${abstentions} abstained`} bars={bars} />;
}

function SumChart({
  result: { groups, count },
  minimum,
}: {
  result: SumResult;
  minimum: number;
}): ReactNode {
  const shown = groups.flatMap(({ name, totals }) => (totals ? [{ name, totals }] : []));
  const withheld = groups.flatMap(({ name = '', totals }) => (totals ? [] : [name]));
  const [first] = shown;
  return (
    <>
      <p>From {entryCount(count)}.</p>
      {first?.name === undefined
        ? first && <Chart caption="Totals" bars={first.totals} />
        : first.totals.map((column, i) => (
            <Chart
              key={column.name}
              caption={`${column.name}, by group`}
              bars={shown.map(({ name = '', totals }) => ({
                name,
                total: totals[i]?.total ?? '0',
              }))}
            />
          ))}
      {withheld.length > 0 && (
        <Notice tone="info">
          Withheld for having fewer than {minimum} entries: {listed(withheld)}.
        </Notice>
      )}
    </>
  );
}

function Chart({ caption, bars }: { caption: string; bars: readonly Bar[] }): ReactNode {
  // Floats only place the bars. The figures beside them are exact.
  const sizes = bars.map(({ total }) => Number(total));
  const low = Math.min(0, ...sizes);
  const span = Math.max(0, ...sizes) - low || 1;
  const percent = (length: number): string => `${(100 * length) / span}%`;
  return (
    <figure className="chart">
      <figcaption>{caption}</figcaption>
      <ul>
        {bars.map(({ name, total }) => (
          <li key={name}>
            <bdi>{name}</bdi>
            <strong>{spaced(total)}</strong>
            <svg aria-hidden="true">
              <rect
                className={Number(total) < 0 ? 'negative' : undefined}
                x={percent(Math.min(0, Number(total)) - low)}
                width={percent(Math.abs(Number(total)))}
                height="100%"
              />
            </svg>
          </li>
        ))}
      </ul>
    </figure>
  );
}
