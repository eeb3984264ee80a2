// A channel on which everyone hears everyone. See "A mesh" in docs/protocol/ceremony.md.

import { equalBytes } from '../codec/bytes.ts';
import { type FailureCode, fault, ProtocolError } from '../codec/failure.ts';
import { digest } from '../codec/hash.ts';
import { at, oneTo } from '../codec/lists.ts';
import type { Residues } from '../codec/residues.ts';
import { placeIn, type Roster } from '../identity/roster.ts';
import type { ExchangeKey } from '../identity/sealing.ts';
import { type Signer, verifySignature } from '../identity/signing.ts';
import { type Channel, type Delivery, type Reduction, reduceByBroadcast } from './channel.ts';
import {
  type ChainEntry,
  chainHead,
  type Echo,
  EMPTY_CHAIN,
  type Envelope,
  encodeFrame,
  hashOfEchoes,
  type Position,
  signedPart,
  transcriptHash,
} from './envelope.ts';
import { Mailbox } from './mailbox.ts';
import { agreeCiphers, type PairCiphers } from './pair-ciphers.ts';
import { Witness } from './witness.ts';

/** Long enough for a sleeping laptop or a slow phone, and the end of any wait. */
const PATIENCE_MS = 10 * 60_000;

export interface SignedChannelOptions {
  readonly roster: Roster;
  readonly signer: Signer;
  readonly attempt: number;
  /** Stands for the ceremony id until the parties have made one: see `secure`. */
  readonly provisionalId: Uint8Array;
  /** Passes a frame to another party's `deliver`, by any means. */
  transmit(to: number, frame: Uint8Array): void;
  /** Who holds up the round, as far as can be told from here. */
  onWaiting?(parties: number[]): void;
  readonly patienceMs?: number;
}

interface Peer {
  readonly mailbox: Mailbox;
  /** The messages of this party that have been verified, and the hash that they lead to. */
  readonly chain: ChainEntry[];
  head: Uint8Array;
  signature?: Uint8Array;
}

/**
 * A `Channel` over links that need only carry bytes. Every message extends its sender's signed
 * hash chain, and echoes what the sender heard in the round before. So a party that tells two
 * others different things is found out one round later, by its own two signatures.
 */
export class SignedChannel implements Channel {
  readonly self: number;
  readonly parties: number;
  readonly attempt: number;
  readonly witness: Witness;
  bytesSent = 0;
  readonly #options: SignedChannelOptions;
  readonly #peers: readonly Peer[];
  readonly #awaited = new Set<number>();
  #ceremony: Uint8Array;
  #ciphers: readonly PairCiphers[] = [];
  #sent = { sequence: 0, head: EMPTY_CHAIN };
  /** What this party echoed in this round and in the one before. The first round echoes nothing. */
  #heard: Echo[] = [];
  #heardBefore: Echo[] = [];

