// The middle of a star. See "A star" in docs/protocol/ceremony.md.
import { equalBytes } from '../../codec/bytes.ts';
import { refusalIn } from '../../codec/error.ts';
import { detailOf, type FailureCode, fault, ProtocolError } from '../../codec/failure.ts';
import { digest, hash } from '../../codec/hash.ts';
import { at, oneTo, times } from '../../codec/lists.ts';
import { packResidues } from '../../codec/residues.ts';
import { encodeMessage, MAX_MESSAGE_BYTES } from '../../codec/wire.ts';
import type { Roster } from '../../identity/roster.ts';
import { type Signer, verifySignature } from '../../identity/signing.ts';
import { chainHead, EMPTY_CHAIN, type Envelope, encodeFrame } from '../envelope.ts';
import { Mailbox } from '../mailbox.ts';
import { Fingerprints } from './fingerprints.ts';
import {
  commonDigest,
  EVERYONE,
  HUB_CHAIN,
  openLetter,
  type RoundInput,
  readRoundInput,
  Showing,
  signedHead,
} from './messages.ts';
import { formOf, type Round, startRound } from './rounds.ts';

/** As in a mesh: long enough for a sleeping laptop or a slow phone. */
const PATIENCE_MS = 10 * 60_000;
/** One holder's ring sum, down and then up, on a line of 20 Mbit/s. */
const CARRYING_MS = 3_000;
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
  /** Passes a frame to that holder's `StarChannel.deliver`, by any means. */
  transmit(to: number, frame: Uint8Array): void;
  onWaiting?(holders: number[]): void;
  readonly patienceMs?: number;
}

/** A round as its first contribution defined it. */
interface Started {
  readonly by: number;
  readonly form: Uint8Array;
  readonly ceremony: Uint8Array;
  readonly tag: string;
  readonly round: Round;
}

/**
 * In each round it hears every holder once, and signs one answer. It
 * sees only public terms and sealed letters, and holds no secret but its signing key.
 */
export class Hub {
  bytesSent = 0;
  readonly #options: HubOptions;
  readonly #mailboxes: readonly Mailbox[];
  /** What each holder's must be. The hub vouches for those that it passes on. */
  readonly #fingerprints: readonly Fingerprints[];
  readonly #closing = new Error('The hub is closed.');
  #head = EMPTY_CHAIN;

  constructor(options: HubOptions) {
    const { roster, attempt, patienceMs = hubPatienceMs(roster.length) } = options;
    this.#options = options;
    this.#fingerprints = times(roster.length, () => new Fingerprints());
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
      for (let sequence = 1; ; sequence++) await this.#answer(sequence, await this.#hear(sequence));
    } catch (error) {
      this.close();
      if (error !== this.#closing) throw error;
    }
  }

  /** Takes a frame from the link to `from`. */
  deliver(from: number, frame: Uint8Array): void {
    at(this.#mailboxes, from - 1).deliver(frame);
  }

  /** Call when the link to a holder has been rebuilt. */
  resend(to: number): void {
    at(this.#mailboxes, to - 1).resend();
  }

  close(): void {
    for (const mailbox of this.#mailboxes) mailbox.fail(this.#closing);
  }

  /** Takes in each contribution as it comes, so that little is left to do after the last. */
  async #hear(sequence: number): Promise<Started> {
    const parties = this.#mailboxes.length;
    const awaited = new Set(oneTo(parties));
    let started: Started | undefined;
    const hearing = this.#mailboxes.map(async (mailbox, i) => {
      const from = i + 1;
      const envelope = await mailbox.take();
      awaited.delete(from);
      this.#options.onWaiting?.([...awaited]);
      const { ceremony, tag } = envelope;
      const contribution = await this.#accept(from, envelope);
      const form = hash('round form', ceremony, tag, formOf(contribution));
      if (started && !equalBytes(form, started.form)) throw this.#discord(started, from, tag);
      try {
        const round = started?.round ?? startRound(contribution, parties, sequence);
        started ??= { by: from, form, ceremony, tag, round };
        round.add(from, contribution);
      } catch (error) {
        throw fault(from, 'malformed', { tag, detail: detailOf(refusalIn(error)) });
      }
      return started;
    });
    return at(await Promise.all(hearing), 0);
  }

  #discord({ by, tag: first }: Started, from: number, tag: string): Error {
    if (first !== tag && [first, tag].includes(Showing.alarm)) {
      const others = tag === Showing.alarm ? [from, by] : [by, from];
      return new ProtocolError({ code: 'split-alarm', others });
    }
    return new ProtocolError({ code: 'split-step', others: [by, from], tag });
  }

  /** Checks all that the other holders will, since they blame the hub for whatever it passes on. */
  async #accept(from: number, envelope: Envelope): Promise<RoundInput> {
    const { roster } = this.#options;
    const { signingKey } = at(roster, from - 1);
    const refuse = (code: FailureCode): Error => fault(from, code, { tag: envelope.tag });
    // The place is the hub's own, so a message made for another holder or history does not verify.
    const place = { ...envelope, from, previous: this.#head };
    const head = chainHead(place, { ...envelope, digests: [await digest(envelope.body)] });
    if (!(await verifySignature(signingKey, signedHead('holder', head), envelope.signature))) {
      throw refuse('bad-signature');
    }
    const contribution = readRoundInput(envelope.body);
    if (!contribution) throw refuse('malformed');
    if (!('letters' in contribution)) return contribution;

    const audience = contribution.kind === 'private' ? oneTo(roster.length) : [EVERYONE];
    if (contribution.letters.length !== audience.length) throw refuse('wrong-audience');
    // A holder's answer has a letter from everyone, and must fit in one message.
    const share = MAX_MESSAGE_BYTES / roster.length - WRAPPING_BYTES;
    if (contribution.letters.some(({ length }) => length > share)) throw refuse('too-large');
    const opening = audience.map((to, i) =>
      openLetter(signingKey, { ...place, to }, at(contribution.letters, i)),
    );
    const bodies = await Promise.all(opening);
    if (bodies.includes(undefined)) throw refuse('bad-signature');
    if (envelope.tag === Showing.routine || envelope.tag === Showing.alarm) {
      const due = packResidues(at(this.#fingerprints, from - 1).vectors());
      if (!bodies.every((body) => body && equalBytes(body, due)))
        throw fault(from, 'bad-fingerprint');
    }
    return contribution;
  }

  async #answer(sequence: number, { ceremony, tag, round }: Started): Promise<void> {
    const { attempt, signer } = this.#options;
    const { common, ownFor, weigh } = await round.finish();
    const place = { attempt, from: HUB_CHAIN, sequence, previous: this.#head };
    const entry = { ceremony, tag, digests: [await commonDigest(common)] };
    this.#head = chainHead(place, entry);
    const signature = await signer.sign(signedHead('hub', this.#head));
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
      return [envelope, encodeFrame(envelope)];
    };
    const forAll = answerWith([]);
    const printOf = weigh?.(this.#head);
    this.#mailboxes.forEach((mailbox, i) => {
      // The hub cannot tell which answer is the last, after which a holder waits for this.
      mailbox.settleUp();
      mailbox.post(...(ownFor ? answerWith(ownFor(i + 1)) : forAll));
      if (printOf) at(this.#fingerprints, i).add(printOf(i + 1));
    });
  }
}
