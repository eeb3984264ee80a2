import { parseArgs } from 'node:util';
import { benchAudit } from './audit.ts';
import { benchCeremony } from './ceremony.ts';
import { benchCustody } from './custody.ts';
import { benchKernel } from './kernel.ts';
import { benchPaillier } from './paillier.ts';
import { benchProtocols } from './protocols.ts';
import { benchScale } from './scale.ts';
import { benchTally } from './tally.ts';
import { benchAgainstTno } from './tno.ts';

const DEFAULTS = { runs: 20, parties: 3, bits: 2048, delay: 0, firms: 30 };

type Options = typeof DEFAULTS;

interface Benchmark {
  measure(options: Options): Promise<object>;
  readonly needsPython?: boolean;
}

export const BENCHMARKS: Readonly<Record<string, Benchmark>> = {
  kernel: { measure: benchKernel },
  ceremony: { measure: benchCeremony },
  protocols: { measure: benchProtocols },
  paillier: { measure: benchPaillier, needsPython: true },
  tally: { measure: benchTally },
  audit: { measure: benchAudit },
  custody: { measure: benchCustody },
  scale: { measure: benchScale },
  tno: { measure: benchAgainstTno, needsPython: true },
};

/** `tno` includes `ceremony`, so that its ratio comes from one run. */
const BY_DEFAULT = ['kernel', 'tno'];

export function readArguments(): { names: string[]; json: boolean; options: Options } {
  const flags = Object.entries(DEFAULTS);
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        json: { type: 'boolean' },
        ...Object.fromEntries(flags.map(([flag]) => [flag, { type: 'string' } as const])),
      },
    });
    const given = values as Record<string, unknown>;
    const numbers = flags.map(([flag, usual]) => [flag, Number(given[flag] ?? usual)] as const);
    const known = positionals.every((name) => Object.hasOwn(BENCHMARKS, name));
    const inRange = numbers.every(
      ([flag, value]) => Number.isInteger(value) && value >= (flag === 'delay' ? 0 : 1),
    );
    if (known && inRange) {
      return {
        names: positionals.length > 0 ? positionals : BY_DEFAULT,
        json: values.json === true,
        options: Object.fromEntries(numbers) as Options,
      };
    }
  } catch {
    // An unknown flag gets the same answer as a bad value.
  }
  const names = Object.keys(BENCHMARKS).join('|');
  const usage = flags.map(([flag, usual]) => `[--${flag} ${usual}]`).join(' ');
  console.error(`Usage: npm run bench -- [${names}] [--json] ${usage}`);
  process.exit(2);
}
