import type { RoomHandle } from '../../room/room-handle.ts';
import { cutOff, isGathered, participants, type RoomView } from '../../room/room-view.ts';
import { namesOf } from '../../wording/names.ts';
import { StatusLines } from './news.ts';

/** One who comes back to their seat knows the holders before any has had time to say hello. */
const GREETING_MS = 2_000;
/** With nobody watching, a wait must not go on for ever. */
const MAX_UNASKED_WAIT_MS = 10 * 60_000;

/** Tells the user whom a room is waiting for and, if nobody is there to, gives up on them. */
export class Absences {
  readonly #room: RoomHandle;
  readonly #asks: boolean;
  readonly #news = new StatusLines();
  #greeting: ReturnType<typeof setTimeout> | undefined;
  #isGreeted = false;
  #hasBegun = false;
  #patience: ReturnType<typeof setTimeout> | undefined;
  /** What is said if the present wait runs out. */
  #lastWord: string | undefined;

  constructor(room: RoomHandle, asks: boolean) {
    this.#room = room;
    this.#asks = asks;
  }

  watch(view: RoomView): void {
    if (!isGathered(view)) {
      const isNamesake = view.phase === 'outside' && view.why === 'namesake';
      this.#waitFor(isNamesake ? 'Nobody gave you the seat that has this name.' : undefined);
      return;
    }
    const { phase, members, coordinator, settings } = view;
    this.#hasBegun ||= phase === 'ceremony';
    // Whoever has lost their network is cut off long before the server misses them.
    const lost = phase === 'ceremony' ? cutOff(view) : [];
    const away = participants(view).filter((one) => one.gone || lost.includes(one));
    const silent = participants(view).filter((one) => one.silent && !away.includes(one));
    this.#isGreeted ||= away.length === 0;
    if (!this.#isGreeted) {
      this.#greeting ??= setTimeout(() => this.#endGreeting(), GREETING_MS).unref();
      return;
    }
    const remedy =
      coordinator && away.includes(coordinator)
        ? 'Nothing can go on without the coordinator.'
        : 'The same link and name, on the same computer, bring a holder back.';
    const [gone, mute] = [namesOf(away), namesOf(silent)];
    this.#news.tell('away', gone ? `Out of reach: ${gone}. ${remedy}` : undefined);
    this.#news.tell(
      'silent',
      mute ? `Waiting for ${mute}, from whom there is no answer.` : undefined,
    );
    // After an attempt, a seat is empty because its holder has left.
    const hasEmptySeat = this.#hasBegun && members.length < settings.parties;
    const missing = namesOf([...away, ...silent]) || (hasEmptySeat && 'whoever left');
    this.#waitFor(missing ? `No key was made: ${missing} did not come back.` : undefined);
  }

  #endGreeting(): void {
    this.#isGreeted = true;
    this.watch(this.#room.view());
  }

  #waitFor(lastWord: string | undefined): void {
    if (this.#asks || lastWord === this.#lastWord) return;
    this.#lastWord = lastWord;
    clearTimeout(this.#patience);
    if (lastWord)
      this.#patience = setTimeout(
        () => this.#room.leave({ code: 'refused', message: lastWord }),
        MAX_UNASKED_WAIT_MS,
      ).unref();
  }
}
