// Ceremonies in which the last holder runs altered code, and some ways to alter it.
import { expect } from 'vitest';
import { type Run, testify } from '../ceremony/blame/evidence.ts';
import { Blame } from '../ceremony/blame/judge.ts';
import { type CeremonySeat, runCeremony } from '../ceremony/ceremony.ts';
import { runModulusCeremony } from '../ceremony/modulus.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { encodeMessage } from '../codec/wire.ts';
import { evidenceText } from '../formats/evidence.ts';
import { decodeFrame } from '../mpc/envelope.ts';
import type { SignedChannel } from '../mpc/signed-channel.ts';
import { inspect } from '../services/inspect/inspect.ts';
import { PledgeLog } from '../storage/pledge-log.ts';
import { memoryStore } from '../storage/store.ts';
import { TINY_SIZE } from './holders.ts';
import { flipped, meddle } from './meddling.ts';
import {
  failures,
  runAll,
  seatParties,
  type Table,
  type TableOptions,
  testEngine,
} from './parties.ts';

type MeshSeat = CeremonySeat & { readonly channel: SignedChannel; readonly seed: Uint8Array };

/** Decides what becomes of each frame that the cheater sends. */
type Rewiring = (to: number, frame: Uint8Array, pass: (frame: Uint8Array) => void) => void;

interface Tools {
  readonly table: Table;
  rewire(change: Rewiring): void;
}

export type Cheat = (seat: MeshSeat, tools: Tools) => void;

interface Ending {
  readonly results: PromiseSettledResult<unknown>[];
  /** What each honest holder threw. */
  readonly errors: unknown[];
  /** What each honest holder stored, pledged and gave away, in order. */
  readonly logs: string[][];
  readonly table: Table;
}

/** A ceremony in which the last holder, Cy if there are three, runs the code of `cheat`. */
export async function withCheater(cheat?: Cheat, options: TableOptions = {}): Promise<Ending> {
  const engine = await testEngine();
  let rewiring: Rewiring = (_to, frame, pass) => pass(frame);
  const table: Table = seatParties({
    bits: TINY_SIZE,
    wire: (from, to, frame, pass) => (from === last ? rewiring(to, frame, pass) : pass(frame)),
    ...options,
  });
  const last = table.terms.parties;
  const rewire = (change: Rewiring): void => {
    rewiring = change;
  };
  const logs = table.channels.map((): string[] => []);
  const results = await runAll<unknown>(table, (channel) => {
    const log = at(logs, channel.self - 1);
    const conduct = new PledgeLog(memoryStore());
    const seat: MeshSeat = {
      terms: table.terms,
      identity: at(table.identities, channel.self - 1),
      channel,
      engine,
      seed: hash('test seed', 'blame', channel.self),
      keeper: {
        keep: async () => void log.push('keep'),
        discard: async () => void log.push('discard'),
      },
      pledge: (id, deed) => conduct.pledge(id, deed).then(() => void log.push(`pledge ${deed}`)),
    };
    logSending(channel, log);
    if (channel.self === last) cheat?.(seat, { table, rewire });
    return options.purpose === 'modulus' ? runModulusCeremony(seat) : runCeremony(seat);
  });
  return { results, errors: failures(results).slice(0, -1), logs: logs.slice(0, -1), table };
}

function logSending(channel: SignedChannel, log: string[]): void {
  meddle(channel, (tag, body) => {
    if (['sign', 'audit: seeds'].includes(tag)) log.push(`send ${tag}`);
    return body;
  });
  const tellAll = channel.witness.tellAll.bind(channel.witness);
  channel.witness.tellAll = (aside) => {
    if (!log.includes('send seed')) log.push('send seed');
    tellAll(aside);
  };
}

/** Changes one bit of each message whose tag fits. */
export function spoil(pattern: RegExp, victim?: number): Cheat {
  return ({ channel }) =>
    meddle(channel, (tag, body, to) =>
      pattern.test(tag) && (!victim || to === victim) ? flipped(body) : body,
    );
}

/** Makes the cheater's own check fail just before it would send this message. */
export function cryWolf(when: string): Cheat {
  return ({ channel }) =>
    meddle(channel, (tag, body) => {
      if (tag === when) throw new KeymootError('Ada dealt me a bad share.');
      return body;
    });
}

/** Gives no seed, and cuts everyone's wait for it short. */
export const withholdSeed: Cheat = ({ channel }, { table }) => {
  channel.witness.tellAll = () => {};
  for (const { witness } of table.channels) Object.assign(witness, { patienceMs: 1500 });
};

/** Hears everyone else's message of this round, and then raises an alarm in place of its own. */
export function collectThenCry(when: string): (seat: MeshSeat) => void {
  return (seat) => {
    const { channel } = seat;
    const run = watchRun(seat);
    const [broadcast, deliver] = [channel.broadcast.bind(channel), channel.deliver.bind(channel)];
    const senders = new Set<number>();
    const collected = new Promise<void>((resolve) => {
      channel.deliver = (from, bytes) => {
        const frame = decodeFrame(bytes);
        if (frame?.kind === 'message' && frame.tag === when) senders.add(from);
        if (senders.size === channel.parties - 1) resolve();
        deliver(from, bytes);
      };
    });
    channel.broadcast = async (tag, body) => {
      if (tag !== when) return broadcast(tag, body);
      await collected;
      channel.witness.tellAll(await alarmOf(seat, run));
      throw new KeymootError('Cy left.');
    };
  };
}

/** The run that a seat is in, which a cheater knows as well as its own software does. */
export function watchRun({ channel, terms }: MeshSeat): Run {
  const [commitments, nonces]: [Uint8Array[], Uint8Array[]] = [[], []];
  const receive = channel.receive.bind(channel);
  channel.receive = async (tag, from, delivery) => {
    const body = await receive(tag, from, delivery);
    if (tag === 'seed commitment') commitments[from - 1] ??= body;
    if (tag === 'nonce') nonces[from - 1] ??= body;
    return body;
  };
  return { commitments, nonces, terms, attempt: channel.attempt, start: channel.position() };
}

export async function alarmOf(seat: MeshSeat, run: Run, seed = seat.seed): Promise<Uint8Array> {
  const { round } = seat.channel.position();
  const statement = { holder: seat.channel.self, seed, alarm: true, round, messages: [] };
  return encodeMessage(await testify(seat.identity, run, statement));
}

export function fileOf(blame: Blame): File {
  return new File([evidenceText(blame).text], 'evidence.json');
}

/** Every honest holder gives the same verdict, and an outsider gets it from the file. */
export async function expectBlamed(
  { errors, logs, table }: Ending,
  deed: string | RegExp,
): Promise<void> {
  const first = errors[0] as Blame;
  for (const error of errors) {
    expect(error).toBeInstanceOf(Blame);
    expect(error).toMatchObject({ culprit: table.terms.parties, message: first.message });
  }
  expect(first.message).toMatch(deed);
  expect(logs.flat()).not.toContain('send sign');
  const file = fileOf(first);
  expect((await inspect(await testEngine(), file)).checked.at(-1)).toContain(first.message);
  expect(file.size).toBeLessThan(20_000);
}
