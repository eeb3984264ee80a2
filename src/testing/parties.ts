import { remembering } from '../ceremony/blame/remembering.ts';
import { type CeremonyResult, type CeremonySeat, runCeremony } from '../ceremony/ceremony.ts';
import { openCeremony } from '../ceremony/opening.ts';
import type { Party } from '../ceremony/party.ts';
import { ProtocolError, withNames } from '../codec/failure.ts';
import { hash } from '../codec/hash.ts';
import { at, times } from '../codec/lists.ts';
import { Identity } from '../identity/signing.ts';
import { createEngine } from '../kernel/index.ts';
import { enableRelaxedSimd } from '../kernel/node.ts';
import { DEFAULT_SETTINGS, type Settings, type Terms, TOY_SIZE, termsHash } from '../keys/terms.ts';
import type { Engine } from '../math/engine.ts';
import { SignedChannel } from '../mpc/signed-channel.ts';
import { describeFailure } from '../wording/failures.ts';

export interface Table {
  readonly terms: Terms;
  readonly identities: readonly Identity[];
  readonly channels: readonly SignedChannel[];
}

/** Decides what becomes of a frame: it may pass on any number of frames, at any time. */
export type Wire = (
  from: number,
  to: number,
  frame: Uint8Array,
  pass: (frame: Uint8Array) => void,
) => void;

export interface TableOptions extends Partial<Settings> {
  readonly seed?: string;
  readonly attempt?: number;
  readonly rehearsal?: boolean;
  readonly wire?: Wire;
  readonly patienceMs?: number;
}

const NAMES = ['Ada', 'Ben', 'Cy', 'Dee', 'Eli'];

let sharedEngine: Promise<Engine> | undefined;

/**
 * The fastest engine on this thread, compiled once. Tests share seeds and samples, so under Vitest
 * it computes each batch once. Benchmarks and trials get it as it is.
 */
export function testEngine(): Promise<Engine> {
  if (!sharedEngine) enableRelaxedSimd();
  sharedEngine ??= createEngine().then((real) => (process.env.VITEST ? remembering(real) : real));
  return sharedEngine;
}

/** Parties in one thread, joined by real signed channels. All that they draw follows from the seed. */
export function seatParties({
  seed = 'seed',
  attempt = 1,
  rehearsal = true,
  wire,
  patienceMs,
  ...chosen
}: TableOptions = {}): Table {
  const settings = { ...DEFAULT_SETTINGS, bits: TOY_SIZE, ...chosen };
  const identities = times(settings.parties, (i) => new Identity(hash('test identity', seed, i)));
  const roster = identities.map(({ publicKey }, i) => ({
    name: NAMES[i] ?? `Holder ${i + 1}`,
    signingKey: publicKey,
  }));
  const terms = { ...settings, roster, rehearsal };
  const channels: SignedChannel[] = identities.map(
    (signer, i) =>
      new SignedChannel({
        roster,
        signer,
        attempt,
        provisionalId: termsHash(terms),
        patienceMs,
        transmit(to, frame) {
          const pass = (bytes: Uint8Array): void =>
            queueMicrotask(() => at(channels, to - 1).deliver(i + 1, bytes));
          if (wire) wire(i + 1, to, frame, pass);
          else pass(frame);
        },
      }),
  );
  return { terms, identities, channels };
}

/** Gives a protocol's error the sentence that a screen would show, so that tests can read that too. */
export function worded(error: unknown, coordinator?: { name: string }): unknown {
  if (error instanceof ProtocolError) {
    const holders = NAMES.map((name) => ({ name }));
    error.message = describeFailure(withNames(error.failure, holders, coordinator));
  }
  return error;
}

/** Runs every party to its end. A party that fails hangs up on the rest, as a room would. */
export function runAll<T>(
  { channels }: Table,
  protocol: (channel: SignedChannel) => Promise<T>,
): Promise<PromiseSettledResult<T>[]> {
  const running = channels.map(async (channel) => {
    try {
      return await protocol(channel);
    } catch (error) {
      channel.close();
      setTimeout(() => {
        for (const other of channels) other.drop(channel.self, error as Error);
      });
      throw worded(error);
    }
  });
  return Promise.allSettled(running);
}

export function fulfilled<T>(results: readonly PromiseSettledResult<T>[]): T[] {
  return results.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}

/** What each party threw, or nothing for one that finished. */
export function failures(results: readonly PromiseSettledResult<unknown>[]): unknown[] {
  return results.map((result) => (result.status === 'rejected' ? result.reason : undefined));
}

/** Opens a ceremony, then runs only the given steps of it. */
export async function attemptSteps<T>(
  options: TableOptions,
  steps: (party: Party) => Promise<T>,
): Promise<PromiseSettledResult<T>[]> {
  const table = seatParties(options);
  const engine = await testEngine();
  return runAll(table, async (channel) => {
    const seed = hash('test seed', options.seed ?? 'seed', channel.self);
    return steps(await openCeremony(channel, table.terms, engine, seed));
  });
}

export async function runSteps<T>(
  options: TableOptions,
  steps: (party: Party) => Promise<T>,
): Promise<T[]> {
  return fulfilled(await attemptSteps(options, steps));
}

export interface CeremonyOptions extends TableOptions {
  /** Changes one party's seat, to watch it or to make it misbehave. */
  alter?(seat: CeremonySeat, index: number): CeremonySeat;
}

export async function attemptCeremony(
  options: CeremonyOptions = {},
): Promise<PromiseSettledResult<CeremonyResult>[]> {
  const table = seatParties(options);
  const engine = await testEngine();
  return runAll(table, (channel) => {
    const seat: CeremonySeat = {
      terms: table.terms,
      identity: at(table.identities, channel.self - 1),
      channel,
      engine,
      keeper: { keep: async () => {}, discard: async () => {} },
      seed: hash('test seed', options.seed ?? 'seed', channel.self),
    };
    return runCeremony(options.alter?.(seat, channel.self) ?? seat);
  });
}

/** A real ceremony, at the toy size unless `bits` says otherwise. */
export async function makeKey(options: CeremonyOptions = {}): Promise<CeremonyResult[]> {
  return fulfilled(await attemptCeremony(options));
}
