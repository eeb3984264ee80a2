// Cut and choose over whole ceremonies. See "Audited mode" in docs/protocol/cheaters.md.
import * as z from 'zod/mini';
import { equalBytes, randomBytes } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { fault } from '../../codec/failure.ts';
import { HASH_BYTES, hash } from '../../codec/hash.ts';
import { at, oneTo } from '../../codec/lists.ts';
import { decodeMessage, encodeMessage } from '../../codec/wire.ts';
import {
  AUDIT_TAGS,
  type Audit,
  coinPromise,
  keptRun,
  restartsSchema,
} from '../../keys/audit-record.ts';
import type { Engine } from '../../math/engine.ts';
import { type Channel, collect, publishBytes } from '../../mpc/channel.ts';
import { ceremonyId, isWitnessed } from '../opening.ts';
import { type Dealt, findDealt, type Player } from '../steps.ts';
import type { Attendee, BlameProtocol, OwnRun } from './blame-protocol.ts';
import { isGenuine, type Testimony, testify, testimonySchema } from './evidence.ts';
import { judge } from './judge.ts';
import { remembering } from './remembering.ts';
import { SentMessageLog } from './sent-message-log.ts';

/** For the logs of all runs together. */
const MAX_LOGGED_BYTES = 64 * 2 ** 20;

/** Spares a holder their own side of a replay, or at least its heavy arithmetic if the log ran out. */
interface OwnSide {
  readonly log: SentMessageLog;
  readonly engine: Engine;
}

export interface Auditor extends Attendee {
  /** Why this holder's earlier attempts at this key ended. The key will record it. */
  readonly restarts?: readonly string[];
  /** For tests only: every seed and the coin follow from it. */
  readonly seed?: Uint8Array;
}

/**
 * Runs J ceremonies up to READY, keeps one by a toss, and opens and replays the others. No share is
 * stored until it returns, so no crash can lead to a signature on a run that was opened or unaudited.
 */
export async function runAudited(
  seat: Auditor,
  blame: BlameProtocol,
  runs: number,
): Promise<Dealt & { audit: Audit }> {
  const { channel } = seat;
  if (!isWitnessed(channel)) {
    throw new KeymootError(
      'Audited mode needs every holder linked to every other, with no coordinator.',
    );
  }
  const secret = (use: string, run = 0): Uint8Array =>
    seat.seed ? hash('audit secret', seat.seed, use, run) : randomBytes(HASH_BYTES);
  const dealt: Dealt[] = [];
  const sides: OwnSide[] = [];
  const steps = (player: Player): Promise<Dealt> => {
    const room = sides.reduce((left, { log }) => left - log.bytes, MAX_LOGGED_BYTES);
    const [log, engine] = [new SentMessageLog(channel, room), remembering(player.engine)];
    sides.push({ log, engine });
    return findDealt({ ...player, channel: log.channel, engine });
  };
  for (const run of oneTo(runs)) {
    const activity = { kind: 'audited-run', number: run, of: runs } as const;
    dealt.push(await blame.play(steps, secret('seed', run), activity));
  }

  const last = at(dealt, runs - 1).sharing.ceremony;
  const coin = secret('coin');
  const promises = await blame.lastRound(() =>
    publishBytes(channel, AUDIT_TAGS.promise, coinPromise(last, channel.self, coin)),
  );
  try {
    // The echoes in this round show that all have the same promises, so all open the same runs.
    const coins = await publishBytes(channel, AUDIT_TAGS.coin, coin);
    const liar = coins.findIndex(
      (one, i) => !equalBytes(coinPromise(last, i + 1, one), at(promises, i)),
    );
    if (liar >= 0) throw fault(liar + 1, 'wrong-coin');
    const kept = keptRun({ runs, coins });
    const discarded = blame.runs.filter((_, i) => i !== kept);
    sides.splice(kept, 1);

    const opened = await openSeeds(seat, discarded, channel.position().round);
    const messages = channel.witness.messagesSince(1);
    for (const [i, { run }] of discarded.entries()) {
      blame.report({ kind: 'audit-replay', number: i + 1, of: runs - 1 });
      const { engine, log } = at(sides, i);
      const verdict = await judge(
        engine,
        findDealt,
        { ...run, testimonies: at(opened, i), messages },
        log,
      );
      if (verdict) throw verdict;
    }
    const restarts = await publishAs(channel, AUDIT_TAGS.restarts, restartsSchema, [
      ...(seat.restarts ?? []),
    ]);
    const audit = { runs, coins: coins.map((one) => new Uint8Array(one)), restarts };
    return { ...at(dealt, kept), audit };
  } catch (error) {
    throw await blame.provedOr(error);
  }
}

/** For each discarded run, everyone's seed. */
async function openSeeds(
  { channel, identity, pledge }: Auditor,
  discarded: readonly OwnRun[],
  round: number,
): Promise<Testimony[][]> {
  const ours: Testimony[] = [];
  for (const { run, seed } of discarded) {
    await pledge?.(ceremonyId(run.terms, run), 'open');
    ours.push(
      await testify(identity, run, {
        holder: channel.self,
        seed,
        alarm: false,
        round,
        messages: [],
      }),
    );
  }
  const schema = z.array(testimonySchema).check(z.length(ours.length));
  const everyone = await publishAs(channel, AUDIT_TAGS.seeds, schema, ours);
  for (const [j, theirs] of everyone.entries()) {
    const checking = theirs.map(
      async (one, i) => one.holder === j + 1 && isGenuine(at(discarded, i).run, one),
    );
    if ((await Promise.all(checking)).includes(false)) {
      throw fault(j + 1, 'seeds-withheld');
    }
  }
  return discarded.map((_, i) => everyone.map((theirs) => at(theirs, i)));
}

async function publishAs<T>(
  channel: Channel,
  tag: string,
  schema: z.ZodMiniType<T>,
  ours: T,
): Promise<T[]> {
  await channel.broadcast(tag, encodeMessage(ours));
  return collect(channel, tag, 'broadcast', (body) => {
    const theirs = decodeMessage(schema, body);
    if (theirs === undefined) throw new KeymootError('it has the wrong shape');
    return theirs;
  });
}
