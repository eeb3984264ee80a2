import * as z from 'zod/mini';
import { unshared } from '../codec/bytes.ts';
import { explain, KeymootError } from '../codec/error.ts';
import { isPlainText } from '../codec/text.ts';
import { bytesSchema, decodeMessage, encodeMessage, MAX_MESSAGE_BYTES } from '../codec/wire.ts';
import type { Invitation } from './invitation.ts';
import { type Network, type OpenNetwork, type PeerId, signingKeyOf } from './network.ts';
import { Observable } from './observable.ts';
import { ENTRY_TIMEOUT_MS, noConnectionTo, SERVER_TROUBLE } from './trouble.ts';

// A decryption link. The asker is the hub, and holders never hear one another's parts.

export const MAX_NOTE_LENGTH = 300;
/** A part is a little smaller than its request, and both must fit in one message. */
const MAX_REQUEST_BYTES = MAX_MESSAGE_BYTES - 2 ** 16;
/** One person may bring every holder's share, as in a rehearsal. */
const MAX_PARTS_PER_VISITOR = 32;
const RECEIPT_TIMEOUT_MS = 20_000;

const sentence = z.string().check(z.maxLength(MAX_NOTE_LENGTH), z.refine(isPlainText));
const fromAsker = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('request'), file: bytesSchema(), note: sentence }),
  z.strictObject({
    kind: z.literal('receipt'),
    part: z.int(),
    good: z.boolean(),
    message: sentence,
  }),
]);
const fromHolder = z.strictObject({ kind: z.literal('part'), part: z.int(), file: bytesSchema() });

export interface Receipt {
  readonly good: boolean;
  readonly message: string;
}

export type AskerView =
  | { readonly phase: 'opening' }
  | {
      readonly phase: 'open';
      readonly link: string;
      readonly crossesNetworks: boolean;
      readonly visitors: number;
    }
  | { readonly phase: 'closed'; readonly message: string };

export interface AskerOptions {
  readonly openNetwork: OpenNetwork;
  /** The content of the request's file. */
  readonly request: Uint8Array;
  /** What the asker says the request is. */
  readonly note: string;
  /** Checks a part's proof and keeps it. The receipt goes back to its sender. */
  onPart(file: File): Promise<Receipt>;
}

/** Offers a request to everyone who opens the link, and takes their parts. */
export class Asker extends Observable<AskerView> {
  readonly #options: AskerOptions;
  readonly #network: Network;
  readonly #partsFrom = new Map<PeerId, number>();

  constructor(options: AskerOptions) {
    super({ phase: 'opening' });
    const { request, note } = options;
    if (request.length > MAX_REQUEST_BYTES) {
      throw new KeymootError(
        'This request is too large for a link, so send it to the holders as a file.',
      );
    }
    if (!sentence.safeParse(note).success) {
      throw new KeymootError(`The note must be one line of at most ${MAX_NOTE_LENGTH} characters.`);
    }
    this.#options = options;
    this.#network = options.openNetwork({
      onChange: () => this.#update(),
      onLinked: (peer) => this.#send(peer, { kind: 'request', file: request, note }),
      onMessage: (peer, bytes) => void this.#read(peer, bytes),
    });
  }

  close(): void {
    this.show({ phase: 'closed', message: 'The link is closed.' });
    this.#network.close();
  }

  #update(): void {
    const { server, contacts, link, crossesNetworks } = this.#network;
    if (server === 'connecting' || this.view().phase === 'closed') return;
    const present = [...contacts.values()].filter(({ gone }) => !gone);
    this.#network.want(present.map(({ id }) => id));
    if (server === 'joined' || server === 'lost') {
      this.show({
        phase: 'open',
        link,
        crossesNetworks,
        visitors: present.filter(({ linked }) => linked).length,
      });
    } else {
      this.show({ phase: 'closed', message: SERVER_TROUBLE[server] });
    }
  }

  async #read(peer: PeerId, bytes: Uint8Array): Promise<void> {
    const count = (this.#partsFrom.get(peer) ?? 0) + 1;
    this.#partsFrom.set(peer, count);
    if (count > MAX_PARTS_PER_VISITOR) return;
    const sent = decodeMessage(fromHolder, bytes);
    // A malformed message is reported like any other part that cannot be read.
    const file = new File([unshared(sent?.file ?? bytes)], 'A part sent by link');
    const { good, message } = await this.#options
      .onPart(file)
      .catch((error) => ({ good: false, message: explain(error) }));
    this.#send(peer, {
      kind: 'receipt',
      part: sent?.part ?? 0,
      good,
      message: message.slice(0, MAX_NOTE_LENGTH),
    });
  }

  #send(peer: PeerId, message: z.infer<typeof fromAsker>): void {
    this.#network.send(peer, encodeMessage(message));
  }
}

