import { fault, ProtocolError } from '../codec/failure.ts';
import { MAX_MESSAGE_BYTES } from '../codec/wire.ts';
import { decodeFrame, type Envelope, encodeFrame } from './envelope.ts';

/** Every round needs everyone, so an honest party is never more than a message or two ahead. */
const MAX_AHEAD = 4;
/** Leaves room for what a link wraps around a frame. */
const MAX_FRAME_BYTES = MAX_MESSAGE_BYTES - 256;
/** A peer that acknowledges may be held up by a third, whose time should run out first. */
const EXTRA_PATIENCE = 0.1;
/** One acknowledgement covers a few rounds, or else half of all frames would be acknowledgements. */
const ACKNOWLEDGE_EVERY = 3;
const ACKNOWLEDGE_AFTER_MS = 500;
const FLUSH_MS = 5_000;

export interface MailboxOptions {
  readonly attempt: number;
  /** How long the peer may keep us waiting for one message. */
  readonly patienceMs: number;
  /** Passes a frame to the peer. It may be lost, repeated or overtaken. */
  transmit(frame: Uint8Array): void;
  /** Whom to blame. */
  readonly peer: number;
}

/** Makes the frames to and from one peer arrive once each and in order, whatever the link does. */
export class Mailbox {
  readonly #options: MailboxOptions;
  readonly #unacknowledged = new Map<number, Uint8Array>();
  readonly #arrived = new Map<number, Envelope>();
  #taken = 0;
  #failure: Error | undefined;
  #onChange: (() => void) | undefined;
  #acknowledging: ReturnType<typeof setTimeout> | undefined;

  constructor(options: MailboxOptions) {
    this.#options = options;
  }

  /** Whether the peer has yet to acknowledge something. One that only waits for a third has not. */
  get isSilent(): boolean {
    return this.#unacknowledged.size > 0;
  }

  /** The mailboxes of one broadcast can share its `frame`. */
  post(envelope: Envelope, frame: Uint8Array = encodeFrame(envelope)): void {
    if (frame.length > MAX_FRAME_BYTES) {
      throw new ProtocolError({ code: 'too-large', tag: envelope.tag });
    }
    this.#unacknowledged.set(envelope.sequence, frame);
    this.#options.transmit(frame);
  }

  /** Sends again all that a broken link may have lost. */
  resend(): void {
    this.#acknowledge();
    for (const frame of [...this.#unacknowledged.values()]) this.#options.transmit(frame);
  }

  deliver(bytes: Uint8Array): void {
    const { attempt, peer } = this.#options;
    const frame = decodeFrame(bytes);
    if (this.#failure || (frame && frame.attempt !== attempt)) return;
    if (!frame) {
      this.fail(fault(peer, 'malformed'));
    } else if (frame.kind === 'ack') {
      for (const sequence of this.#unacknowledged.keys()) {
        if (sequence <= frame.sequence) this.#unacknowledged.delete(sequence);
      }
    } else if (frame.sequence > this.#taken + MAX_AHEAD) {
      this.fail(fault(peer, 'out-of-turn', { tag: frame.tag }));
    } else {
      const isNew = frame.sequence > this.#taken && !this.#arrived.has(frame.sequence);
      if (isNew) this.#arrived.set(frame.sequence, frame);
      this.#acknowledging ??= setTimeout(() => this.#acknowledge(), ACKNOWLEDGE_AFTER_MS);
      if (frame.sequence % ACKNOWLEDGE_EVERY === 0) this.#acknowledge();
    }
    this.#onChange?.();
  }

  /** Expects nothing more from this peer. What has already arrived can still be taken. */
  fail(error: Error): void {
    this.#failure ??= error;
    this.settleUp();
    this.#onChange?.();
  }

  /** The peer's next message, not yet verified. */
  async take(): Promise<Envelope> {
    const sequence = this.#taken + 1;
    const { patienceMs, peer } = this.#options;
    const hasArrived = (): boolean => this.#arrived.has(sequence);
    await this.#until(hasArrived, patienceMs);
    if (!hasArrived() && !this.isSilent) await this.#until(hasArrived, patienceMs * EXTRA_PATIENCE);
    const envelope = this.#arrived.get(sequence);
    if (!envelope) throw this.#failure ?? fault(peer, 'silent');
    this.#arrived.delete(sequence);
    this.#taken = sequence;
    return envelope;
  }

  /** Waits until the peer has everything, has failed, or has had `limitMs` to say so. */
  flush(limitMs = FLUSH_MS): Promise<void> {
    this.settleUp();
    return this.#until(() => this.#unacknowledged.size === 0, limitMs);
  }

  /** Sends at once any acknowledgement that is owed. */
  settleUp(): void {
    if (this.#acknowledging) this.#acknowledge();
  }

  #acknowledge(): void {
    clearTimeout(this.#acknowledging);
    this.#acknowledging = undefined;
    let sequence = this.#taken;
    while (this.#arrived.has(sequence + 1)) sequence++;
    this.#options.transmit(encodeFrame({ kind: 'ack', attempt: this.#options.attempt, sequence }));
  }

  #until(done: () => boolean, limitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.#onChange = undefined;
        resolve();
      };
      const timer = setTimeout(finish, limitMs);
      this.#onChange = () => {
        if (done() || this.#failure) finish();
      };
      this.#onChange();
    });
  }
}
