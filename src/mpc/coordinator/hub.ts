// The middle of a star. See "A star" in docs/protocol/ceremony.md.
import { equalBytes } from '../../codec/bytes.ts';
import { type FailureCode, fault, ProtocolError } from '../../codec/failure.ts';
import { at, oneTo } from '../../codec/lists.ts';
import { encodeMessage, MAX_MESSAGE_BYTES } from '../../codec/wire.ts';
import type { Roster } from '../../identity/roster.ts';
import { type Signer, verifySignature } from '../../identity/signing.ts';
import type { Delivery } from '../channel.ts';
import { chainHead, EMPTY_CHAIN, type Envelope, encodeFrame } from '../envelope.ts';
import { Mailbox } from '../mailbox.ts';
import { type Added, type Adder, createAdder } from './adder.ts';
import { type HubAnswer, relay, totalOf } from './answers.ts';
import {
  commonDigest,
  EVERYONE,
  formOf,
  HUB_CHAIN,
  inputDigest,
  openLetter,
  readRoundInput,
  signedHead,
  type TermsForm,
} from './messages.ts';
import { linkOf, type SignedLink } from './record.ts';

/** As in a mesh: long enough for a sleeping laptop or a slow phone. */
const PATIENCE_MS = 10 * 60_000;
/** One holder's ring sum, down and then up, on a line of 20 Mbit/s. */
export const CARRYING_MS = 3_000;
/** More than an envelope and a link add to an answer, for each letter in it. */
const WRAPPING_BYTES = 1024;

/** How long a hub waits for a holder, whose message may be queued behind everyone else's. */
export function hubPatienceMs(parties: number): number {
  return PATIENCE_MS + parties * CARRYING_MS;
}

export interface HubOptions {
  readonly roster: Roster;
  /** The coordinator's identity. It need not be on the roster. */
  readonly signer: Signer;
  readonly attempt: number;
  /** The hash of the terms, which stands for the ceremony's id in the first round. */
  readonly provisionalId: Uint8Array;
  /** Passes a frame to that holder's `StarChannel.deliver`, by any means. */
  transmit(to: number, frame: Uint8Array): void;
  onWaiting?(holders: number[]): void;
  /** Hears of each contribution whose signature is good. */
  onHeard?(from: number, envelope: Envelope, bodyDigest: Uint8Array): void;
  /** Hears of each answer as it is posted: of one body for all, or else of each holder's in turn. */
  onAnswer?(link: SignedLink, body: Uint8Array): void;
  readonly patienceMs?: number;
  /** Other threads to add the terms on. With none, it adds them itself. */
  readonly adders?: readonly Adder[];
}

/** All that must be the same in every contribution to a round. */
interface Round {
  readonly ceremony: Uint8Array;
  readonly tag: string;
  readonly form: TermsForm | { readonly kind: Delivery };
}

/** A contribution, whose terms are with an adder. */
interface Accepted {
  readonly round: Round;
  readonly letters: Uint8Array[];
  readonly flaw?: string | undefined;
}

/** What is kept of a round: the first holder's account of it, and each holder's letters. */
interface Heard {
  readonly round: Round;
  readonly letters: Uint8Array[][];
}

/**
 * In each round it hears every holder once, and signs one answer. It
 * sees only public terms and sealed letters, and holds no secret but its signing key.
 */
export class Hub {
  bytesSent = 0;
  readonly #options: HubOptions;
  readonly #mailboxes: readonly Mailbox[];
  readonly #adders: readonly Adder[];
  readonly #closing = new Error('The hub is closed.');
  #head = EMPTY_CHAIN;
  #isClosed = false;