  constructor(options: SignedChannelOptions) {
    const { roster, signer, attempt, patienceMs = PATIENCE_MS } = options;
    this.self = placeIn(roster, signer.publicKey);
    if (this.self === 0) throw new RangeError('The signer is not on the roster.');
    this.parties = roster.length;
    this.attempt = attempt;
    this.#options = options;
    this.#ceremony = options.provisionalId;
    this.witness = new Witness(this, (to, frame) => this.#transmit(to, frame), patienceMs);
    this.#peers = oneTo(this.parties).map((party) => ({
      chain: [],
      head: EMPTY_CHAIN,
      mailbox: new Mailbox({
        attempt,
        patienceMs,
        transmit: (frame) => this.#transmit(party, frame),
        peer: party,
      }),
    }));
  }

  /** Moves to the ceremony's real id and agrees the keys that `send` encrypts with. */
  async secure(ceremony: Uint8Array, ours: ExchangeKey): Promise<void> {
    this.#ceremony = ceremony;
    this.#ciphers = await agreeCiphers(this, ceremony, ours);
  }

  async send(tag: string, bodyFor: (party: number) => Uint8Array): Promise<void> {
    if (this.#ciphers.length === 0) throw new RangeError('The channel is not secure yet.');
    const sequence = this.#sent.sequence + 1;
    const sealing = this.#ciphers.map(({ to }, i) => to.encrypt(sequence, bodyFor(i + 1)));
    await this.#post(tag, await Promise.all(sealing));
  }

  broadcast(tag: string, body: Uint8Array): Promise<void> {
    return this.#post(tag, [body]);
  }

  async receive(tag: string, from: number, delivery: Delivery): Promise<Uint8Array> {
    const { mailbox, chain } = this.#peer(from);
    if (chain.length >= this.#sent.sequence) throw new RangeError('Send before receiving.');
    this.#setAwaited(from, true);
    const envelope = await mailbox.take().catch((error) => this.witness.mishap(error));
    this.#setAwaited(from, false);
    await this.#accept(envelope, from, tag, delivery);
    if (delivery === 'broadcast') return envelope.body;
    const body = await this.#ciphers[from - 1]?.from.decrypt(envelope.sequence, envelope.body);
    if (!body) throw fault(from, 'undecryptable', { tag });
    return body;
  }

  reduce(tag: string, how: Reduction, vectors: readonly Residues[]): Promise<bigint[][]> {
    return reduceByBroadcast(this, tag, how, vectors);
  }

  transcript(): Uint8Array {
    return transcriptHash(this.#peers.map((peer) => peer.head));
  }

  /** What `transcript` is a hash of: each party's chain so far. */
  chains(): ChainEntry[][] {
    return this.#peers.map((peer) => [...peer.chain]);
  }

  position(): Position {
    const heads = this.#peers.map((peer) => peer.head);
    return { ceremony: this.#ceremony, round: this.#sent.sequence, heads };
  }

  /** Takes a frame from the link to `from`. */
  deliver(from: number, frame: Uint8Array): void {
    if (this.witness.takes(from, frame)) return;
    this.#peer(from).mailbox.deliver(frame);
    if (this.#awaited.has(from)) this.#reportWaiting();
  }

  /** Call when the link to a party has been rebuilt. */
  resend(to: number): void {
    this.#peer(to).mailbox.resend();
    this.witness.resend(to);
  }

  /** Makes any wait for a message that this party has not yet sent fail with `error`. */
  drop(party: number, error: Error): void {
    this.#peer(party).mailbox.fail(error);
  }

  /** Gives the others a moment to acknowledge the last messages, since closing a link loses them. */
  async flush(): Promise<void> {
    await Promise.all(this.#peers.map((peer) => peer.mailbox.flush()));
  }

  /** Ends every wait. */
  close(): void {
    for (const peer of this.#peers) peer.mailbox.fail(new Error('The channel is closed.'));
  }

  /** One body is a broadcast; otherwise there is one for each party. */
  async #post(tag: string, bodies: readonly Uint8Array[]): Promise<void> {
    const { attempt, signer } = this.#options;
    const entry = { ceremony: this.#ceremony, tag, digests: await Promise.all(bodies.map(digest)) };
    // This also keeps two messages that were encrypted under one sequence number from both leaving.
    if (this.#peers.some(({ chain }) => chain.length < this.#sent.sequence)) {
      throw new RangeError('The last round is not over.');
    }
    const heard = this.#peers.flatMap(({ head, signature }) =>
      signature ? [{ head, signature }] : [],
    );
    [this.#heardBefore, this.#heard] = [this.#heard, heard];
    const sequence = this.#sent.sequence + 1;
    const place = { attempt, from: this.self, sequence, previous: this.#sent.head };
    this.#sent = { sequence, head: chainHead(place, entry) };
    const signature = await signer.sign(signedPart(this.#sent.head, heard));
    const letters = bodies.map((body) => {
      const envelope: Envelope = { kind: 'message', ...place, ...entry, heard, signature, body };
      return [envelope, encodeFrame(envelope)] as const;
    });
    this.#peers.forEach(({ mailbox }, i) => {
      mailbox.post(...at(letters, letters.length === 1 ? 0 : i));
    });
  }

  /** Checks that an envelope is the next link of its sender's chain, and adds it. */
  async #accept(envelope: Envelope, from: number, due: string, delivery: Delivery): Promise<void> {
    const peer = this.#peer(from);
    const { ceremony, tag, digests, heard, signature, body } = envelope;
    const head = chainHead(envelope, envelope);
    const message = { from, head, signature, heard: hashOfEchoes(heard) };
    const [signed, bodyDigest] = await Promise.all([
      // Our own frames never leave this thread.
      from === this.self || this.#isSignedBy(from, message, message.heard),
      digest(body),
    ]);
    const refuse = (code: FailureCode): Error => fault(from, code, { tag });
    if (!signed || envelope.from !== from) this.witness.mishap(refuse('bad-signature'));
    this.witness.note(envelope.sequence, message);
    if (!equalBytes(envelope.previous, peer.head)) {
      // The echoes tell the witness whether the sender is two-faced, or a relay could have done this.
      await this.#compareEchoes(from, heard).catch(() => {});
      throw refuse('broken-chain');
    }
    // Before the rest, since an honest party that was lied to may be at another step altogether.
    await this.#compareEchoes(from, heard);
    if (!equalBytes(ceremony, this.#ceremony)) throw refuse('other-ceremony');
    if (tag !== due) throw fault(from, 'out-of-turn', { tag, due });
    const isPrivate = delivery === 'private';
    if (digests.length !== (isPrivate ? this.parties : 1)) throw refuse('wrong-audience');
    const promised = at(digests, isPrivate ? this.self - 1 : 0);
    if (!equalBytes(bodyDigest, promised)) this.witness.mishap(refuse('damaged'));
    // Copies, or the chain would keep every frame's buffer alive.
    const copy = (bytes: Uint8Array): Uint8Array => new Uint8Array(bytes);
    peer.chain.push({ ceremony: this.#ceremony, tag, digests: digests.map(copy) });
    peer.head = head;
    peer.signature = copy(signature);
  }

  /** If `reporter` heard something else than this party did, finds out who is lying. */
  async #compareEchoes(reporter: number, theirs: readonly Echo[]): Promise<void> {
    const ours = this.#heard;
    const misreported = (): never => this.witness.mishap(fault(reporter, 'misreported-round'));
    if (theirs.length !== ours.length) misreported();
    const speaker = theirs.findIndex(({ head }, i) => !equalBytes(head, at(ours, i).head)) + 1;
    if (speaker === 0) return;
    const other = {
      ...at(theirs, speaker - 1),
      from: speaker,
      heard: hashOfEchoes(this.#heardBefore),
    };
    const signed = await this.#isSignedBy(speaker, other, other.heard);
    if (signed) this.witness.note(this.#sent.sequence - 1, other);
    if (!signed || speaker === this.self) misreported();
    if (speaker === reporter) throw fault(reporter, 'misreported-round');
    // A first message covers nothing fresh of ours, so its signature may be from an older ceremony.
    if (this.#heardBefore.length === 0) {
      throw new ProtocolError({ code: 'two-faced-or-lie', others: [speaker, reporter] });
    }
    throw fault(speaker, 'two-faced');
  }

  #isSignedBy(party: number, { head, signature }: Echo, heard: Uint8Array): Promise<boolean> {
    const { signingKey } = at(this.#options.roster, party - 1);
    return verifySignature(signingKey, signedPart(head, heard), signature);
  }

  #transmit(to: number, frame: Uint8Array): void {
    if (to === this.self) {
      this.deliver(to, frame);
    } else {
      this.bytesSent += frame.length;
      this.#options.transmit(to, frame);
    }
  }

  #setAwaited(party: number, awaited: boolean): void {
    if (party === this.self) return;
    if (awaited) this.#awaited.add(party);
    else this.#awaited.delete(party);
    this.#reportWaiting();
  }

  #reportWaiting(): void {
    const awaited = [...this.#awaited];
    const silent = awaited.filter((party) => this.#peer(party).mailbox.isSilent);
    this.#options.onWaiting?.(silent.length > 0 ? silent : awaited);
  }

  #peer(party: number): Peer {
    return at(this.#peers, party - 1);
  }
}
