import {
  type ClientMessage,
  type IceServer,
  MAX_SEALED_LENGTH,
  type ServerMessage,
  serverMessage,
} from '../../signaling-server/messages.ts';
import type { Signer } from '../identity/signing.ts';
import type { Invitation } from './invitation.ts';
import type { ServerTrouble } from './network.ts';
import { type Note, openNote, sealNote } from './notes.ts';

const JOIN_TIMEOUT_MS = 15_000;
/** The longest honest frame is `joined` in a crowded room, or a relay. */
const MAX_FRAME_LENGTH = 8 * MAX_SEALED_LENGTH;

export interface SignallingOptions {
  /** Where the app is served. The WebSocket is at `signal` beside it. */
  readonly pageUrl: string;
  readonly invitation: Invitation;
  readonly signer: Signer;
  /** Whether to open the room, or expect it to be open. */
  readonly create: boolean;
  readonly WebSocket: typeof WebSocket;
}

export interface SignallingListener {
  onJoined(iceServers: IceServer[], publicUrl: string | undefined): void;
  onSocket(socket: string): void;
  onSocketLeft(socket: string): void;
  onNote(socket: string, author: Uint8Array, note: Note): void;
  onTrouble(trouble: ServerTrouble): void;
}

/** Sealed, signed notes to and from the other sockets of one room. */
export class Signalling {
  readonly #options: SignallingOptions;
  readonly #listener: SignallingListener;
  readonly #socket: WebSocket;
  readonly #joinTimer: ReturnType<typeof setTimeout>;
  #self: string | undefined;
  #ended = false;
  // Signing and checking take time, and an offer must not overtake its hello.
  #sending: Promise<void> = Promise.resolve();
  #receiving: Promise<void> = Promise.resolve();

  constructor(options: SignallingOptions, listener: SignallingListener) {
    this.#options = options;
    this.#listener = listener;
    const url = new URL('signal', options.pageUrl);
    url.protocol = url.protocol === 'https:' ? 'wss:' : 'ws:';
    this.#socket = new options.WebSocket(url);
    this.#joinTimer = setTimeout(() => this.#end('unreachable'), JOIN_TIMEOUT_MS);
    this.#socket.onopen = () =>
      this.#write({ type: 'join', room: options.invitation.roomId, create: options.create });
    this.#socket.onmessage = ({ data }) => this.#inTurn(() => this.#read(parseFrame(data)));
    this.#socket.onclose = () =>
      this.#inTurn(async () => this.#end(this.#self ? 'lost' : 'unreachable'));
    // A close always follows, but under Node an error with no listener is fatal.
    this.#socket.onerror = () => {};
  }

  send(to: string, note: Note): void {
    const { invitation, signer } = this.#options;
    this.#sending = this.#sending
      .then(async () => {
        if (!this.#self) return;
        const sealed = await sealNote(invitation, signer, { from: this.#self, to }, note);
        this.#write({ type: 'relay', to, sealed });
      })
      .catch(() => this.#end('lost'));
  }

  close(): void {
    this.#ended = true;
    clearTimeout(this.#joinTimer);
    this.#socket.close();
  }

  #inTurn(step: () => Promise<void>): void {
    this.#receiving = this.#receiving.then(() => (this.#ended ? undefined : step()));
  }

  async #read(message: ServerMessage | undefined): Promise<void> {
    if (!message) {
      this.#end(this.#self ? 'lost' : 'unreachable');
    } else if (message.type === 'refused') {
      this.#end(message.reason);
    } else if (message.type === 'joined') {
      clearTimeout(this.#joinTimer);
      this.#self = message.self;
      this.#listener.onJoined(message.iceServers, message.publicUrl);
      for (const socket of message.others) this.#listener.onSocket(socket);
    } else if (message.type === 'arrived') {
      this.#listener.onSocket(message.socket);
    } else if (message.type === 'left') {
      this.#listener.onSocketLeft(message.socket);
    } else if (message.type === 'relay' && this.#self) {
      const route = { from: message.from, to: this.#self };
      const opened = await openNote(this.#options.invitation, route, message.sealed);
      if (opened && !this.#ended) this.#listener.onNote(message.from, opened.author, opened.note);
    }
  }

  #write(message: ClientMessage): void {
    if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #end(trouble: ServerTrouble): void {
    if (this.#ended) return;
    this.close();
    this.#listener.onTrouble(trouble);
  }
}

function parseFrame(data: unknown): ServerMessage | undefined {
  if (typeof data !== 'string' || data.length > MAX_FRAME_LENGTH) return undefined;
  try {
    return serverMessage.safeParse(JSON.parse(data)).data;
  } catch {
    return undefined;
  }
}
