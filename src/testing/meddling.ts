import type { Party } from '../ceremony/party.ts';
import { at, oneTo } from '../codec/lists.ts';
import type { Channel } from '../mpc/channel.ts';
import type { Products } from '../mpc/multiplier.ts';

/** Gives the body to send instead. `to` is absent for a broadcast. */
export type Rewrite = (tag: string, body: Uint8Array, to?: number) => Uint8Array;

/** Lets a test read or change what a party says, before it is encrypted and signed. */
export function meddle(channel: Channel, rewrite: Rewrite): void {
  const [send, broadcast] = [channel.send.bind(channel), channel.broadcast.bind(channel)];
  channel.broadcast = (tag, body) => broadcast(tag, rewrite(tag, body));
  channel.send = (tag, bodyFor) => {
    const bodies = oneTo(channel.parties).map((to) => rewrite(tag, bodyFor(to), to));
    return send(tag, (to) => at(bodies, to - 1));
  };
}

/** A copy with one bit changed, in the last byte unless `index` says otherwise. */
export function flipped(bytes: Uint8Array, index = bytes.length - 1): Uint8Array {
  return Uint8Array.from(bytes, (byte, i) => (i === index ? byte ^ 1 : byte));
}

/** From now on, collects under its tag every batch that the party gives its multiplier. */
export function watchProducts({ multiplier }: Party): (tag: string) => Products[] {
  const seen: { tag: string; batches: readonly Products[] }[] = [];
  const terms = multiplier.terms.bind(multiplier);
  multiplier.terms = (tag, batches) => {
    seen.push({ tag, batches });
    return terms(tag, batches);
  };
  return (tag) => seen.filter((call) => call.tag === tag).flatMap((call) => call.batches);
}