/** `delivered` means that the asker has checked the part and said so. */
export type Delivery =
  | { readonly state: 'sending' | 'delivered' | 'undelivered' }
  | { readonly state: 'rejected'; readonly message: string };

export interface AskedView {
  readonly phase: 'asked';
  /** What they call themselves. Only the link's sender vouches for it. */
  readonly asker: string;
  readonly note: string;
  readonly request: File;
  readonly delivery?: Delivery;
}

export type AnswererView =
  | { readonly phase: 'joining' }
  | { readonly phase: 'closed'; readonly message: string }
  | AskedView;

/** Fetches the request from the asker that the link names, and hands a part to nobody else. */
export class Answerer extends Observable<AnswererView> {
  readonly #invitation: Invitation;
  readonly #network: Network;
  #asker: PeerId | undefined;
  /** The part that awaits a receipt. */
  #pending: z.infer<typeof fromHolder> | undefined;
  #partsSent = 0;
  #timer: ReturnType<typeof setTimeout>;

  constructor(invitation: Invitation, openNetwork: OpenNetwork) {
    super({ phase: 'joining' });
    this.#invitation = invitation;
    this.#network = openNetwork({
      onChange: () => this.#update(),
      onLinked: () => this.#transmit(),
      onMessage: (_, bytes) => this.#read(decodeMessage(fromAsker, bytes)),
    });
    const giveUp = (): void =>
      this.#fail(this.#asker ? noConnectionTo('the asker') : SERVER_TROUBLE.expired);
    this.#timer = setTimeout(giveUp, ENTRY_TIMEOUT_MS);
  }

  /** Sends the content of a decryption share's file. The view says what became of it. */
  send(file: Uint8Array): void {
    this.#pending = { kind: 'part', part: ++this.#partsSent, file };
    this.#setDelivery({ state: 'sending' });
    this.#timer = setTimeout(() => this.#setDelivery({ state: 'undelivered' }), RECEIPT_TIMEOUT_MS);
    this.#transmit();
    this.#update();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#network.close();
  }

  #transmit(): void {
    if (this.#asker && this.#pending) this.#network.send(this.#asker, encodeMessage(this.#pending));
  }

  #update(): void {
    const { server, contacts } = this.#network;
    const asker = [...contacts.values()].find(({ id }) =>
      this.#invitation.isHost(signingKeyOf(id)),
    );
    this.#asker = asker?.id;
    if (asker) this.#network.want([asker.id]);
    if (asker?.gone && this.#pending) this.#setDelivery({ state: 'undelivered' });
    if (server !== 'connecting' && server !== 'joined') this.#fail(SERVER_TROUBLE[server]);
    else if (asker?.gone) this.#fail(SERVER_TROUBLE.expired);
  }

  #read(message: z.infer<typeof fromAsker> | undefined): void {
    if (!message) {
      this.#fail('The asker sent a malformed message.');
    } else if (message.kind === 'receipt') {
      if (message.part !== this.#pending?.part) return;
      this.#pending = undefined;
      this.#setDelivery(
        message.good ? { state: 'delivered' } : { state: 'rejected', message: message.message },
      );
    } else if (this.view().phase === 'joining') {
      // Only the first request counts, so that it cannot be swapped under the holder's finger.
      clearTimeout(this.#timer);
      const asker = this.#network.contacts.get(this.#asker ?? '')?.name ?? '';
      const request = new File([unshared(message.file)], 'The request');
      this.show({ phase: 'asked', asker, note: message.note, request });
    }
  }

  #setDelivery(delivery: Delivery): void {
    const view = this.view();
    clearTimeout(this.#timer);
    if (view.phase === 'asked') this.show({ ...view, delivery });
  }

  /** Once the request is here, the holder can still answer it by file, so the page stays. */
  #fail(message: string): void {
    if (this.view().phase !== 'joining') return;
    this.show({ phase: 'closed', message });
    this.close();
  }
}
