import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../scripts/paths.mjs';
import { benchCeremony, type CeremonyOptions, type CeremonyReport } from './ceremony.ts';
import { python } from './python.ts';

/** Its trial-division bound and batch size. */
const PRIME_THRESHOLD = 20_000;
const BATCH = 1000;
/** Its rate is steady long before this, and its expected time follows from the rate. */
const CAP_SECONDS = 90;

interface TnoReport {
  readonly tno: { readonly candidatesPerSecond: number; readonly expectedSeconds: number };
  readonly keymoot: CeremonyReport;
  readonly timesFaster: number;
}

/** Three Chromium tabs against three processes of TNO's distributed key generation, tuned. */
export async function benchAgainstTno({ runs, bits }: CeremonyOptions): Promise<TnoReport> {
  const keymoot = await benchCeremony({ runs, bits, parties: 3 });
  const driver = join(root, 'bench', 'python', 'tno_keygen.py');
  const args = [bits, PRIME_THRESHOLD, BATCH, '--cap', CAP_SECONDS, '--tuned'].map(String);
  const printed = execFileSync(python, [driver, ...args], { encoding: 'utf8' });
  const report = JSON.parse(printed) as { candidates_per_s: number; expected_wall_s: number };
  const tno = {
    candidatesPerSecond: report.candidates_per_s,
    expectedSeconds: report.expected_wall_s,
  };
  return { tno, keymoot, timesFaster: tno.expectedSeconds / keymoot.expectedSeconds };
}
