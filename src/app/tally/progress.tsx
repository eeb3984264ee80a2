import { proxy } from 'comlink';
import { type ReactNode, useMemo, useState } from 'react';
import { Busy } from '../parts/notice.tsx';
import './tally.css';

export type ReportProgress = (done: number, total: number) => void;

/** How far some work has come, as a fraction, and the function by which a worker says so. */
export function useProgress(): [number | undefined, ReportProgress] {
  const [fraction, setFraction] = useState<number>();
  const report = useMemo(
    () =>
      proxy<ReportProgress>((done, total) => setFraction(done < total ? done / total : undefined)),
    [],
  );
  return [fraction, report];
}

interface WorkingProps {
  fraction: number | undefined;
  children: string;
}

export function ProgressBar({ fraction, children }: WorkingProps): ReactNode {
  return (
    <div className="working">
      <Busy>{children}</Busy>
      {/* A bar with no value is animated, and drawing it takes time from the work. */}
      {fraction !== undefined && <progress aria-label={children} value={fraction} />}
    </div>
  );
}
