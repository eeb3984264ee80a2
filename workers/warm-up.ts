import { challengesFor } from '../src/ceremony/certificate.ts';
import { randomBytes } from '../src/codec/bytes.ts';
import { HASH_BYTES } from '../src/codec/hash.ts';
import { times } from '../src/codec/lists.ts';
import { packResidues, unpackResidues } from '../src/codec/residues.ts';
import { EXCHANGE_KEY_BYTES, ExchangeKey } from '../src/identity/sealing.ts';
import type { Engine } from '../src/math/engine.ts';
import { twoTo } from '../src/math/integers.ts';
import { Rng } from '../src/math/rng.ts';

const EXPONENT_BITS = 512;
/** Enough that every thread of a pool gets some. */
const DIVIDENDS = 256;
const RESIDUES = 4096;

/** Spends idle time in the lobby on getting the hot code compiled. Nothing that it makes is kept. */
export async function warmUp(engine: Engine, bits: number): Promise<void> {
  const modulus = twoTo(bits) - 1n;
  const exponent = twoTo(EXPONENT_BITS) - 1n;
  await engine.trialDivide(times(DIVIDENDS, () => 1n));
  await engine.pow(
    times(16, (i) => ({ base: BigInt(2 + (i >> 3)), exponent, modulus, squared: i >= 12 })),
  );
  const vectors = [{ modulus: exponent, values: new Rng().manyBelow(exponent, RESIDUES) }];
  unpackResidues(packResidues(vectors), vectors);
  challengesFor(new Uint8Array(HASH_BYTES), twoTo(521) - 1n);
  const key = new ExchangeKey(randomBytes(EXCHANGE_KEY_BYTES));
  key.sharedWith(key.publicKey);
}
