// The extension of Ishai, Kilian, Nissim and Petrank: 128 base transfers become any number of
// transfers of random 128-bit pads, for 16 bytes each.
import { hash } from '../../codec/hash.ts';
import { at, oneTo, times } from '../../codec/lists.ts';
import type { Rng } from '../../math/rng.ts';
import { type Channel, collect, ofLength } from '../channel.ts';
import { BLOCK_WORDS, hashBlocks, type StreamKey, streamKey, xorStream } from './aes.ts';
import { BASE_OTS, BaseSender, chooseSeeds } from './base.ts';
import { transpose } from './transpose.ts';

/** The side that learns one pad of each pair, without showing which. */
export class OtReceiver {
  readonly #label: Uint8Array;
  readonly #keys: readonly (readonly StreamKey[])[];
  #batches = 0;

  constructor(label: Uint8Array, keys: readonly (readonly StreamKey[])[]) {
    this.#label = label;
    this.#keys = keys;
  }

  /** For one transfer per bit of `choices`: the chosen pads, and the request for the sender. */
  async choose(
    choices: Uint32Array<ArrayBuffer>,
  ): Promise<{ request: Uint8Array; pads: Uint32Array }> {
    const batch = this.#batches++;
    const zeros = new Uint32Array(choices.length);
    const request = new Uint32Array(BASE_OTS * choices.length);
    const drawing = this.#keys.map(async (pair, c) => {
      const [t, masked] = await Promise.all([
        xorStream(at(pair, 0), batch, zeros),
        xorStream(at(pair, 1), batch, choices),
      ]);
      // u = G(k₀) ⊕ G(k₁) ⊕ choices. The sender lacks one of the two keys.
      for (let w = 0; w < t.length; w++) {
        request[c * t.length + w] = (t[w] as number) ^ (masked[w] as number);
      }
      return t;
    });
    const rows = transpose(await Promise.all(drawing));
    const pads = await hashBlocks(hashKey(this.#label, batch), rows);
    return { request: new Uint8Array(request.buffer), pads };
  }
}

/** The side that learns both pads of each pair. */
export class OtSender {
  readonly #label: Uint8Array;
  /** s: the choices that this side made in the base transfers. */
  readonly #secret: Uint32Array;
  readonly #keys: readonly StreamKey[];
  #batches = 0;

  constructor(label: Uint8Array, secret: Uint32Array, keys: readonly StreamKey[]) {
    this.#label = label;
    this.#secret = secret;
    this.#keys = keys;
  }

  /** The pads for choice 0 and for choice 1: H(qⱼ) and H(qⱼ ⊕ s), where qⱼ = tⱼ ⊕ choiceⱼ·s. */
  async answer(request: Uint8Array): Promise<[Uint32Array, Uint32Array]> {
    const batch = this.#batches++;
    const secret = this.#secret;
    const width = request.length / BASE_OTS;
    const drawing = this.#keys.map((key, c) => {
      const u = new Uint32Array(width / 4);
      const column = request.subarray(c * width, (c + 1) * width);
      if (bitAt(secret, c)) new Uint8Array(u.buffer).set(column);
      return xorStream(key, batch, u);
    });
    const rows = transpose(await Promise.all(drawing));
    const key = hashKey(this.#label, batch);
    const forZero = await hashBlocks(key, rows);
    for (let i = 0; i < rows.length; i++) {
      rows[i] = (rows[i] as number) ^ (secret[i % BLOCK_WORDS] as number);
    }
    return [forZero, await hashBlocks(key, rows)];
  }
}

export function bitAt(words: Uint32Array, index: number): number {
  return ((words[index >>> 5] as number) >>> (index & 31)) & 1;
}

/** A new key for each batch, since the hash's security falls with the number of blocks under one. */
function hashKey(label: Uint8Array, batch: number): Uint8Array {
  return hash('ot hash key', label, batch);
}

/** Transfers in both directions with one other party. */
export interface OtLink {
  readonly party: number;
  readonly receiver: OtReceiver;
  readonly sender: OtSender;
}

/** A private round in which each party speaks to the others but not to itself, in their order. */
export async function swap<T>(
  channel: Channel,
  tag: string,
  bodies: readonly Uint8Array[],
  read: (body: Uint8Array, other: number) => T,
): Promise<T[]> {
  const { self } = channel;
  const placeOf = (party: number): number => (party < self ? party - 1 : party - 2);
  await channel.send(tag, (to) => (to === self ? new Uint8Array(0) : at(bodies, placeOf(to))));
  const received = await collect(channel, tag, 'private', (body, from) =>
    from === self ? [] : [read(ofLength(at(bodies, 0).length)(body), placeOf(from))],
  );
  return received.flat();
}

/** Runs the base transfers with every other party. Their roles are the reverse of the extension's. */
export async function linkUp(channel: Channel, rng: Rng): Promise<OtLink[]> {
  const sides = oneTo(channel.parties)
    .filter((party) => party !== channel.self)
    .map((party) => ({
      party,
      base: new BaseSender(rng.fork(`offer ${party}`)),
      secret: new Uint32Array(rng.fork(`secret ${party}`).bytes(BASE_OTS / 8).buffer),
    }));
  const offers = sides.map(({ base }) => base.offer);
  const chosen = await swap(channel, 'base ot: offer', offers, (offer, i) => {
    const { party, secret } = at(sides, i);
    const choices = times(BASE_OTS, (c) => bitAt(secret, c));
    const label = new Uint8Array(offer);
    return { label, ...chooseSeeds(rng.fork(`reply ${party}`), offer, choices) };
  });
  const replies = chosen.map(({ reply }) => reply);
  const pairs = await swap(channel, 'base ot: reply', replies, (reply, i) =>
    at(sides, i).base.seeds(reply),
  );

  const keysOf = (seeds: readonly Uint8Array[]): Promise<StreamKey[]> =>
    Promise.all(seeds.map(streamKey));
  const linking = sides.map(async ({ party, base, secret }, i) => ({
    party,
    receiver: new OtReceiver(base.offer, await Promise.all(at(pairs, i).map(keysOf))),
    sender: new OtSender(at(chosen, i).label, secret, await keysOf(at(chosen, i).seeds)),
  }));
  return Promise.all(linking);
}
