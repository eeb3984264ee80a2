// Runs steps with a cheater in the last seat, in a mesh or through a coordinator.
import { expect } from 'vitest';
import { BlameProtocol } from '../ceremony/blame/blame-protocol.ts';
import { Blame } from '../ceremony/blame/judge.ts';
import { type CeremonyChannel, openCeremony } from '../ceremony/opening.ts';
import type { Party } from '../ceremony/party.ts';
import { ProgressMeter } from '../ceremony/progress.ts';
import { dealAndTry, findModulus, type Player } from '../ceremony/steps.ts';
import { type Failure, type FailureCode, failureOf } from '../codec/failure.ts';
import { hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { packResidues } from '../codec/residues.ts';
import { packWords } from '../mpc/words.ts';
import { Cheater } from './cheater.ts';
import { dishonestStar, type Lie } from './dishonest-hub.ts';
import { TINY_SIZE } from './holders.ts';
import { runAll, seatParties, type TableOptions, testEngine } from './parties.ts';
import { runStar, seatStar } from './star.ts';

export const SETTINGS = ['a mesh', 'a star'] as const;

interface Post {
  readonly tag: string;
  readonly body: Uint8Array;
}

export interface Staging extends TableOptions {
  /** What each party does after the opening. A whole ceremony, if absent. */
  steps?(party: Party, isCheating: boolean): Promise<unknown>;
  /** Skips the replay with which a mesh names the cheater. */
  readonly unjudged?: boolean;
  /** What the coordinator of a star says in place of its answers. */
  readonly lie?: Lie;
}

export interface Staged {
  /** For each honest holder: what the steps gave, or the failure that it found for itself. */
  readonly ends: readonly { readonly value?: unknown; readonly failure?: Failure }[];
  /** What each party sent, the cheater last. Of a private round there is only the tag. */
  readonly posts: readonly (readonly Post[])[];
  /** What each honest holder concluded from a replay, if there was one. */
  readonly verdicts: readonly unknown[] | undefined;
}

export async function wholeCeremony(party: Party): Promise<unknown> {
  return dealAndTry(await findModulus(party, new ProgressMeter(0)));
}

export async function stage(
  setting: (typeof SETTINGS)[number],
  deviate: (cheater: Cheater) => unknown,
  { steps = wholeCeremony, unjudged, lie, ...chosen }: Staging = {},
): Promise<Staged> {
  const [options, engine] = [{ bits: TINY_SIZE, ...chosen }, await testEngine()];
  const star = setting === 'a star' && (lie ? dishonestStar(options, lie) : seatStar(options));
  const table = star || seatParties(options);
  const { terms, identities } = table;
  const listeners: (() => void)[] = [];
  const wake = (): void => {
    for (const listener of listeners.splice(0)) listener();
  };
  const posts = table.channels.map((channel) => record(channel, Boolean(star), wake));
  const ends: Staged['ends'][number][] = [];
  const overhear = async (): Promise<Uint8Array[]> => {
    const [round, honest] = [at(posts, terms.parties - 1).length, posts.slice(0, -1)];
    while (honest.some(({ length }) => length <= round)) {
      if (honest.some(({ length }, i) => length <= round && ends[i])) throw new Error('They left.');
      await new Promise<void>((resolve) => listeners.push(resolve));
    }
    return honest.map((theirs) => at(theirs, round).body);
  };

  const isJudged = !star && !unjudged;
  const verdicts: unknown[] = [];
  const play = async (channel: CeremonyChannel): Promise<void> => {
    const { self } = channel;
    const playSteps = async (player: Player): Promise<unknown> => {
      const party = await openCeremony(player.channel, terms, engine, player.seed, player.onAgreed);
      if (player.channel !== channel) return steps(party, false);
      const isCheating = self === terms.parties;
      if (isCheating) deviate(new Cheater(party, overhear));
      try {
        ends[self - 1] = { value: await steps(party, isCheating) };
      } catch (error) {
        ends[self - 1] = { failure: failureOf(error) };
        throw error;
      } finally {
        wake();
      }
      return undefined;
    };
    const seed = hash('staged seed', chosen.seed ?? 'seed', self);
    const seat = { terms, channel, engine, identity: at(identities, self - 1) };
    const playing = isJudged
      ? new BlameProtocol({ ...seat, pledge: async () => {} }, playSteps).play(seed)
      : playSteps({ ...seat, seed });
    await playing.catch((error) => {
      verdicts[self - 1] = error;
      // Not the error itself, which another holder could then seem to have found.
      throw new Error('A holder left.');
    });
  };
  await (star ? runStar(star, play) : runAll(table as ReturnType<typeof seatParties>, play));
  const honest = <T>(list: readonly T[]): T[] => list.slice(0, terms.parties - 1);
  return { ends: honest(ends), posts, verdicts: isJudged ? honest(verdicts) : undefined };
}

function record(channel: CeremonyChannel, isStar: boolean, onPost: () => void): Post[] {
  const posts: Post[] = [];
  const noting = <A extends unknown[], R>(
    method: (tag: string, ...rest: A) => R,
    bodyOf: (...rest: A) => Uint8Array,
  ): ((tag: string, ...rest: A) => R) => {
    return (tag, ...rest) => {
      posts.push({ tag, body: bodyOf(...rest).slice() });
      onPost();
      return method.call(channel, tag, ...rest);
    };
  };
  channel.send = noting(channel.send, () => new Uint8Array());
  channel.broadcast = noting(channel.broadcast, (body) => body);
  // A mesh makes its sums of broadcasts.
  if (isStar && channel.reduceWords) {
    channel.reduce = noting(channel.reduce, (_, vectors) => packResidues(vectors));
    channel.reduceWords = noting(channel.reduceWords, packWords);
  }
  return posts;
}

/** Every honest holder found this fault in the round with this tag, and sent nothing after it. */
export function expectStopped(
  { ends, posts, verdicts }: Staged,
  code: FailureCode,
  tag: string,
): void {
  const found = ends.map(({ failure }, i) => [failure?.code, at(posts, i).at(-1)?.tag]);
  expect(found).toEqual(ends.map(() => [code, tag]));
  for (const verdict of verdicts ?? []) {
    expect(verdict).toBeInstanceOf(Blame);
    expect(verdict).toMatchObject({ culprit: posts.length });
  }
}
