/**
 * A tally may be kept in several browsers, of which one collects. Another that is given a copy waits
 * until that one has stopped and passed on all that it took, so no acknowledged entry is left behind.
 */
export interface Turn {
  /** `leaving` has stopped collecting, and has yet to pass its entries on. */
  readonly role: 'collecting' | 'waiting' | 'leaving' | 'stopped';
  /** When it last asked to collect, or heard another ask. The latest to ask prevails. */
  readonly term: number;
  /** Whether a copy has gone out or come in, and no other browser has been heard from since. */
  readonly copied: boolean;
  /** Whether it stopped while it was waiting, and so passed nothing on. */
  readonly unsent?: boolean;
}

export const FIRST_TURN: Turn = { role: 'collecting', term: 0, copied: false };

/** Later than any term that is known, even if this clock is slow. */
export function askToCollect({ role, term, copied }: Turn, known = 0): Turn {
  return {
    role: role === 'leaving' || role === 'collecting' ? 'collecting' : 'waiting',
    term: Math.max(Date.now(), term + 1, known + 1),
    copied,
  };
}

export function giveWay(turn: Turn, term: number): Turn {
  if (turn.role === 'collecting') return { ...turn, role: 'leaving', term };
  return turn.role === 'waiting' ? { ...turn, role: 'stopped', term, unsent: true } : turn;
}
