import { setTimeout as sleep } from 'node:timers/promises';
import { type Entry, enterRoom } from '../../../workers/node/room.ts';
import { AFTERWARDS, oldSharesWarning } from '../../ceremony/custody/wording.ts';
import { sharesId } from '../../ceremony/group-key.ts';
import { isCoordinated } from '../../ceremony/terms.ts';
import { explain, KeymootError } from '../../codec/error.ts';
import { sharesIdIn } from '../../files/facts.ts';
import { Invitation } from '../../room/invitation.ts';
import type { Place } from '../../room/place.ts';
import type { Member, RoomView } from '../../room/room-view.ts';
import type { Success } from '../../room/seat-worker.ts';
import { canAsk } from '../confirm.ts';
import { keyRows, table } from '../describe.ts';
import { UsageError, untilStopped } from '../exit.ts';
import { newPassphrase, type PassphraseOptions } from '../passphrase.ts';
import { print, say } from '../terminal.ts';
import {
  type Destination,
  moveOut,
  prepareDestination,
  Seat,
  savePublicFiles,
  savePublicKey,
} from './keeping.ts';
import { names, Sitting, viewWhere } from './sitting.ts';

/** How long to stay, to hear that the others have saved their shares. A person can end it sooner. */
const STAY_MS = { asked: 30 * 60_000, unasked: 15_000 };
/** Closing a link drops what has not yet left, which would be the news that this share is saved. */
const LAST_WORD_MS = 1_000;

export interface SeatOptions extends PassphraseOptions {
  readonly name: string;
  readonly out: string;
  readonly yes?: boolean;
}

/** Whether a person is there to accept the terms. */
export function isAsked({ yes }: Pick<SeatOptions, 'yes'>): boolean {
  return !yes && process.stdin.isTTY === true;
}

/** A holder's or a coordinator's whole part in a room, from a terminal. */
export async function takeSeat(
  entry: Omit<Entry, 'name' | 'store'>,
  options: SeatOptions,
): Promise<void> {
  const asks = isAsked(options);
  if (asks && !canAsk()) {
    throw new UsageError('The safety words cannot be shown on this terminal, so pass --yes.');
  }
  prepareDestination(options.out);
  const hasShare = entry.where instanceof Invitation || !isCoordinated(entry.where);
  const passphrase = hasShare ? await newPassphrase(options, asks) : undefined;
  const destination = { folder: options.out, passphrase };

  const seat = new Seat();
  let room: Place | undefined;
  // Closing the links ourselves tells the others at once.
  process.prependOnceListener('SIGINT', () => room?.leave());
  try {
    room = await enterRoom({ ...entry, name: options.name, store: seat.store });
    const { phase, settings, result } = await new Sitting(room, asks, options.out).untilKey();
    if (phase === 'coordinated') {
      const path = savePublicKey(options.out, result.publicKey);
      print([`Made the key, and saved its public part as ${path}`, ...table(keyRows(result.key))]);
      // Holders hear of one another through the coordinator alone, and may be slow to save.
      await stayForOthers(room, STAY_MS.asked);
    } else if (settings.purpose === 'modulus') {
      const path = savePublicFiles(options.out, result);
      print([`Made the modulus ${result.key.fingerprint}, and saved it as ${path}`]);
    } else {
      if (result.index > result.key.holders.length) {
        print([
          `Handed the key over, and saved its new public key as ${savePublicFiles(options.out, result)}`,
        ]);
      } else {
        await saveShare(seat, result, destination);
        room.markSaved();
      }
      const isSafe = await stayForOthers(room, asks ? STAY_MS.asked : STAY_MS.unasked);
      if (settings.change)
        say(isSafe ? AFTERWARDS.ready : AFTERWARDS.waiting, oldSharesWarning(settings.change));
    }
    await sleep(LAST_WORD_MS);
  } finally {
    room?.leave();
    if (asks) process.stdin.destroy();
    if (!(await seat.release())) {
      say(
        'A share that is not yet saved is kept on this computer: "keymoot rescue" writes it out.',
      );
    }
  }
}

async function saveShare(seat: Seat, result: Success, to: Destination): Promise<void> {
  const share = (await seat.vault.shares()).find(
    ({ key }) => sharesId(key) === sharesIdIn(result.key),
  );
  if (!share) throw new KeymootError('The share has been removed from where it was kept.');
  const path = await moveOut(seat, share, to, result.transcript.text).catch((error) => {
    throw new KeymootError(`The key is made, but your share is not saved. ${explain(error)}`);
  });
  const made = result.key.renewed ? `Finished the ${result.key.renewed.kind}` : 'Made the key';
  print([`${made}, and saved your share as ${path}`, ...table(keyRows(result.key))]);
  say('The file was read back, and works. Keep it secret, and keep a backup.');
}

/** Says whether everyone has saved. */
async function stayForOthers(room: Place, patienceMs: number): Promise<boolean> {
  let unsaved: readonly Member[] = [];
  const isSettled = (view: RoomView): boolean => {
    if (view.phase !== 'save' && view.phase !== 'coordinated') return true;
    unsaved = view.members.filter(({ saved }) => !saved);
    return view.coordinator?.gone || unsaved.every(({ gone, stopped }) => gone || stopped);
  };
  if (!isSettled(room.view())) {
    say(`Waiting for ${names(unsaved)} to save. You may leave with Ctrl-C.`);
  }
  const patience = sleep(patienceMs, undefined, { ref: false });
  await Promise.race([viewWhere(room, isSettled), untilStopped(), patience]);
  say(
    unsaved.length === 0
      ? 'Everyone has saved a working share of the same key. It is ready to use.'
      : `Do not rely on the key until you know that ${names(unsaved)} saved a share.`,
  );
  return unsaved.length === 0;
}
