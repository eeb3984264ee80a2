// What signing, blame and an audit cost, with every party on one thread, in processor time.
import { type Evidence, testify } from '../src/ceremony/blame/evidence.ts';
import { Inquest } from '../src/ceremony/blame/inquest.ts';
import { replay } from '../src/ceremony/blame/replay.ts';
import type { Seat } from '../src/ceremony/ceremony.ts';
import { findDealt } from '../src/ceremony/steps.ts';
import { hash } from '../src/codec/hash.ts';
import { at, times } from '../src/codec/lists.ts';
import { evidenceFormat } from '../src/files/evidence.ts';
import { formatJson } from '../src/files/json.ts';
import { fulfilled, makeKey, runAll, seatParties, testEngine } from '../src/testing/parties.ts';

const AUDIT_RUNS = 2;
/** Each repeats the same work, so a few are enough to find a time that nothing disturbed. */
const REPEATS = 3;

interface Options {
  readonly parties: number;
  readonly bits: number;
}

async function timed<T>(work: () => Promise<T>): Promise<{ seconds: number; value: T }> {
  const before = process.cpuUsage();
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return { seconds: (user + system) / 1e6, value };
}

/** The steps before READY over signed channels, from these seeds, and all that a replay needs. */
async function signedRun(options: Options, seeds: readonly Uint8Array[]): Promise<Evidence> {
  const table = seatParties(options);
  const engine = await testEngine();
  const playing = runAll(table, async (channel) => {
    const { self: holder } = channel;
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

/** A replay is the same ceremony with no signatures, echoes, frames or decryption. */
async function signing(options: Options): Promise<object> {
  const engine = await testEngine();
  const seeds = times(options.parties, (i) => hash('bench seed', i));
  const [signed, bare]: [number[], number[]] = [[], []];
  let evidence: Evidence | undefined;
  let rounds = 0;
  for (let i = 0; i < REPEATS; i++) {
    const { seconds, value: run } = await timed(() => signedRun(options, seeds));
    const replayed = await timed(() =>
      replay(engine, run, seeds, async ({ number }) => {
        rounds = number;
        return true;
      }),
    );
    signed.push(seconds);
    bare.push(replayed.seconds);
    evidence = run;
  }
  const [signedSeconds, replaySeconds] = [Math.min(...signed), Math.min(...bare)];
  return {
    rounds,
    signedSeconds,
    replaySeconds,
    overheadPercent: 100 * (signedSeconds / replaySeconds - 1),
    evidenceBytes: evidence && formatJson(evidenceFormat.write(evidence)).length,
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
