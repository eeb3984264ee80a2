// Ceremonies through a coordinator, in which a holder or the coordinator runs altered code.
import { expect } from 'vitest';
import { CrowdBlame } from '../ceremony/blame/crowd/judge.ts';
import { runCeremony } from '../ceremony/ceremony.ts';
import { findDealt } from '../ceremony/steps.ts';
import { type Failure, failureOf, HUB, ProtocolError } from '../codec/failure.ts';
import { hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { crowdEvidenceFile } from '../formats/crowd-evidence.ts';
import { inspect } from '../services/inspect/inspect.ts';
import { PledgeLog } from '../storage/pledge-log.ts';
import { memoryStore } from '../storage/store.ts';
import { TINY_SIZE } from './holders.ts';
import { testEngine, worded } from './parties.ts';
import type { Star, seatStar } from './star.ts';

export const JUDGED: Parameters<typeof seatStar>[0] = {
  bits: TINY_SIZE,
  coordinated: true,
  judging: findDealt,
};

export interface CrowdEnding {
  /** What each holder threw. */
  readonly errors: unknown[];
  readonly hubError: unknown;
  /** What each holder stored and pledged, in order. */
  readonly logs: string[][];
}

/** Runs a ceremony, and passes on the news of failures as a room does. */
export async function runJudged(star: Star): Promise<CrowdEnding> {
  const { terms, identities, channels, hub } = star;
  const engine = await testEngine();
  const logs = channels.map((): string[] => []);
  const serving = hub.run().catch((error) => {
    const told = new ProtocolError({ ...failureOf(error), hearsay: true });
    for (const channel of channels) channel.drop(HUB, told);
    return worded(error, { name: 'Hal' });
  });
  const running = channels.map(async (channel, i) => {
    const [log, conduct] = [at(logs, i), new PledgeLog(memoryStore())];
    try {
      await runCeremony({
        terms,
        identity: at(identities, i),
        channel,
        engine,
        seed: hash('test seed', 'crowd blame', i),
        keeper: {
          keep: async () => void log.push('keep'),
          discard: async () => void log.push('discard'),
        },
        pledge: (id, deed) => conduct.pledge(id, deed).then(() => void log.push(deed)),
      });
      return undefined;
    } catch (error) {
      if ('drop' in hub) hub.drop(i + 1);
      return worded(error, { name: 'Hal' });
    }
  });
  const errors = await Promise.all(running);
  hub.close();
  return { errors, hubError: await serving, logs };
}

export async function crowdFileOf({ evidence }: CrowdBlame): Promise<File> {
  const { name, text } = await crowdEvidenceFile(evidence);
  return new File([text], name);
}

/** All of these have proof of the same deed, and an outsider gets it from the first one's file. */
export async function expectProved(errors: unknown[], failure: Failure): Promise<void> {
  for (const error of errors) {
    expect(error).toBeInstanceOf(CrowdBlame);
    expect(error).toMatchObject({ failure });
  }
  const first = errors[0] as CrowdBlame;
  const { checked } = await inspect(await testEngine(), await crowdFileOf(first));
  expect(checked.at(-1)).toContain(first.message);
}
