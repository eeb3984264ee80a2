import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../scripts/paths.mjs';
import { settingsFor } from '../src/ceremony/choice.ts';
import { searchShape } from '../src/ceremony/shape.ts';
import type { MultiplierName, Settings } from '../src/ceremony/terms.ts';
import { at } from '../src/codec/lists.ts';
import type { CeremonyOptions } from './ceremony.ts';
import { compareTests, type TestsReport } from './primality.ts';

const CASES: readonly { multiplier: MultiplierName; parties: number }[] = [
  { multiplier: 'shamir', parties: 3 },
  { multiplier: 'replicated', parties: 3 },
  { multiplier: 'lattice', parties: 2 },
  { multiplier: 'ot', parties: 2 },
];

/** The rate of a search is steady, so a few ceremonies of each kind settle it. */
const MOST_RUNS = 5;

/** What `keymoot simulate --json` prints. */
export interface Run {
  readonly candidates: number;
  readonly searchSeconds: number;
  readonly totalSeconds: number;
  readonly bytesSentPerParty: number;
}

interface MultiplierReport {
  readonly parties: number;
  readonly candidatesPerSecond: number;
  /** All but the search. */
  readonly fixedSeconds: number;
  /** The fixed time plus a search of mean length. */
  readonly expectedSeconds: number;
  readonly timesShamir: number;
  /** All that one holder sends in a ceremony, over the candidates that it took. */
  readonly bytesPerCandidate: number;
  readonly expectedMegabytesSentPerParty: number;
}

interface ProtocolsReport {
  readonly bits: number;
  readonly runs: number;
  readonly multipliers: Readonly<Record<string, MultiplierReport>>;
  readonly tests: TestsReport;
}

/** One ceremony by the built command, with a thread for each holder. */
export function oneRun({ parties, threshold, bits, multiplier }: Settings): Run {
  const out = mkdtempSync(join(tmpdir(), 'keymoot-bench-'));
  const flags = Object.entries({ parties, threshold, bits, multiplier, out }).map(
    ([name, value]) => `--${name}=${value}`,
  );
  const command = [join(root, 'dist', 'node', 'keymoot.js'), 'simulate', '--json', ...flags];
  try {
    return JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8', stdio: 'pipe' }));
  } finally {
    rmSync(out, { recursive: true });
  }
}

function total<T>(items: readonly T[], figure: (item: T) => number): number {
  return items.reduce((sum, item) => sum + figure(item), 0);
}

function summarise(
  runs: readonly Run[],
  parties: number,
  bits: number,
): Omit<MultiplierReport, 'timesShamir'> {
  const { meanCandidates } = searchShape(parties, bits);
  const candidates = total(runs, (run) => run.candidates);
  const searchSeconds = total(runs, (run) => run.searchSeconds);
  const fixedSeconds = (total(runs, (run) => run.totalSeconds) - searchSeconds) / runs.length;
  const bytesPerCandidate = total(runs, (run) => run.bytesSentPerParty) / candidates;
  return {
    parties,
    candidatesPerSecond: candidates / searchSeconds,
    fixedSeconds,
    expectedSeconds: fixedSeconds + (meanCandidates * searchSeconds) / candidates,
    bytesPerCandidate,
    expectedMegabytesSentPerParty: (bytesPerCandidate * meanCandidates) / 1e6,
  };
}

/** Each multiplier against three holders with Shamir, taking turns, and then the two tests. */
export async function benchProtocols(options: CeremonyOptions): Promise<ProtocolsReport> {
  const { bits } = options;
  const runs = Math.min(options.runs, MOST_RUNS);
  const cases = CASES.map((chosen) => ({ ...chosen, made: [] as Run[] }));
  for (let run = 0; run < runs; run++) {
    for (const { multiplier, parties, made } of cases) {
      made.push(oneRun(settingsFor({ multiplier, parties, bits })));
    }
  }
  const summaries = cases.map(({ made, parties }) => summarise(made, parties, bits));
  const multipliers = summaries.map((summary, i) => [
    at(cases, i).multiplier,
    { ...summary, timesShamir: summary.expectedSeconds / at(summaries, 0).expectedSeconds },
  ]);
  return {
    bits,
    runs,
    multipliers: Object.fromEntries(multipliers),
    tests: await compareTests(bits),
  };
}
