import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtCli } from '../scripts/paths.mjs';
import { at, oneTo, times } from '../src/codec/lists.ts';
import { loadKey, loadShare } from '../src/files/load.ts';
import { createEngine } from '../src/kernel/index.ts';
import { enableRelaxedSimd } from '../src/kernel/node.ts';
import type { Engine } from '../src/math/engine.ts';
import { Rng } from '../src/math/rng.ts';
import { encryptResidues } from '../src/paillier/ciphertext.ts';
import { combinePartials, decryptPartially } from '../src/paillier/threshold.ts';
import { measureHolder, measureHubRound } from './scale-roles.ts';

const [FEW, CROWD, THOUSAND] = [8, 64, 1000];
const RANDOM_SETS = 8;

/** Chen et al. (Diogenes), for a 2048-bit modulus, on other hardware and over a real network. */
const PUBLISHED_SECONDS = { twoParties: 20.5, thousandParties: 352 };

/** A whole ceremony by the built command, in which every holder really computes. */
export async function measureCrowd(engine: Engine, parties: number, bits: number): Promise<object> {
  const threshold = Math.floor(parties / 2) + 1;
  const out = mkdtempSync(join(tmpdir(), 'keymoot-scale-'));
  const file = (name: string): File => new File([readFileSync(join(out, name))], name);
  try {
    const flags = Object.entries({ parties, threshold, bits, out }).map(([k, v]) => `--${k}=${v}`);
    const printed = execFileSync(process.execPath, [builtCli, 'simulate', '--json', ...flags], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const key = await loadKey(file('public-key.json'));
    const rng = new Rng();
    const message = rng.below(key.n);
    const ciphertexts = await encryptResidues(engine, key, [message], [rng.unit(key.n)]);
    const answering = oneTo(parties).map(async (holder) => {
      const share = await loadShare(engine, file(`share-${holder}.secret.json`));
      return decryptPartially(engine, key, share, { request: key.ceremony, ciphertexts }, rng);
    });
    const partials = await Promise.all(answering);
    const drawn = times(RANDOM_SETS, () => {
      const left = [...partials];
      return times(threshold, () => at(left.splice(Number(rng.below(BigInt(left.length))), 1), 0));
    });
    const sets = [partials.slice(0, threshold), partials.slice(-threshold), ...drawn];
    for (const set of sets) {
      const [decrypted] = await combinePartials(engine, key, set);
      if (decrypted !== message) throw new Error('A set of holders decrypted wrongly.');
    }
    return { parties, threshold, ...JSON.parse(printed), setsThatDecrypted: sets.length };
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

/** Expected figures for the search alone. Seconds are processor time on one core. */
export async function measureRoles(engine: Engine, bits: number): Promise<object> {
  const few = await measureHolder(engine, FEW, bits);
  const crowd = await measureHolder(engine, CROWD, bits);
  const { rounds, ...holder } = await measureHolder(engine, THOUSAND, bits);
  let hubSeconds = 0;
  for (const { expected, example } of rounds) {
    hubSeconds += expected * (await measureHubRound(THOUSAND, example));
  }
  return {
    uploadInSearch: {
      megabytesWith8: few.megabytesUp,
      megabytesWith64: crowd.megabytesUp,
      growth: crowd.megabytesUp / few.megabytesUp,
    },
    searchWith1000: {
      oneHolder: holder,
      coordinator: { seconds: hubSeconds, gigabytesIn: (THOUSAND * holder.megabytesUp) / 1000 },
      projection: {
        note: 'A projection, not a run: one holder plus the coordinator, with no time on the network.',
        seconds: holder.seconds + hubSeconds,
        diogenesPublishedSeconds: PUBLISHED_SECONDS,
      },
    },
  };
}

export async function benchScale({ bits }: { bits: number }): Promise<object> {
  enableRelaxedSimd();
  const engine = await createEngine();
  return {
    bits,
    ...(await measureRoles(engine, bits)),
    ceremony: await measureCrowd(engine, CROWD, bits),
  };
}
