import { at, oneTo } from '../../codec/lists.ts';
import { reduceByBroadcast } from '../../mpc/channel.ts';
import type { CeremonyChannel } from '../opening.ts';

/** Takes part in one round. */
type Move = (channel: CeremonyChannel) => Promise<unknown>;

/** All that one holder sent in a run, which spares them their own side of its replay. It is secret. */
export class SentMessageLog {
  readonly holder: number;
  /** The given channel, with everything that is sent over it recorded. */
  readonly channel: CeremonyChannel;
  readonly #limit: number;
  #moves: Move[] = [];
  #bytes = 0;

  constructor(real: CeremonyChannel, limit: number) {
    const { self, parties, attempt } = real;
    this.holder = self;
    this.#limit = limit;
    this.channel = {
      self,
      parties,
      attempt,
      secure: (ceremony, ours) => {
        this.#note([], (channel) => channel.secure(ceremony, ours));
        return real.secure(ceremony, ours);
      },
      send: (tag, bodyFor) => {
        const bodies = oneTo(parties).map((to) => new Uint8Array(bodyFor(to)));
        const recorded = (to: number): Uint8Array => at(bodies, to - 1);
        this.#note(bodies, async (channel) => {
          await channel.send(tag, recorded);
          return channel.receive(tag, self, 'private');
        });
        return real.send(tag, recorded);
      },
      broadcast: (tag, given) => {
        const body = new Uint8Array(given);
        this.#note([body], async (channel) => {
          await channel.broadcast(tag, body);
          return channel.receive(tag, self, 'broadcast');
        });
        return real.broadcast(tag, body);
      },
      reduce: (tag, how, vectors) => reduceByBroadcast(this.channel, tag, how, vectors),
      receive: (tag, from, delivery) => real.receive(tag, from, delivery),
      transcript: () => real.transcript(),
      chains: () => real.chains(),
    };
  }

  /** A log that has run past its limit holds nothing. */
  get isWhole(): boolean {
    return this.#bytes <= this.#limit;
  }

  get bytes(): number {
    return this.isWhole ? this.#bytes : 0;
  }

  async play(channel: CeremonyChannel): Promise<void> {
    for (const move of this.#moves) await move(channel);
  }

  #note(bodies: readonly Uint8Array[], move: Move): void {
    for (const { length } of bodies) this.#bytes += length;
    if (this.isWhole) this.#moves.push(move);
    else this.#moves = [];
  }
}
