// What signing, blame and an audit cost, with every party on one thread, in processor time.

import { BlameProtocol } from '../src/ceremony/blame/blame-protocol.ts';
import { type Evidence, testify } from '../src/ceremony/blame/evidence.ts';
import type { CeremonySeat } from '../src/ceremony/ceremony.ts';
import { settingsFor } from '../src/ceremony/choice.ts';
import { findDealt } from '../src/ceremony/steps.ts';
import { digest, hash } from '../src/codec/hash.ts';
import { at, times } from '../src/codec/lists.ts';
import { evidenceFormat } from '../src/formats/evidence.ts';
import { formatJson } from '../src/formats/json.ts';
import { ExchangeKey } from '../src/identity/sealing.ts';
import { keptRun } from '../src/keys/audit-record.ts';
import { MAX_AUDIT_RUNS, type Settings, TOY_SIZE } from '../src/keys/terms.ts';
import { collect } from '../src/mpc/channel.ts';
import { meddle } from '../src/testing/meddling.ts';
import { fulfilled, makeKey, runAll, seatParties, testEngine } from '../src/testing/parties.ts';

import { cpuSeconds } from './cpu.ts';

const CHANNEL_REPEATS = 4;

/** For each round, the length of one party's broadcast, or of its message to each party. */
type Traffic = number[][];

async function timed<T>(work: () => Promise<T>): Promise<{ seconds: number; value: T }> {
  const before = cpuSeconds();
  const value = await work();
  return { seconds: cpuSeconds() - before, value };
}

/** The steps before READY over signed channels, from these seeds, and all that a replay needs. */
async function signedRun(
  options: Settings,
  seeds: readonly Uint8Array[],
  traffic: Traffic,
): Promise<Evidence> {
  const table = seatParties(options);
  const engine = await testEngine();
  const playing = runAll(table, async (channel) => {
    const { self: holder } = channel;
    if (holder === 1) {
      meddle(channel, (_tag, body, to = 1) => {
        if (to === 1) traffic.push([]);
        traffic.at(-1)?.push(body.length);
        return body;
      });
    }
    const identity = at(table.identities, holder - 1);
    const blame = new BlameProtocol({ terms: table.terms, channel, engine, identity }, findDealt);
    await blame.play(findDealt, at(seeds, holder - 1));
    const { run, seed } = at(blame.runs, 0);
    const { round } = channel.position();
    const messages = channel.witness.messagesSince(round - 1);
    return {
      run,
      testimony: await testify(identity, run, { holder, seed, alarm: false, round, messages }),
    };
  });
  const played = fulfilled(await playing);
  return {
    ...at(played, 0).run,
    testimonies: played.map(({ testimony }) => testimony),
    messages: [],
  };
}

/** The same rounds with nothing to compute: all the signing, hashing, encrypting and framing. */
async function carry(options: Settings, traffic: Traffic): Promise<void> {
  const carrying = runAll(seatParties(options), async (channel) => {
    await channel.secure(hash('bench id'), new ExchangeKey(hash('bench key', channel.self)));
    for (const lengths of traffic) {
      const bodyFor = (to: number): Uint8Array => new Uint8Array(at(lengths, to - 1));
      const isPrivate = lengths.length > 1;
      await (isPrivate ? channel.send('bench', bodyFor) : channel.broadcast('bench', bodyFor(1)));
      await collect(channel, 'bench', isPrivate ? 'private' : 'broadcast', () => {});
    }
  });
  fulfilled(await carrying);
}

/** Each party hashes every body that it sends, and one from each party. */
async function hashBodies({ parties }: Settings, traffic: Traffic): Promise<void> {
  for (const lengths of traffic) {
    const own = [...lengths, ...times(parties, (j) => at(lengths, j % lengths.length))];
    const everyone = times(parties, () => own).flat();
    await Promise.all(everyone.map((length) => digest(new Uint8Array(length))));
  }
}

/** The mean of several goes, after one in which the compiler warms up. */
async function meanSeconds(work: () => Promise<void>): Promise<number> {
  await work();
  const { seconds } = await timed(async () => {
    for (let go = 0; go < CHANNEL_REPEATS; go++) await work();
  });
  return seconds / CHANNEL_REPEATS;
}

/**
 * The channel is timed alone, since the difference of two whole ceremonies is mostly noise. What it
 * takes to make identities and agree on ciphers is no part of signing, so that is taken off.
 */
async function signing(options: Settings): Promise<object> {
  const seeds = times(options.parties, (i) => hash('bench seed', i));
  const traffic: Traffic = [];
  const ceremony = await timed(() => signedRun(options, seeds, traffic));
  const empty = traffic.map((lengths) => lengths.map(() => 0));
  const setUp = await meanSeconds(() => carry(options, []));
  const channel = (await meanSeconds(() => carry(options, traffic))) - setUp;
  const signed =
    (await meanSeconds(async () => {
      await carry(options, empty);
      await hashBodies(options, traffic);
    })) - setUp;
  const percentOf = (seconds: number): number => (100 * seconds) / (ceremony.seconds - seconds);
  return {
    rounds: traffic.length,
    ceremonySeconds: ceremony.seconds,
    signingAndHashingPercent: percentOf(signed),
    withEncryptionAndFramingPercent: percentOf(channel),
    evidenceBytes: formatJson(evidenceFormat.write(ceremony.value)).length,
  };
}

/** A search's length is luck, so the audit is set against the very runs that it began with. */
async function audit(options: Settings, runs: number): Promise<object> {
  const { parties } = options;
  const marks = new Map<string, number>();
  const onProgress: CeremonySeat['onProgress'] = (progress) => {
    const activity = JSON.stringify(progress.activity);
    if (!marks.has(activity)) marks.set(activity, cpuSeconds());
  };
  const { seconds, value } = await timed(() =>
    makeKey({ ...options, audit: runs, alter: (seat) => ({ ...seat, onProgress }) }),
  );
  // Each run has its own activity, and the next after the last is the first replay.
  const starts = [...marks.values()].slice(0, runs + 1);
  const lengths = times(runs, (run) => at(starts, run + 1) - at(starts, run));
  const played = at(starts, runs) - at(starts, 0);
  const kept = keptRun({ runs, coins: at(value, 0).share.key.audit?.coins ?? [] });
  const replayOverPlain = (seconds - played) / parties / (played - at(lengths, kept));
  return {
    runs,
    plainSeconds: played / runs,
    auditedSeconds: seconds,
    timesPlain: (runs * seconds) / played,
    holdersTimesRuns: parties * runs,
    replayOverPlain,
    /** J + n(J − 1) replays stay within n·J for every J on offer if a replay is within this. */
    replayLimit: ((parties - 1) * MAX_AUDIT_RUNS) / (parties * (MAX_AUDIT_RUNS - 1)),
  };
}

export async function benchAudit({
  parties,
  bits,
}: Pick<Settings, 'parties' | 'bits'>): Promise<object> {
  const settings = settingsFor({ parties, bits });
  await makeKey({ ...settings, bits: TOY_SIZE });
  const audits = [];
  for (const runs of [2, Math.min(parties + 1, MAX_AUDIT_RUNS)]) {
    audits.push(await audit(settings, runs));
  }
  const { multiplier } = settings;
  return { parties, bits, multiplier, signing: await signing(settings), audits };
}
