import { equalBytes } from '../../codec/bytes.ts';
import { encodeMessage } from '../../codec/wire.ts';
import type { Network, PeerId } from '../../net/network.ts';
import type { HolderSignatures } from '../../storage/signing-checkpoint.ts';
import type { Bulletin, FromHub, StarProposal } from './star-messages.ts';

/** News is gathered up for this long, and a millisecond more for each holder. */
const PAUSE_MS = 100;

export interface News {
  readonly proposal: StarProposal;
  readonly bulletin: Bulletin;
  /** The signatures so far, and those who lack some. */
  readonly signatures?: { readonly known: HolderSignatures[]; readonly to: readonly PeerId[] };
}

/** What has gone over one link. */
interface Told {
  proposal?: StarProposal;
  bulletin?: Uint8Array;
  signatures?: Uint8Array;
}

/**
 * Keeps every holder up to date. A crowd makes a great deal of news, so it goes out at intervals,
 * and the roster only from the first seat that has changed.
 */
export class Herald {
  readonly #network: Network;
  readonly #told = new Map<PeerId, Told>();
  #news: News | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(network: Network) {
    this.#network = network;
  }

  /** Call when a link is new, since the last may have lost anything. */
  forget(id: PeerId): void {
    this.#told.delete(id);
  }

  announce(news: News): void {
    // Holders must hear that an attempt has begun or ended before they hear of the next.
    if (this.#news?.bulletin.state !== news.bulletin.state) this.flush();
    this.#news = news;
    this.#timer ??= setTimeout(() => this.flush(), PAUSE_MS + news.proposal.seats.length);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#news) return;
    const { proposal, bulletin, signatures } = this.#news;
    const encoded = encodeMessage(bulletin);
    for (const { id } of proposal.seats) {
      const told = this.#told.get(id) ?? {};
      if (told.proposal === proposal && isSame(told.bulletin, encoded)) continue;
      const changed = proposal.seats.findIndex((seat, i) => seat !== told.proposal?.seats[i]);
      const kept = changed === -1 ? proposal.seats.length : changed;
      const rest = { ...proposal, seats: proposal.seats.slice(kept) };
      const message: FromHub = { kind: 'bulletin', bulletin, proposal: rest, kept };
      this.#network.send(id, encodeMessage(message));
      this.#told.set(id, { ...told, proposal, bulletin: encoded });
    }
    if (!signatures) return;
    const { known, to } = signatures;
    const message = encodeMessage({ kind: 'signatures', signatures: known } satisfies FromHub);
    for (const id of to.filter((id) => !isSame(this.#told.get(id)?.signatures, message))) {
      this.#network.send(id, message);
      this.#told.set(id, { ...this.#told.get(id), signatures: message });
    }
  }
}

function isSame(told: Uint8Array | undefined, news: Uint8Array): boolean {
  return told !== undefined && equalBytes(told, news);
}
