import * as z from 'zod/mini';
import { explain, KeymootError } from '../codec/error.ts';
import { bytesSchema, countSchema, decodeMessage, encodeMessage } from '../codec/wire.ts';
import { MAX_ZIP_BYTES } from '../formats/tally/zip.ts';
import type { Turn } from '../storage/turn.ts';
import type { Contact, Network, OpenNetwork, PeerId } from './network.ts';
import { Observable } from './observable.ts';
import { Download, pieceOf } from './pieces.ts';

// The browsers that keep one tally meet in a room that only they can find. Each gives its term as
// its name, so the earlier collector stops even if no direct link can be made. It comes back as
// `leaving`, and the other fetches its copy.

const LEAVING = 'leaving';

const offset = countSchema(0, MAX_ZIP_BYTES);
const messageSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('fetch'), offset }),
  z.strictObject({ kind: z.literal('piece'), offset, size: offset, bytes: bytesSchema() }),
  z.strictObject({ kind: z.literal('stored') }),
  z.strictObject({ kind: z.literal('refused') }),
]);
type Message = z.infer<typeof messageSchema>;

/** The tally as this browser keeps it. Each change is durable once it resolves. */
export interface Keeper {
  giveWay(term: number): Promise<void>;
  copy(): Promise<File>;
  passedOn(): Promise<void>;
  takeOver(copy: File): Promise<void>;
}

export interface CollectorsView {
  readonly server: Network['server'];
  /** How many of the other browsers are here. */
  readonly visitors: number;
  /** Why the entries could not be passed on. */
  readonly problem?: string;
}

/** What the others know a browser by. When it changes, the browser joins them afresh. */
export function collectorName({ role, term }: Turn): string | undefined {
  if (role === 'stopped') return undefined;
  return role === 'leaving' ? LEAVING : String(term);
}

export class Collectors extends Observable<CollectorsView> {
  readonly #name: string;
  readonly #network: Network;
  readonly #keeper: Keeper;
  readonly #downloads = new Map<PeerId, Download>();
  #copy: Promise<File> | undefined;
  #gaveWay = false;

  constructor(name: string, openNetwork: OpenNetwork, keeper: Keeper) {
    super({ server: 'connecting', visitors: 0 });
    this.#name = name;
    this.#keeper = keeper;
    this.#network = openNetwork({
      onChange: () => this.#update(),
      onLinked: (peer) => this.#linked(peer),
      onMessage: (peer, bytes) => this.#attempt(this.#read(peer, bytes)),
    });
  }

  close(): void {
    this.#network.close();
  }

  #update(): void {
    const { server, contacts } = this.#network;
    const present = [...contacts.values()].filter(({ gone }) => !gone);
    const isLeaving = this.#name === LEAVING;
    const partners = present.filter(({ name }) => (name === LEAVING) !== isLeaving);
    this.#network.want(partners.map(({ id }) => id));
    const successor = present.find((other) => this.#comesBefore(other));
    if (successor && !this.#gaveWay) {
      this.#gaveWay = true;
      this.#attempt(this.#keeper.giveWay(Number(successor.name)));
    }
    this.show({ ...this.view(), server, visitors: present.length });
  }

  /** Two have one term only if a whole profile was copied. */
  #comesBefore({ name, id }: Contact): boolean {
    if (name === LEAVING) return false;
    return name === this.#name ? id > this.#network.self : Number(name) > Number(this.#name);
  }

  #linked(peer: PeerId): void {
    if (this.#name === LEAVING) return;
    this.#downloads.set(peer, new Download());
    this.#send(peer, { kind: 'fetch', offset: 0 });
  }

  async #read(peer: PeerId, bytes: Uint8Array): Promise<void> {
    const message = decodeMessage(messageSchema, bytes);
    if (message?.kind === 'piece') return this.#keep(peer, message);
    if (!message || this.#name !== LEAVING) return;
    if (message.kind === 'stored') return this.#keeper.passedOn();
    if (message.kind === 'refused') {
      throw new KeymootError(
        'The other browser could not take the entries, and its page says why.',
      );
    }
    this.#copy ??= this.#keeper.copy();
    const [copy, { offset }] = [await this.#copy, message];
    this.#send(peer, {
      kind: 'piece',
      offset,
      size: copy.size,
      bytes: await pieceOf(copy, offset),
    });
  }

  async #keep(peer: PeerId, piece: Extract<Message, { kind: 'piece' }>): Promise<void> {
    const { offset, size, bytes } = piece;
    const download = this.#downloads.get(peer);
    if (!download?.add(offset, bytes, size)) return;
    if (download.offset < size) return this.#send(peer, { kind: 'fetch', offset: download.offset });
    this.#downloads.delete(peer);
    await this.#keeper.takeOver(download.file("The other browser's copy")).catch((error) => {
      this.#send(peer, { kind: 'refused' });
      throw error;
    });
    this.#send(peer, { kind: 'stored' });
  }

  #attempt(step: Promise<void>): void {
    step.catch((error) => this.show({ ...this.view(), problem: explain(error) }));
  }

  #send(peer: PeerId, message: Message): void {
    this.#network.send(peer, encodeMessage(message));
  }
}
