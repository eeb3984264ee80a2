import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsFor } from '../src/ceremony/choice.ts';
import { at, oneTo, times } from '../src/codec/lists.ts';
import { loadKey, loadShare } from '../src/formats/load.ts';
import { createEngine } from '../src/kernel/index.ts';
import { enableRelaxedSimd } from '../src/kernel/node.ts';
import { searchShape } from '../src/keys/search-shape.ts';
import { MAX_MESH_PARTIES } from '../src/keys/terms.ts';
import type { Engine } from '../src/math/engine.ts';
import { Rng } from '../src/math/rng.ts';
import { encryptResidues } from '../src/paillier/ciphertext.ts';
import { combinePartials, decryptPartially } from '../src/paillier/threshold.ts';
import { candidatesOf, expectationOf } from './luck.ts';
import type { Options } from './options.ts';
import { inFolder, simulateInto } from './simulate.ts';

const CROWD = 64;
const RANDOM_SETS = 8;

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

/** The ceremony must end, so its length is luck. */
export async function benchScale({ bits, parties }: Options): Promise<object> {
  enableRelaxedSimd();
  const crowd = parties > MAX_MESH_PARTIES ? parties : CROWD;
  return { bits, ...(await measureCrowd(await createEngine(), crowd, bits)) };
}
