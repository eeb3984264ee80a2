import type { EntryFacts } from '../tally/facts.ts';
import { latestOfEach } from '../tally/replacing.ts';

/** What a record shows of one person who entered on this device. */
export interface Fate {
  /** The last entry that they made here. */
  readonly made: EntryFacts;
  /** Theirs that the record has, which may be an earlier one, or a later one made elsewhere. */
  readonly counted: EntryFacts | undefined;
}

/** It goes by author, so a later entry that never arrived cannot hide the one that counted. */
export function fatesOf(madeHere: readonly EntryFacts[], record: readonly EntryFacts[]): Fate[] {
  return latestOfEach(madeHere).map((made) => ({
    made,
    counted: record.find(({ author }) => author === made.author),
  }));
}
