import { unshared } from '../codec/bytes.ts';
import { decodeMessage, encodeMessage } from '../codec/wire.ts';
import type { Invitation } from './invitation.ts';
import { type Network, type OpenNetwork, type PeerId, signingKeyOf } from './network.ts';
import { Observable } from './observable.ts';
import {
  type FromPostbox,
  type FromVisitor,
  fromPostbox,
  MAX_HANDED_BYTES,
  PIECE_BYTES,
  type Pin,
} from './postbox.ts';

const LINK_TIMEOUT_MS = 20_000;
/** Long enough to send a large entry over a slow line, and to have its proofs checked. */
const RECEIPT_TIMEOUT_MS = 90_000;

type Listing = Extract<FromPostbox, { kind: 'board' }>['pins'][number];

/** `delivered` means that the organiser has checked and stored the file, and said so. */
export type Handover =
  | { readonly state: 'delivered' | 'undelivered' }
  | { readonly state: 'rejected'; readonly message: string };

export interface CourierView {
  /** `away` can still turn into `linked`. */
  readonly organiser: 'seeking' | 'linked' | 'away';
  /** What has been fetched whole, in the order in which it was pinned up. */
  readonly pins: readonly Pin[];
  /** How much has come of the file that is being fetched. */
  readonly fetching?: { readonly done: number; readonly total: number } | undefined;
}

/** Visits the postbox of the organiser that the link names, and talks to nobody else. */
export class Courier extends Observable<CourierView> {
  readonly #invitation: Invitation;
  readonly #network: Network;
  readonly #waiting = new Map<number, { bytes: Uint8Array; settle(handover: Handover): void }>();
  readonly #linkTimer: ReturnType<typeof setTimeout>;
  #organiser: PeerId | undefined;
  #board: readonly Listing[] = [];
  #wanted: Listing | undefined;
  #pieces: Uint8Array<ArrayBuffer>[] = [];
  #handed = 0;

  constructor(invitation: Invitation, openNetwork: OpenNetwork) {
    super({ organiser: 'seeking', pins: [] });
    this.#invitation = invitation;
    this.#network = openNetwork({
      onChange: () => this.#update(),
      onLinked: () => this.#linked(),
      onMessage: (_, bytes) => this.#read(decodeMessage(fromPostbox, bytes)),
    });
    this.#linkTimer = setTimeout(() => this.#giveUp(), LINK_TIMEOUT_MS);
  }

  async hand(file: File): Promise<Handover> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (bytes.length > MAX_HANDED_BYTES || this.view().organiser === 'away') {
      return { state: 'undelivered' };
    }
    const id = ++this.#handed;
    return new Promise((resolve) => {
      const settle = (handover: Handover): void => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        resolve(handover);
      };
      const timer = setTimeout(() => settle({ state: 'undelivered' }), RECEIPT_TIMEOUT_MS);
      this.#waiting.set(id, { bytes, settle });
      if (this.view().organiser === 'linked') this.#send({ kind: 'file', id, bytes });
    });
  }

  close(): void {
    this.#network.close();
    this.#giveUp();
  }

  #giveUp(): void {
    clearTimeout(this.#linkTimer);
    for (const { settle } of this.#waiting.values()) settle({ state: 'undelivered' });
    this.show({ ...this.view(), organiser: 'away' });
  }

  #update(): void {
    const { server, contacts } = this.#network;
    const organiser = [...contacts.values()].find(({ id }) =>
      this.#invitation.isHost(signingKeyOf(id)),
    );
    this.#organiser = organiser?.id;
    if (organiser) this.#network.want([organiser.id]);
    if (organiser ? organiser.gone : server !== 'connecting' && server !== 'joined') this.#giveUp();
  }

  /** A new link may have lost messages, and the organiser takes the same file twice as once. */
  #linked(): void {
    clearTimeout(this.#linkTimer);
    // The organiser's page may have been reloaded, and what it has pinned up may have changed.
    this.#wanted = undefined;
    this.#pieces = [];
    this.show({ ...this.view(), organiser: 'linked' });
    for (const [id, { bytes }] of this.#waiting) this.#send({ kind: 'file', id, bytes });
  }

  #read(message: FromPostbox | undefined): void {
    if (message?.kind === 'receipt') {
      const { id, good, message: reason } = message;
      this.#waiting
        .get(id)
        ?.settle(good ? { state: 'delivered' } : { state: 'rejected', message: reason });
    } else if (message?.kind === 'unable') {
      this.#waiting.get(message.id)?.settle({ state: 'undelivered' });
    } else if (message?.kind === 'board') {
      this.#board = message.pins;
      if (!this.#wanted) this.#fetch(this.view().pins);
    } else if (message) {
      this.#keep(message);
    }
  }

  #keep({ label, offset, bytes }: Extract<FromPostbox, { kind: 'piece' }>): void {
    const { pins } = this.view();
    const wanted = this.#wanted;
    if (label !== wanted?.label || offset !== this.#pieces.length * PIECE_BYTES) return;
    if (bytes.length !== Math.min(PIECE_BYTES, wanted.size - offset)) return;
    this.#pieces.push(unshared(bytes));
    if (offset + bytes.length < wanted.size) {
      this.#fetch(pins);
    } else {
      const file = new File(this.#pieces.splice(0), `The ${wanted.kind}`);
      this.#fetch([...pins, { kind: wanted.kind, label, file }]);
    }
  }

  /** One piece at a time, so that neither end ever queues more. */
  #fetch(pins: readonly Pin[]): void {
    const isNew = ({ label }: Listing): boolean => pins.every((pin) => pin.label !== label);
    const next = this.#pieces.length > 0 ? this.#wanted : this.#board.find(isNew);
    this.#wanted = next;
    const offset = this.#pieces.length * PIECE_BYTES;
    this.show({ ...this.view(), pins, fetching: next && { done: offset, total: next.size } });
    if (next) this.#send({ kind: 'fetch', label: next.label, offset });
  }

  #send(message: FromVisitor): void {
    if (this.#organiser) this.#network.send(this.#organiser, encodeMessage(message));
  }
}
