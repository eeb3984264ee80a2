import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

export const MAX_MEGABYTES = 768;
/** For one input. A whole ceremony has only the limit on silence. */
export const MAX_CPU_SECONDS = 5;
const MAX_SILENCE_MS = 180_000;

export interface Plan {
  readonly seed: string;
  /** A fortieth of the cases, and no ceremonies. */
  readonly isQuick?: boolean;
  /** A pattern for the targets' names. */
  readonly only?: string;
  /** Runs this case alone. */
  readonly case?: number;
  /** Targets that an earlier process has dealt with. */
  readonly done?: readonly string[];
}

export type Report =
  | { readonly kindsWithoutSample: readonly string[] }
  | { readonly target: string; readonly index: number }
  | { readonly accepted: boolean; readonly seconds: number }
  | { readonly finished: string }
  | { readonly fault: string };

export interface Score {
  accepted: number;
  refused: number;
  /** In seconds of CPU, as is the total. */
  slowest: number;
  total: number;
}

export interface Results {
  readonly scores: Map<string, Score>;
  /** Each says how to run its case again. */
  readonly findings: string[];
  kindsWithoutSample: readonly string[];
}

const noScore = (): Score => ({ accepted: 0, refused: 0, slowest: 0, total: 0 });

type Log = (line: string) => void;

/** Gives false if the process died in a target, which then counts as done. */
async function runProcess(plan: Plan, results: Results, log: Log): Promise<boolean> {
  const flags = ['--import=tsx', `--max-old-space-size=${MAX_MEGABYTES}`];
  const script = join(import.meta.dirname, 'cases.ts');
  const child = spawn(process.execPath, [...flags, script, JSON.stringify(plan)], {
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  const ended = once(child, 'close');
  const watchdog = setTimeout(() => child.kill('SIGKILL'), MAX_SILENCE_MS);
  let score: Score = noScore();
  let replay: string | undefined;
  const found = (fault: string): void => {
    results.findings.push(`${replay}\n${fault}`);
    log(`\n${replay}\n${fault}\n`);
  };

  for await (const line of createInterface(child.stdio[3] as Readable)) {
    watchdog.refresh();
    const report: Report = JSON.parse(line);
    if ('target' in report) {
      score = results.scores.get(report.target) ?? noScore();
      results.scores.set(report.target, score);
      replay = `FUZZ_SEED=${plan.seed} FUZZ_ONLY='^${report.target}$' FUZZ_CASE=${report.index}`;
    } else if ('accepted' in report) {
      score[report.accepted ? 'accepted' : 'refused']++;
      score.slowest = Math.max(score.slowest, report.seconds);
      score.total += report.seconds;
    } else if ('finished' in report) {
      const { refused, accepted, slowest, total } = score;
      const took = `${total.toFixed(1)} s, slowest ${slowest.toFixed(2)} s`;
      log(`${report.finished}: ${refused} refused, ${accepted} accepted, ${took}`);
    } else if ('fault' in report) {
      found(report.fault);
    } else {
      results.kindsWithoutSample = report.kindsWithoutSample;
    }
  }
  const [status, signal] = await ended;
  clearTimeout(watchdog);
  if (status === 0) return true;
  if (!replay) throw new Error('The fuzzer did not start.');
  found(`It hung, crashed or ran out of memory (${signal ?? status}).`);
  return false;
}

export async function fuzz(plan: Plan, log: Log = () => {}): Promise<Results> {
  const results: Results = { scores: new Map(), findings: [], kindsWithoutSample: [] };
  while (!(await runProcess({ ...plan, done: [...results.scores.keys()] }, results, log)));
  return results;
}
