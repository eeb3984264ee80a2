import { parseArgs } from 'node:util';
import { benchCeremony, type CeremonyOptions } from './ceremony.ts';
import { benchKernel } from './kernel.ts';
import { benchPaillier } from './paillier.ts';
import { benchProtocols } from './protocols.ts';
import { benchAgainstTno } from './tno.ts';

interface Benchmark {
  measure(options: CeremonyOptions): Promise<object>;
  readonly needsPython?: boolean;
}

export const BENCHMARKS: Readonly<Record<string, Benchmark>> = {
  kernel: { measure: benchKernel },
  ceremony: { measure: benchCeremony },
  protocols: { measure: benchProtocols },
  paillier: { measure: benchPaillier, needsPython: true },
  tno: { measure: benchAgainstTno, needsPython: true },
};

/** `tno` includes `ceremony`, so that its ratio comes from one run. */
const BY_DEFAULT = ['kernel', 'tno'];

export function readArguments(): { names: string[]; json: boolean; options: CeremonyOptions } {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        json: { type: 'boolean', default: false },
        runs: { type: 'string', default: '20' },
        parties: { type: 'string', default: '3' },
        bits: { type: 'string', default: '2048' },
      },
    });
    const options = {
      runs: Number(values.runs),
      parties: Number(values.parties),
      bits: Number(values.bits),
    };
    const known = positionals.every((name) => Object.hasOwn(BENCHMARKS, name));
    if (known && Object.values(options).every((value) => Number.isInteger(value) && value > 0)) {
      return {
        names: positionals.length > 0 ? positionals : BY_DEFAULT,
        json: values.json,
        options,
      };
    }
  } catch {
    // An unknown flag gets the same answer as a bad value.
  }
  const names = Object.keys(BENCHMARKS).join('|');
  console.error(
    `Usage: npm run bench -- [${names}] [--json] [--runs 20] [--parties 3] [--bits 2048]`,
  );
  process.exit(2);
}
