// Measures one holder, and then the hub, in a star of any size, with stand-ins for everyone else.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Party } from '../src/ceremony/party.ts';
import { search } from '../src/ceremony/search.ts';
import { searchShape } from '../src/ceremony/shape.ts';
import { HUB } from '../src/codec/failure.ts';
import { at, oneTo, times } from '../src/codec/lists.ts';
import { encodeMessage } from '../src/codec/wire.ts';
import { Identity } from '../src/identity/signing.ts';
import { DEFAULT_SETTINGS } from '../src/keys/terms.ts';
import type { Engine } from '../src/math/engine.ts';
import { Rng } from '../src/math/rng.ts';
import { Hub } from '../src/mpc/coordinator/hub.ts';
import {
  commonDigest,
  HUB_CHAIN,
  type RoundInput,
  readRoundInput,
  signedHead,
} from '../src/mpc/coordinator/messages.ts';
import { startRound } from '../src/mpc/coordinator/rounds.ts';
import { StarChannel } from '../src/mpc/coordinator/star-channel.ts';
import {
  chainHead,
  decodeFrame,
  EMPTY_CHAIN,
  type Envelope,
  encodeFrame,
} from '../src/mpc/envelope.ts';
import { lattice } from '../src/mpc/lattice/lattice.ts';

/** The search is followed this many mean lengths, and the little that is left is extrapolated. */
const HORIZON = 2;
/** About as many candidates as real trial division lets through. */
const ONE_SURVIVOR_IN = 4;

/** Expected figures for a search: each round counts by the chance that the search gets so far. */
export interface HolderWork {
  readonly seconds: number;
  readonly megabytesUp: number;
  readonly megabytesDown: number;
  /** For each kind of round, how often it is expected, and one of the holder's messages in it. */
  readonly rounds: readonly { readonly expected: number; readonly example: Envelope }[];
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function ack(sequence: number): Uint8Array {
  return encodeFrame({ kind: 'ack', attempt: 1, sequence });
}

/** The hub's answer if the others' shares are all zero, and every candidate fails the screen. */
async function answer(parties: number, hub: Identity, sent: Envelope): Promise<Uint8Array> {
  const own = readRoundInput(sent.body) as Extract<RoundInput, { terms: Uint8Array }>;
  const round = startRound(own, parties, sent.sequence);
  if (own.kind === 'product') {
    for (const holder of oneTo(parties)) round.add(holder, own);
  } else if (sent.tag === 'trial division') {
    round.add(1, { ...own, terms: own.terms.map((_, c) => Number(c % ONE_SURVIVOR_IN === 0)) });
  } else {
    round.add(1, own);
  }
  const { common, ownFor } = await round.finish();
  const told = { ...sent, from: HUB_CHAIN, digests: [await commonDigest(common)] };
  const signature = await hub.sign(signedHead('hub', chainHead(told, told)));
  const body = encodeMessage({ common, own: ownFor?.(1) ?? [] });
  return encodeFrame({ ...told, signature, body });
}

/** Runs the real search as holder 1, who has the most to do, over a real `StarChannel`. */
export async function measureHolder(
  engine: Engine,
  parties: number,
  bits: number,
): Promise<HolderWork> {
  const [signer, hub] = [new Identity(), new Identity()];
  const roster = times(parties, () => ({ name: 'Holder', signingKey: signer.publicKey }));
  const shape = searchShape(parties, bits);
  const work = { seconds: 0, megabytesUp: 0, megabytesDown: 0 };
  const rounds = new Map<string, { expected: number; example: Envelope }>();
  let weight = 1;
  let resumed = cpuSeconds();

  const serve = async (bytes: Uint8Array): Promise<void> => {
    const paused = cpuSeconds();
    const frame = decodeFrame(bytes);
    work.megabytesUp += (weight * bytes.length) / 1e6;
    if (frame?.kind !== 'message') return;
    work.seconds += weight * (paused - resumed);
    const kind = frame.tag.startsWith('lattice') ? 'ring element' : frame.tag;
    rounds.set(kind, { expected: (rounds.get(kind)?.expected ?? 0) + weight, example: frame });
    const reply = await answer(parties, hub, frame);
    work.megabytesDown += (weight * reply.length) / 1e6;
    resumed = cpuSeconds();
    channel.deliver(HUB, ack(frame.sequence));
    channel.deliver(HUB, reply);
  };
  const channel: StarChannel = new StarChannel({
    roster,
    signer,
    attempt: 1,
    coordinator: { name: 'Hub', signingKey: hub.publicKey },
    provisionalId: EMPTY_CHAIN,
    transmit: (_, frame) => void serve(frame),
  });
  const party: Party = {
    ceremony: EMPTY_CHAIN,
    terms: { ...DEFAULT_SETTINGS, parties, bits, multiplier: 'lattice', roster, rehearsal: true },
    channel,
    engine,
    rng: new Rng(),
    multiplier: await lattice.setUp(channel, new Rng()),
  };

  const enough = new Error('The horizon is reached.');
  let means = 0;
  try {
    await search(party, shape, ({ opened = 0 }) => {
      means += opened / shape.meanCandidates;
      weight = Math.exp(-means) / (1 - Math.exp(-HORIZON));
      if (means >= HORIZON) throw enough;
    }).next();
    throw new Error('A candidate passed, which the stand-ins should rule out.');
  } catch (error) {
    if (error !== enough) throw error;
  }
  return { ...work, rounds: [...rounds.values()] };
}

/** The real hub's seconds for one round in which every holder sends this message. */
export async function measureHubRound(parties: number, example: Envelope): Promise<number> {
  const holder = new Identity();
  const unsigned = oneTo(parties).map((from) => ({
    ...example,
    from,
    sequence: 1,
    previous: EMPTY_CHAIN,
  }));
  const signatures = await Promise.all(
    unsigned.map((sent) => holder.sign(signedHead('holder', chainHead(sent, sent)))),
  );
  const hub: Hub = new Hub({
    roster: times(parties, () => ({ name: 'Holder', signingKey: holder.publicKey })),
    signer: new Identity(),
    attempt: 1,
    transmit(to, frame) {
      hub.deliver(to, ack(1));
      if (to === parties && decodeFrame(frame)?.kind === 'message') hub.close();
    },
  });
  let started = cpuSeconds();
  const running = hub.run();
  for (const [i, sent] of unsigned.entries()) {
    const paused = cpuSeconds();
    const frame = encodeFrame({ ...sent, signature: at(signatures, i) });
    started += cpuSeconds() - paused;
    hub.deliver(sent.from, frame);
    await nextTurn();
  }
  await running;
  return cpuSeconds() - started;
}
