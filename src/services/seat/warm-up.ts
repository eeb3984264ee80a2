// Spends idle time in the lobby on getting the hot code compiled. Nothing that it makes is kept.

import { openCeremony } from '../../ceremony/opening.ts';
import { commitToPads } from '../../ceremony/pads.ts';
import { Search } from '../../ceremony/search.ts';
import { randomBytes } from '../../codec/bytes.ts';
import { HASH_BYTES } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { Identity } from '../../identity/signing.ts';
import { challengesFor } from '../../keys/certificate.ts';
import { searchShape } from '../../keys/search-shape.ts';
import { DEFAULT_SETTINGS, type Settings, type Terms } from '../../keys/terms.ts';
import type { Engine } from '../../math/engine.ts';
import { twoTo } from '../../math/integers.ts';
import { SEED_BYTES } from '../../math/rng.ts';
import type { SignedChannel } from '../../mpc/signed-channel.ts';
import { localChannels } from './local-channels.ts';

const EXPONENT_BITS = 512;
const BATCHES = 2;

/** Once `signal` is aborted, it ends within a round and leaves the thread to the ceremony. */
export async function warmUp(
  engine: Engine,
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  const modulus = twoTo(settings.bits) - 1n;
  const exponent = twoTo(EXPONENT_BITS) - 1n;
  await engine.pow(
    times(16, (i) => ({ base: BigInt(2 + (i >> 3)), exponent, modulus, squared: i >= 12 })),
  );
  if (signal.aborted || settings.change) return;
  challengesFor(new Uint8Array(HASH_BYTES), twoTo(521) - 1n);
  await searchAlone(engine, settings, signal);
}

/** Three parties on this thread, with keys and seeds of their own, test a few batches of moduli. */
async function searchAlone(
  engine: Engine,
  { multiplier }: Settings,
  signal: AbortSignal,
): Promise<void> {
  const signers = times(DEFAULT_SETTINGS.parties, () => new Identity());
  const roster = signers.map(({ publicKey }) => ({ name: 'Warm-up', signingKey: publicKey }));
  const terms: Terms = {
    ...DEFAULT_SETTINGS,
    // A longer key or a heavy multiplier would cost more here than it gained.
    ...(multiplier === 'replicated' && { multiplier }),
    roster,
    rehearsal: true,
  };
  const channels = localChannels(terms, signers);
  const close = (): void => {
    for (const channel of channels) channel.close();
  };
  const play = async (channel: SignedChannel): Promise<void> => {
    const party = await openCeremony(channel, terms, engine, randomBytes(SEED_BYTES));
    let batches = 0;
    const search = new Search(party, searchShape(terms.parties, terms.bits), ({ opened }) => {
      if (opened && ++batches === BATCHES) close();
    });
    await search.findWinner(await commitToPads(party));
  };
  signal.addEventListener('abort', close, { once: true });
  // Closing is what ends a search, so its failure says nothing.
  await Promise.allSettled(channels.map(play));
}
