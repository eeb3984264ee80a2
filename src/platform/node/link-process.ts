import { type ChildProcess, fork } from 'node:child_process';
import { KeymootError } from '../../codec/error.ts';
import { checkSendable } from '../../net/chunking.ts';
import type { LinkListener, LinkOptions, PeerLink } from '../../net/link.ts';
import type { Signal } from '../../net/signalling-messages.ts';

type Traffic = { kind: 'signal'; signal: Signal } | { kind: 'message'; message: Uint8Array };
type Deed = Traffic | { kind: 'open'; options: LinkOptions } | { kind: 'close' };
type Event = Traffic | { kind: 'open' } | { kind: 'broken' };

export type LinkCommand = Deed & { id: number };
export type LinkEvent = (Event & { id: number }) | { kind: 'ready' };

const BUILT_FILE = './links.node.js';
const NO_WEBRTC =
  'A seat in a terminal needs the optional package @roamhq/wrtc, which is missing or does not run here, so install it or use a browser.';

/**
 * Keeps a terminal's WebRTC links in a child process. The native addon has data races that can
 * end its process, as when a peer closes a channel during a `send`. Kept apart, that only breaks
 * the links, which the room rebuilds.
 */
export class LinkProcess {
  readonly #links = new Map<number, { isOpen: boolean; readonly listener: LinkListener }>();
  #child: ChildProcess | undefined;
  #lastId = 0;

  /** Rejects if there is no WebRTC on this computer. */
  static start(): Promise<LinkProcess> {
    const links = new LinkProcess();
    return new Promise((resolve, reject) => {
      const refuse = (): void => reject(new KeymootError(NO_WEBRTC));
      const child = links.#running();
      child.once('message', () => resolve(links));
      child.once('error', refuse).once('disconnect', refuse);
    });
  }

  open(options: LinkOptions, listener: LinkListener): PeerLink {
    const id = ++this.#lastId;
    const [links, child] = [this.#links, this.#running()];
    const isOpen = (): boolean => links.get(id)?.isOpen ?? false;
    const order = (deed: Deed): void => {
      if (links.has(id) && child.connected) child.send({ ...deed, id } satisfies LinkCommand);
    };
    links.set(id, { isOpen: false, listener });
    order({ kind: 'open', options });
    this.#holdWhileLinked();
    return {
      get isOpen(): boolean {
        return isOpen();
      },
      signal: (signal) => order({ kind: 'signal', signal }),
      send: (message) => {
        checkSendable(message);
        if (isOpen()) order({ kind: 'message', message });
      },
      close: () => {
        order({ kind: 'close' });
        links.delete(id);
        this.#holdWhileLinked();
      },
    };
  }

  #running(): ChildProcess {
    if (this.#child) return this.#child;
    const child = fork(new URL(BUILT_FILE, import.meta.url), {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const lose = (): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      child.kill();
      // A copy, since a listener may open a new link.
      for (const id of [...this.#links.keys()]) this.#hear({ kind: 'broken', id });
    };
    child.on('message', (news: LinkEvent) => this.#hear(news));
    child.on('error', lose).on('disconnect', lose).unref();
    this.#child = child;
    return child;
  }

  #hear(news: LinkEvent): void {
    if (news.kind === 'ready') {
      this.#holdWhileLinked();
      return;
    }
    const link = this.#links.get(news.id);
    if (!link) return;
    if (news.kind === 'signal') {
      link.listener.onSignal(news.signal);
    } else if (news.kind === 'message') {
      link.listener.onMessage(news.message);
    } else if (news.kind === 'open') {
      link.isOpen = true;
      link.listener.onOpen();
    } else {
      this.#links.delete(news.id);
      this.#holdWhileLinked();
      link.listener.onBroken();
    }
  }

  /** With no link left this process may end, and the child then ends by itself. */
  #holdWhileLinked(): void {
    if (this.#links.size > 0) this.#child?.channel?.ref();
    else this.#child?.channel?.unref();
  }
}
