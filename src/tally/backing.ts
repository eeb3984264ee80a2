// Whose word a holder needs before they answer a tally: docs/protocol/tallies.md, "Endorsements".

import { KeymootError } from '../codec/error.ts';
import { oneTo, times } from '../codec/lists.ts';
import { placeIn } from '../identity/roster.ts';
import { dealersOf, keyAt } from '../keys/epochs.ts';
import { fingerprint, type GroupKey } from '../keys/group-key.ts';
import { endorsementsNeeded, everyHolder, recordsNeeded } from './endorsement.ts';
import type { Tally } from './tally.ts';

/** A holder who dealt in a reshare: the epoch that it ended, and their number in that. */
export interface Dealer {
  readonly epoch: number;
  readonly index: number;
}

/** Holders, numbered as in `everyHolder`, of whom `need` must rule out every other list. */
export interface Quorum {
  /** Whether they held the key before a reshare that came after the tally began. */
  readonly isEarlier: boolean;
  readonly need: number;
  readonly have: number;
  readonly absent: readonly number[];
}

/** How far the holders stand behind one list of entries. */
export interface Backing {
  /** The present holders first. */
  readonly quorums: readonly Quorum[];
  /** The absent holders whom the answer would go without. */
  readonly without: readonly number[];
  /** The quorums that are short even so. */
  readonly unmet: readonly Quorum[];
}

/**
 * `endorsers` includes the holder who is asked, since answering binds them as endorsing does.
 * `unheard` are the dealers whose records do not rule out other lists.
 */
export function quorumsFor(
  key: GroupKey,
  tally: Tally,
  endorsers: readonly number[],
  unheard: readonly Dealer[],
): Quorum[] {
  const everyone = everyHolder(key);
  const quorumOf = (then: GroupKey, need: number, heard: readonly number[]): Quorum => {
    const members = then.roster.map(({ signingKey }) => placeIn(everyone, signingKey));
    const absent = members.filter((j) => !endorsers.includes(j) && !heard.includes(j));
    return { isEarlier: then !== key, need, have: members.length - absent.length, absent };
  };
  const epochs = times(key.epoch + 1, (epoch) => keyAt(key, epoch));
  // A tally's id does not cover the epoch in its header, so that number is not to be trusted.
  const began = epochs.findIndex((then) => fingerprint(then) === fingerprint(tally.key));
  const earlier = epochs.slice(began + 1).flatMap((next) => {
    if (next.handOver?.kind !== 'reshare') return [];
    const then = keyAt(key, next.epoch - 1);
    const isHeard = (index: number): boolean =>
      !unheard.some((one) => one.epoch === then.epoch && one.index === index);
    const heard = dealersOf(next)
      .filter(({ signingKey }) => isHeard(placeIn(then.roster, signingKey)))
      .map(({ signingKey }) => placeIn(everyone, signingKey));
    return [quorumOf(then, recordsNeeded(then), heard)];
  });
  return [quorumOf(key, endorsementsNeeded(key), []), ...earlier];
}

/** Each absent holder whom `self` has `named` counts in place of an endorsement. */
export function backingOf(
  key: GroupKey,
  self: number,
  quorums: readonly Quorum[],
  named: readonly number[],
): Backing {
  const short = quorums.filter(({ have, need }) => have < need);
  // One who names every other holder relies on nobody, so the earlier holders need no naming.
  const isAlone = oneTo(key.parties).every((j) => j === self || named.includes(j));
  const waived = ({ absent }: Quorum): number[] =>
    absent.filter((j) => isAlone || named.includes(j));
  return {
    quorums,
    without: [...new Set(short.flatMap(waived))].sort((a, b) => a - b),
    unmet: short.filter((quorum) => quorum.have + waived(quorum).length < quorum.need),
  };
}

export function checkNamed(
  key: GroupKey,
  self: number,
  { definition }: Tally,
  named: readonly number[],
): void {
  if (definition.strict && named.length > 0) {
    throw new KeymootError("This tally is strict, so no holder's endorsement can be done without.");
  }
  const most = everyHolder(key).length;
  for (const j of named) {
    if (j === self) throw new KeymootError(`You are holder ${j}, so name another to go without.`);
    if (Number.isInteger(j) && j >= 1 && j <= most) continue;
    throw new KeymootError(`There is no holder ${j} to go without: they run from 1 to ${most}.`);
  }
}
