import { decode } from '@msgpack/msgpack';
import { encodeMessage } from '../../codec/wire.ts';
import type { PeerId } from '../../net/network.ts';
import type { SaveView } from '../../room/room-view.ts';
import { seatStore } from './seat-stores.ts';

// How a seat's room ended. None of it is secret, so it outlasts the share, for a holder who reloads.

interface Parts {
  /** The room's last screen, as it first was. A key that was completed elsewhere has none. */
  readonly view: SaveView;
  /** Those who were heard to have saved their shares. */
  readonly ready: readonly PeerId[];
  /** The `sharesId` of the seat's own share, once its file has been loaded back. */
  readonly saved: string;
}

export type Ending = Partial<Parts>;

export async function endingOf(seat: string): Promise<Ending> {
  const read = async <K extends keyof Parts>(part: K): Promise<Parts[K] | undefined> => {
    const bytes = await seatStore(seat).get(`visit-${part}`);
    return bytes && (decode(bytes) as Parts[K]);
  };
  return { view: await read('view'), ready: await read('ready'), saved: await read('saved') };
}

export function keepEnding<K extends keyof Parts>(
  seat: string,
  part: K,
  value: Parts[K],
): Promise<void> {
  return seatStore(seat).set(`visit-${part}`, encodeMessage(value));
}
