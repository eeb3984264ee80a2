// What signing, blame and an audit cost, with every party on one thread, in processor time.
import { type Evidence, testify } from '../src/ceremony/blame/evidence.ts';
import { Inquest } from '../src/ceremony/blame/inquest.ts';
import { replay } from '../src/ceremony/blame/replay.ts';
import type { Seat } from '../src/ceremony/ceremony.ts';
import { findDealt } from '../src/ceremony/steps.ts';
import { digest, hash } from '../src/codec/hash.ts';
import { at, times } from '../src/codec/lists.ts';
import { evidenceFormat } from '../src/files/evidence.ts';
import { formatJson } from '../src/files/json.ts';
import { ExchangeKey } from '../src/identity/sealing.ts';
import { collect } from '../src/mpc/channel.ts';
import { meddle } from '../src/testing/meddling.ts';
import { fulfilled, makeKey, runAll, seatParties, testEngine } from '../src/testing/parties.ts';

const AUDIT_RUNS = 2;

interface Options {
  readonly parties: number;
  readonly bits: number;
}

/** For each round, the length of one party's broadcast, or of its message to each party. */
type Traffic = number[][];

async function timed<T>(work: () => Promise<T>): Promise<{ seconds: number; value: T }> {
  const before = process.cpuUsage();
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return { seconds: (user + system) / 1e6, value };
}

/** The steps before READY over signed channels, from these seeds, and all that a replay needs. */
async function signedRun(
  options: Options,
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
    const inquest = new Inquest({ terms: table.terms, channel, engine, identity });
    await inquest.play(findDealt, at(seeds, holder - 1));
    const { run, seed } = at(inquest.runs, 0);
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
async function carry(options: Options, traffic: Traffic): Promise<void> {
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
async function hashBodies({ parties }: Options, traffic: Traffic): Promise<void> {
  for (const lengths of traffic) {
    const own = [...lengths, ...times(parties, (j) => at(lengths, j % lengths.length))];
    const everyone = times(parties, () => own).flat();
    await Promise.all(everyone.map((length) => digest(new Uint8Array(length))));
  }
}

/** The channel is timed alone, since the difference of two whole ceremonies is mostly noise. */
async function signing(options: Options): Promise<object> {
  const engine = await testEngine();
  const seeds = times(options.parties, (i) => hash('bench seed', i));
  await signedRun(options, seeds, []);
  const traffic: Traffic = [];
  const ceremony = await timed(() => signedRun(options, seeds, traffic));
  const channel = await timed(() => carry(options, traffic));
  const signed = await timed(async () => {
    await carry(
      options,
      traffic.map((lengths) => lengths.map(() => 0)),
    );
    await hashBodies(options, traffic);
  });
  const percentOf = ({ seconds }: { seconds: number }): number =>
    (100 * seconds) / (ceremony.seconds - seconds);
  const replayed = await timed(() => replay(engine, ceremony.value, seeds, async () => true));
  return {
    rounds: traffic.length,
    ceremonySeconds: ceremony.seconds,
    signingAndHashingPercent: percentOf(signed),
    withEncryptionAndFramingPercent: percentOf(channel),
    replaySeconds: replayed.seconds,
    evidenceBytes: formatJson(evidenceFormat.write(ceremony.value)).length,
  };
}

/** A search's length is luck, so the audit is set against the very runs that it began with. */
async function audit(options: Options): Promise<object> {
  const before = process.cpuUsage();
  const marks: number[] = [];
  let candidates = 0;
  const onProgress: Seat['onProgress'] = ({ stage, activity, funnel }) => {
    const { user, system } = process.cpuUsage(before);
    if (activity?.startsWith('Replaying')) marks.push((user + system) / 1e6);
    else if (stage === 'trial') candidates += funnel.opened;
  };
  const { seconds } = await timed(() =>
    makeKey({
      ...options,
      audit: AUDIT_RUNS,
      alter: (seat, index) => (index === 1 ? { ...seat, onProgress } : seat),
    }),
  );
  const plainSeconds = at(marks, 0) / AUDIT_RUNS;
  return {
    runs: AUDIT_RUNS,
    candidatesPerRun: candidates / AUDIT_RUNS,
    plainSeconds,
    auditedSeconds: seconds,
    timesPlain: seconds / plainSeconds,
    holdersTimesRuns: options.parties * AUDIT_RUNS,
  };
}

export async function benchAudit({ parties, bits }: Options): Promise<object> {
  const options = { parties, bits };
  return { ...options, signing: await signing(options), audit: await audit(options) };
}