  constructor(options: HubOptions) {
    const { roster, attempt, patienceMs = hubPatienceMs(roster.length) } = options;
    this.#options = options;
    this.#adders = options.adders?.length ? options.adders : [createAdder()];
    this.#mailboxes = oneTo(roster.length).map(
      (holder) =>
        new Mailbox({
          attempt,
          patienceMs,
          transmit: (frame) => {
            this.bytesSent += frame.length;
            options.transmit(holder, frame);
          },
          peer: holder,
        }),
    );
  }

  /** Serves rounds until `close`. If a holder fails, it throws, and the others should be told. */
  async run(): Promise<void> {
    try {
      for (let sequence = 1; ; sequence++) await this.#answer(sequence, await this.#hear());
    } catch (error) {
      this.close();
      if (error !== this.#closing) throw error;
    }
  }

  /** Takes a frame from the link to `from`. An adder on another thread may take its whole buffer. */
  deliver(from: number, frame: Uint8Array): void {
    at(this.#mailboxes, from - 1).deliver(frame);
  }

  /** Call when the link to a holder has been rebuilt. */
  resend(to: number): void {
    at(this.#mailboxes, to - 1).resend();
  }

  /** No answer is posted after this, even to a round in which everyone has been heard. */
  close(): void {
    this.#isClosed = true;
    for (const mailbox of this.#mailboxes) mailbox.fail(this.#closing);
  }

  /** Takes in each contribution as it comes, so that little is left to do after the last. */
  async #hear(): Promise<Heard> {
    const awaited = new Set(oneTo(this.#mailboxes.length));
    let first: { by: number; round: Round } | undefined;
    const hearing = this.#mailboxes.map(async (mailbox, i) => {
      const from = i + 1;
      const envelope = await mailbox.take();
      awaited.delete(from);
      this.#options.onWaiting?.([...awaited]);
      const { round, letters, flaw } = await this.#accept(from, envelope, awaited.size);
      first ??= { by: from, round };
      if (!equalBytes(encodeMessage(round), encodeMessage(first.round)))
        throw new ProtocolError({ code: 'split-step', others: [first.by, from], tag: round.tag });
      if (flaw) throw fault(from, 'malformed', { tag: round.tag, detail: flaw });
      return letters;
    });
    const letters = await Promise.all(hearing);
    return { round: (first as { round: Round }).round, letters };
  }

  /** Checks all that the other holders will, since they blame the hub for whatever it passes on. */
  async #accept(from: number, envelope: Envelope, turn: number): Promise<Accepted> {
    const { roster, provisionalId, onHeard } = this.#options;
    const { signingKey } = at(roster, from - 1);
    const { tag, body } = envelope;
    const refuse = (code: FailureCode): Error => fault(from, code, { tag });
    // Whatever is needed after an adder has taken the frame is copied out of it first.
    const ceremony = new Uint8Array(envelope.ceremony);
    const signature = new Uint8Array(envelope.signature);
    const input = readRoundInput(body);
    const contribution = input && 'terms' in input ? formOf(input) : input;
    const added: Added =
      contribution && 'length' in contribution
        ? await at(this.#adders, turn % this.#adders.length).add(body)
        : { digest: await inputDigest(contribution, body) };
    // The place is the hub's own, so a message made for another holder or history does not verify.
    const place = { ...envelope, ceremony, signature, from, previous: this.#head };
    const head = chainHead(place, { ceremony, tag, digests: [added.digest] });
    if (!(await verifySignature(signingKey, signedHead('holder', head), signature))) {
      throw refuse('bad-signature');
    }
    // Our signature on the first answer is what ties any evidence against us to these terms.
    if (envelope.sequence === 1 && !equalBytes(ceremony, provisionalId))
      throw refuse('other-ceremony');
    onHeard?.(from, place, added.digest);
    if (!contribution) throw refuse('malformed');
    if ('length' in contribution)
      return { round: { ceremony, tag, form: contribution }, letters: [], flaw: added.flaw };

    const { kind, letters } = contribution;
    const audience = kind === 'private' ? oneTo(roster.length) : [EVERYONE];
    if (letters.length !== audience.length) throw refuse('wrong-audience');
    // A holder's answer has a letter from everyone, and must fit in one message.
    const share = MAX_MESSAGE_BYTES / roster.length - WRAPPING_BYTES;
    if (letters.some(({ length }) => length > share)) throw refuse('too-large');
    const opening = audience.map((to, i) =>
      openLetter(signingKey, { ...place, to }, at(letters, i)),
    );
    if ((await Promise.all(opening)).includes(undefined)) throw refuse('bad-signature');
    return { round: { ceremony, tag, form: { kind } }, letters };
  }

  async #answerTo({ round: { form }, letters }: Heard): Promise<HubAnswer> {
    if (!('length' in form)) return relay(form.kind, letters);
    const parts = await Promise.all(this.#adders.map((adder) => adder.take()));
    return totalOf(
      form,
      parts.filter((part) => part !== undefined),
    );
  }

  async #answer(sequence: number, heard: Heard): Promise<void> {
    const { attempt, signer, onAnswer } = this.#options;
    const { ceremony, tag } = heard.round;
    const { common, ownFor } = await this.#answerTo(heard);
    const place = { attempt, from: HUB_CHAIN, sequence, previous: this.#head };
    const entry = { ceremony, tag, digests: [await commonDigest(common)] };
    this.#head = chainHead(place, entry);
    const signature = await signer.sign(signedHead('hub', this.#head));
    if (this.#isClosed) throw this.#closing;
    const answerWith = (own: Uint8Array[]): [Envelope, Uint8Array] => {
      const body = encodeMessage({ common, own });
      const envelope: Envelope = {
        kind: 'message',
        ...place,
        ...entry,
        heard: [],
        signature,
        body,
      };
      onAnswer?.(linkOf(envelope), body);
      return [envelope, encodeFrame(envelope)];
    };
    const forAll = ownFor ? undefined : answerWith([]);
    this.#mailboxes.forEach((mailbox, i) => {
      // The hub cannot tell which answer is the last, after which a holder waits for this.
      mailbox.settleUp();
      // A crowd's private letters take gigabytes, so each body is let go before the next is made.
      mailbox.post(...(forAll ?? answerWith(ownFor?.(i + 1) ?? [])));
    });
  }
}
