// Every party played from its seed. See "Blame by replay" in docs/protocol/cheaters.md.
import { isRefusal } from '../../codec/error.ts';
import type { Stage } from '../../codec/failure.ts';
import { digest } from '../../codec/hash.ts';
import { at, oneTo } from '../../codec/lists.ts';
import { packResidues, type Residues, unpackResidues } from '../../codec/residues.ts';
import type { ExchangeKey } from '../../identity/sealing.ts';
import type { Engine } from '../../math/engine.ts';
import { type Reduction, reduceVectors } from '../../mpc/channel.ts';
import { type ChainEntry, chainHead, transcriptHash } from '../../mpc/envelope.ts';
import { agreeCiphers, type PairCiphers } from '../../mpc/pair-ciphers.ts';
import type { CeremonyChannel } from '../opening.ts';
import type { Steps } from '../steps.ts';
import type { Run } from './evidence.ts';
import { remembering } from './remembering.ts';

/** One round as it should have gone. */
export interface ReplayedRound {
  readonly number: number;
  readonly stage: Stage;
  readonly tag: string;
  /** The transcript before it. */
  readonly heard: Uint8Array;
  /** Each party's chain head after it. */
  readonly heads: readonly Uint8Array[];
}

/** `failed` means that a check fails with nobody cheating, which is a bug or very bad luck. */
export type ReplayEnd = 'stopped' | 'finished' | 'failed';

interface Post {
  readonly tag: string;
  readonly head: Uint8Array;
  /** One for a broadcast, or else one for each party. */
  readonly bodies: readonly Uint8Array[];
}

/** A round that is over. */
interface Heard {
  readonly posts: readonly Post[];
  /** What a `reduce` comes to, once the first party has worked that out for all. */
  totals?: bigint[][];
}

/** Hands in a party's message, and gives everyone's once the round is over. */
type Submit = (party: number, post: Post) => Promise<Heard>;

/** Plays every party honestly from its seed, for as long as `goesOn` says after each round. */
export function replay(
  given: Engine,
  steps: Steps,
  run: Run,
  seeds: readonly Uint8Array[],
  goesOn: (round: ReplayedRound) => Promise<boolean>,
): Promise<ReplayEnd> {
  const { terms, start } = run;
  const engine = remembering(given);
  return new Promise((end, reject) => {
    let { round: number, heads } = start;
    let stage: Stage = 'opening';
    const waiting = new Map<number, { post: Post; resume(heard: Heard): void }>();

    const finishRound = async (): Promise<void> => {
      const everyone = [...waiting].sort(([a], [b]) => a - b).map(([, party]) => party);
      const posts = everyone.map(({ post }) => post);
      waiting.clear();
      const heard = transcriptHash(heads);
      heads = posts.map(({ head }) => head);
      const round = { number: ++number, stage, tag: at(posts, 0).tag, heard, heads };
      const over = { posts };
      if (await goesOn(round)) for (const { resume } of everyone) resume(over);
      else end('stopped');
    };
    const submit: Submit = (party, post) =>
      new Promise((resume) => {
        waiting.set(party, { post, resume });
        if (waiting.size === terms.parties) finishRound().catch(reject);
      });

    const playing = seeds.map(async (seed, i) => {
      const channel = new ReplayChannel(run, i + 1, submit);
      const onProgress = (progress: { stage: Stage }): void => {
        stage = progress.stage;
      };
      await steps({ terms, channel, engine, seed, onProgress });
    });
    Promise.all(playing).then(
      () => end('finished'),
      (error) => (isRefusal(error) ? end('failed') : reject(error)),
    );
  });
}

/** Makes the same hash chain as a `SignedChannel`, with no links and no signatures. */
class ReplayChannel implements CeremonyChannel {
  readonly self: number;
  readonly parties: number;
  readonly attempt: number;
  readonly #submit: Submit;
  #heads: Uint8Array[];
  #ceremony: Uint8Array;
  #sequence: number;
  #ciphers: readonly PairCiphers[] = [];
  #heard: Promise<Heard> = Promise.resolve({ posts: [] });

  constructor(run: Run, self: number, submit: Submit) {
    this.self = self;
    this.parties = run.terms.parties;
    this.attempt = run.attempt;
    this.#submit = submit;
    this.#heads = [...run.start.heads];
    this.#ceremony = run.start.ceremony;
    this.#sequence = run.start.round;
  }

  async secure(ceremony: Uint8Array, ours: ExchangeKey): Promise<void> {
    this.#ceremony = ceremony;
    this.#ciphers = await agreeCiphers(this, ceremony, ours);
  }

  async send(tag: string, bodyFor: (party: number) => Uint8Array): Promise<void> {
    const bodies = oneTo(this.parties).map((party) => new Uint8Array(bodyFor(party)));
    const sealing = bodies.map((body, i) =>
      at(this.#ciphers, i).to.encrypt(this.#sequence + 1, body),
    );
    await this.#post(tag, bodies, await Promise.all(sealing));
  }

  broadcast(tag: string, body: Uint8Array): Promise<void> {
    return this.#post(tag, [new Uint8Array(body)], [body]);
  }

  async receive(_tag: string, from: number): Promise<Uint8Array> {
    const { head, bodies } = at((await this.#heard).posts, from - 1);
    this.#heads[from - 1] = head;
    return new Uint8Array(at(bodies, bodies.length === 1 ? 0 : this.self - 1));
  }

  async reduce(tag: string, how: Reduction, vectors: readonly Residues[]): Promise<bigint[][]> {
    await this.broadcast(tag, packResidues(vectors));
    const heard = await this.#heard;
    this.#heads = heard.posts.map(({ head }) => head);
    heard.totals ??= reduceVectors(
      how,
      vectors,
      heard.posts.map(({ bodies }) => unpackResidues(at(bodies, 0), vectors)),
    );
    return heard.totals.map((values) => [...values]);
  }

  transcript(): Uint8Array {
    return transcriptHash(this.#heads);
  }

  chains(): ChainEntry[][] {
    throw new RangeError('A replay keeps only the heads of its chains.');
  }

  async #post(tag: string, bodies: Uint8Array[], onTheWire: Uint8Array[]): Promise<void> {
    const { attempt, self: from } = this;
    const digests = await Promise.all(onTheWire.map(digest));
    const place = {
      attempt,
      from,
      sequence: ++this.#sequence,
      previous: at(this.#heads, from - 1),
    };
    const head = chainHead(place, { ceremony: this.#ceremony, tag, digests });
    this.#heard = this.#submit(from, { tag, head, bodies });
  }
}
