import * as z from 'zod/mini';
import { unshared } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { isPlainText, toPlainText } from '../codec/text.ts';
import {
  bytesSchema,
  countSchema,
  decodeMessage,
  encodeMessage,
  MAX_MESSAGE_BYTES,
} from '../codec/wire.ts';
import type { Network, OpenNetwork, PeerId } from './network.ts';
import { Observable } from './observable.ts';
import { PIECE_BYTES, pieceOf } from './pieces.ts';

// Whoever made a link is its host. Visitors hand in files and get receipts, and fetch what the
// host has pinned up. They never hear from one another.

export const MAX_NOTE_LENGTH = 300;
export const MAX_HANDED_BYTES = MAX_MESSAGE_BYTES - 2 ** 10;
const MAX_PINNED_BYTES = 2 ** 30;
const MAX_PINS = 256;
const MAX_RECEIPT_LENGTH = 500;
/** One person may bring every holder's share to both stages, as in a rehearsal. */
const MAX_FILES_PER_VISITOR = 128;
/** Files from one visitor that may wait to be checked. */
const MAX_UNCHECKED = 4;
/** How many times over a visitor may fetch the board, since a broken link loses pieces. */
const MAX_FETCH_FACTOR = 3;

const pinKind = z.enum(['request', 'endorsement']);
const label = z.string().check(z.maxLength(64));
const note = z.string().check(z.maxLength(MAX_NOTE_LENGTH), z.refine(isPlainText));
const count = countSchema(0, MAX_PINNED_BYTES);

export const fromHost = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('board'),
    pins: z
      .array(z.strictObject({ kind: pinKind, label, size: count, note: z.optional(note) }))
      .check(z.maxLength(MAX_PINS)),
  }),
  z.strictObject({ kind: z.literal('piece'), label, offset: count, bytes: bytesSchema() }),
  z.strictObject({
    kind: z.literal('receipt'),
    id: count,
    good: z.boolean(),
    message: z.string().check(z.maxLength(MAX_RECEIPT_LENGTH), z.refine(isPlainText)),
  }),
  z.strictObject({ kind: z.literal('unable'), id: count }),
]);

const fromVisitor = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('fetch'), label, offset: count }),
  z.strictObject({ kind: z.literal('file'), id: count, bytes: bytesSchema() }),
]);

export type FromHost = z.infer<typeof fromHost>;
export type FromVisitor = z.infer<typeof fromVisitor>;

export interface Pin {
  readonly kind: z.infer<typeof pinKind>;
  /** Tells it from the others, and stays the same when the host's page is opened again. */
  readonly label: string;
  readonly file: File;
  /** What the host says it is. */
  readonly note?: string;
}

export interface TransferHostView {
  readonly server: Network['server'];
  /** A link on this server that others can open, whose fragment is the invitation's. */
  readonly link: string;
  readonly crossesNetworks: boolean;
  readonly visitors: number;
}

/**
 * Checks a file and stores it, or gives the reason that goes back to its sender. If it throws, the
 * file may be good, so its sender is told to send it some other way.
 */
export type TakeFile = (file: File) => Promise<string | undefined>;

export const CONNECTING: TransferHostView = {
  server: 'connecting',
  link: '',
  crossesNetworks: false,
  visitors: 0,
};

export class TransferHost extends Observable<TransferHostView> {
  readonly #network: Network;
  readonly #take: TakeFile;
  readonly #pins: Pin[] = [];
  readonly #use = new Map<PeerId, { files: number; unchecked: number; pieces: number }>();

  constructor(openNetwork: OpenNetwork, take: TakeFile, pins: readonly Pin[] = []) {
    super(CONNECTING);
    this.#take = take;
    this.#add(pins);
    this.#network = openNetwork({
      onChange: () => this.#update(),
      onLinked: (peer) => this.#announce(peer),
      onMessage: (peer, bytes) => void this.#read(peer, decodeMessage(fromVisitor, bytes)),
    });
  }

  /** Offers those files that are new to every visitor, now and later. None is ever taken down. */
  pin(pins: readonly Pin[]): void {
    this.#add(pins);
    for (const { id, linked } of this.#network.contacts.values()) if (linked) this.#announce(id);
  }

  #add(pins: readonly Pin[]): void {
    if (pins.some((pin) => !note.safeParse(pin.note ?? '').success)) {
      throw new KeymootError(`The note must be one line of at most ${MAX_NOTE_LENGTH} characters.`);
    }
    const fresh = pins.filter((pin) => this.#pins.every(({ label }) => label !== pin.label));
    this.#pins.push(...fresh.slice(0, MAX_PINS - this.#pins.length));
  }

  close(): void {
    this.#network.close();
  }

  #update(): void {
    const { server, contacts, link, crossesNetworks } = this.#network;
    const present = [...contacts.values()].filter(({ gone }) => !gone);
    this.#network.want(present.map(({ id }) => id));
    const visitors = present.filter(({ linked }) => linked).length;
    this.show({ server, link, crossesNetworks, visitors });
  }

  #announce(peer: PeerId): void {
    const pins = this.#pins.map(({ file, ...pin }) => ({ ...pin, size: file.size }));
    this.#send(peer, { kind: 'board', pins });
  }

  async #read(peer: PeerId, message: FromVisitor | undefined): Promise<void> {
    const use = this.#use.get(peer) ?? { files: 0, unchecked: 0, pieces: 0 };
    this.#use.set(peer, use);
    if (message?.kind === 'fetch') {
      const { label, offset } = message;
      const file = this.#pins.find((pin) => pin.label === label)?.file;
      const pieces = this.#pins.reduce((sum, { file }) => sum + file.size / PIECE_BYTES + 1, 0);
      if (!file || ++use.pieces > MAX_FETCH_FACTOR * pieces) return;
      const bytes = await pieceOf(file, offset);
      this.#send(peer, { kind: 'piece', label, offset, bytes });
    } else if (message && ++use.files <= MAX_FILES_PER_VISITOR && use.unchecked < MAX_UNCHECKED) {
      use.unchecked++;
      const { id } = message;
      const file = new File([unshared(message.bytes)], 'Sent by link');
      const reply = await this.#take(file).then(
        (reason): FromHost => {
          const cause = (reason ?? '').replace(`${file.name}: `, '').slice(0, MAX_RECEIPT_LENGTH);
          return { kind: 'receipt', id, good: !reason, message: toPlainText(cause) };
        },
        (): FromHost => ({ kind: 'unable', id }),
      );
      use.unchecked--;
      this.#send(peer, reply);
    }
  }

  #send(peer: PeerId, message: FromHost): void {
    this.#network.send(peer, encodeMessage(message));
  }
}
