import { decodeMessage, encodeMessage } from '../codec/wire.ts';
import type { Closure } from './closure.ts';
import type { Invitation } from './invitation.ts';
import { type Network, type OpenNetwork, type PeerId, signingKeyOf } from './network.ts';
import { Observable } from './observable.ts';
import { Download } from './pieces.ts';
import {
  type FromHost,
  type FromVisitor,
  fromHost,
  MAX_HANDED_BYTES,
  type Pin,
} from './transfer-host.ts';

const LINK_TIMEOUT_MS = 20_000;
/** Long enough to send a large entry over a slow line, and to have its proofs checked. */
const RECEIPT_TIMEOUT_MS = 90_000;

type Listing = Extract<FromHost, { kind: 'board' }>['pins'][number];

/** `delivered` means that the host has checked and stored the file, and said so. */
export type Handover =
  | { readonly state: 'delivered' | 'undelivered' }
  | { readonly state: 'rejected'; readonly message: string };

export interface TransferClientView {
  /** `away` can still turn into `linked`. */
  readonly host: 'seeking' | 'linked' | 'away';
  /** Why the host is away. */
  readonly closure?: Closure;
  /** What the host calls themselves. Only the link's sender vouches for it. */
  readonly hostName?: string;
  /** What has been fetched whole, in the order in which it was pinned up. */
  readonly pins: readonly Pin[];
  /** How much has come of the file that is being fetched. */
  readonly fetching?: { readonly done: number; readonly total: number } | undefined;
}

/** Visits the host that the link names, and talks to nobody else. */
export class TransferClient extends Observable<TransferClientView> {
  readonly #invitation: Invitation;
  readonly #network: Network;
  readonly #waiting = new Map<number, { bytes: Uint8Array; settle(handover: Handover): void }>();
  readonly #linkTimer: ReturnType<typeof setTimeout>;
  #host: PeerId | undefined;
  #board: readonly Listing[] = [];
  #wanted: Listing | undefined;
  #download = new Download();
  #handed = 0;

  constructor(invitation: Invitation, openNetwork: OpenNetwork) {
    super({ host: 'seeking', pins: [] });
    this.#invitation = invitation;
    this.#network = openNetwork({
      onChange: () => this.#update(),
      onLinked: () => this.#linked(),
      onMessage: (_, bytes) => this.#read(decodeMessage(fromHost, bytes)),
    });
    const giveUp = (): void =>
      this.#giveUp(this.#host ? { code: 'no-link', by: 'host' } : { code: 'expired' });
    this.#linkTimer = setTimeout(giveUp, LINK_TIMEOUT_MS);
  }

  async hand(file: File): Promise<Handover> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (bytes.length > MAX_HANDED_BYTES || this.view().host === 'away') {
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
      if (this.view().host === 'linked') this.#send({ kind: 'file', id, bytes });
    });
  }

  close(): void {
    this.#network.close();
    this.#giveUp({ code: 'left' });
  }

  #giveUp(closure: Closure): void {
    clearTimeout(this.#linkTimer);
    for (const { settle } of this.#waiting.values()) settle({ state: 'undelivered' });
    this.show({ ...this.view(), host: 'away', closure });
  }

  #update(): void {
    const { server, contacts } = this.#network;
    const host = [...contacts.values()].find(({ id }) => this.#invitation.isHost(signingKeyOf(id)));
    this.#host = host?.id;
    if (host) this.#network.want([host.id]);
    if (host?.gone) this.#giveUp({ code: 'expired' });
    if (!host && server !== 'connecting' && server !== 'joined') this.#giveUp({ code: server });
  }

  /** A new link may have lost messages, and the host takes the same file twice as once. */
  #linked(): void {
    clearTimeout(this.#linkTimer);
    // The host's page may have been reloaded, and what it has pinned up may have changed.
    this.#wanted = undefined;
    this.#download = new Download();
    const hostName = this.#network.contacts.get(this.#host ?? '')?.name;
    this.show({ ...this.view(), host: 'linked', hostName, closure: undefined });
    for (const [id, { bytes }] of this.#waiting) this.#send({ kind: 'file', id, bytes });
  }

  #read(message: FromHost | undefined): void {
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

  #keep({ label, offset, bytes }: Extract<FromHost, { kind: 'piece' }>): void {
    const { pins } = this.view();
    if (label !== this.#wanted?.label) return;
    const { size, ...pin } = this.#wanted;
    if (!this.#download.add(offset, bytes, size)) return;
    if (this.#download.offset < size) {
      this.#fetch(pins);
    } else {
      const file = this.#download.file(`The ${pin.kind}`);
      this.#download = new Download();
      this.#fetch([...pins, { ...pin, file }]);
    }
  }

  #fetch(pins: readonly Pin[]): void {
    const isNew = ({ label }: Listing): boolean => pins.every((pin) => pin.label !== label);
    const { offset } = this.#download;
    const next = offset > 0 ? this.#wanted : this.#board.find(isNew);
    this.#wanted = next;
    this.show({ ...this.view(), pins, fetching: next && { done: offset, total: next.size } });
    if (next) this.#send({ kind: 'fetch', label: next.label, offset });
  }

  #send(message: FromVisitor): void {
    if (this.#host) this.#network.send(this.#host, encodeMessage(message));
  }
}
