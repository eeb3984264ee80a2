import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsFor } from '../src/ceremony/choice.ts';
import { searchShape } from '../src/ceremony/shape.ts';
import { at, oneTo, times } from '../src/codec/lists.ts';
import { loadKey, loadShare } from '../src/formats/load.ts';
import { createEngine } from '../src/kernel/index.ts';
import { enableRelaxedSimd } from '../src/kernel/node.ts';
import { MAX_MESH_PARTIES } from '../src/keys/terms.ts';
import type { Engine } from '../src/math/engine.ts';
import { Rng } from '../src/math/rng.ts';
import { encryptResidues } from '../src/paillier/ciphertext.ts';
import { combinePartials, decryptPartially } from '../src/paillier/threshold.ts';
import { candidatesOf, expectationOf } from './luck.ts';
import type { Options } from './options.ts';
import { measureHolder, measureHubRound } from './scale-roles.ts';
import { inFolder, simulateInto } from './simulate.ts';

const [FEW, CROWD, THOUSAND] = [8, 64, 1000];
const RANDOM_SETS = 8;

/** Chen et al. (Diogenes), for a 2048-bit modulus, on other hardware and over a real network. */
const PUBLISHED_SECONDS = { twoParties: 20.5, thousandParties: 352 };

/** Has the first k holders, the last k and some random k decrypt. Gives the number of sets. */
async function decryptInSets(engine: Engine, folder: string): Promise<number> {
  const file = (name: string): File => new File([readFileSync(join(folder, name))], name);
  const key = await loadKey(file('public-key.json'));
  const { parties, threshold } = key;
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
  return sets.length;
}

/** A whole ceremony by the built command, in which every holder really computes. */
function measureCrowd(engine: Engine, parties: number, bits: number): Promise<object> {
  const threshold = Math.floor(parties / 2) + 1;
  return inFolder(async (out) => {
    const settings = settingsFor({ parties, threshold, bits });
    const trial = await simulateInto(out, settings, Infinity);
    console.error(`${parties} holders: a key in ${trial.whole?.seconds.toFixed(0)} s`);
    const { meanCandidates } = searchShape(parties, bits);
    return {
      parties,
      threshold,
      candidates: candidatesOf(trial),
      ...trial.whole,
      ...(trial.marks.length > 1 && expectationOf([trial], meanCandidates)),
      setsThatDecrypted: await decryptInSets(engine, out),
    };
  });
}

/** Expected figures for the search alone. Seconds are processor time on one core. */
async function measureRoles(engine: Engine, bits: number): Promise<object> {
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

/** The roles take a set time. The ceremony must end, so its length is luck, and it comes last. */
export async function benchScale({ bits, parties }: Options): Promise<object> {
  enableRelaxedSimd();
  const engine = await createEngine();
  const roles = await measureRoles(engine, bits);
  console.error(`The roles: ${JSON.stringify(roles)}`);
  const crowd = parties > MAX_MESH_PARTIES ? parties : CROWD;
  return { bits, ...roles, ceremony: await measureCrowd(engine, crowd, bits) };
}
