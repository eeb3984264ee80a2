// The multiplier that resists all but one party. See "Oblivious transfer" in docs/protocol/multipliers.md.
import { equalBytes } from '../../codec/bytes.ts';
import { fault } from '../../codec/failure.ts';
import { hash } from '../../codec/hash.ts';
import { at } from '../../codec/lists.ts';
import type { Rng } from '../../math/rng.ts';
import type { Channel } from '../channel.ts';
import type { MultiplierKind } from '../multiplier.ts';
import { BLOCK_BYTES, hashBlocks, linearHashes } from './aes.ts';
import { CellMultiplier } from './cells.ts';
import { type BitColumn, OtReceiver, OtSender } from './extension.ts';
import { accept, type Cells, choiceBitsOf, correct } from './gilboa.ts';
import { type BaseLink, bitAt, linkUp, swap } from './links.ts';
import { transpose } from './transpose.ts';

/** Over all links, which makes a round's requests 4 MiB. */
export const TRANSFERS_PER_ROUND = 2 ** 18;
/** Fewer would leave too little work for each call of WebCrypto. */
const LEAST_TRANSFERS_PER_LINK = 2 ** 16;

/** Random choices after the real ones, so that the hash of them all shows nothing. */
const BLINDING_BYTES = 32;

/** Gilboa's multiplication by oblivious transfer, between every pair of parties. */
export const ot: MultiplierKind = {
  resists: (parties) => parties - 1,

  async setUp(channel, rng, ceremony) {
    const transfers = new Transfers(channel, rng, ceremony, await linkUp(channel, rng));
    const limit = Math.max(LEAST_TRANSFERS_PER_LINK, TRANSFERS_PER_ROUND / (channel.parties - 1));
    return new CellMultiplier(limit, (...part) => transfers.crossMultiply(...part));
  },
};

/** Transfers in both directions with one other party. */
interface Link {
  readonly party: number;
  readonly receiver: OtReceiver;
  readonly sender: OtSender;
}

class Transfers {
  readonly #channel: Channel;
  readonly #rng: Rng;
  readonly #ceremony: Uint8Array;
  readonly #links: readonly Link[];
  #requests = 0;

  constructor(channel: Channel, rng: Rng, ceremony: Uint8Array, links: readonly BaseLink[]) {
    this.#channel = channel;
    this.#rng = rng;
    this.#ceremony = ceremony;
    const bound = (seeds: readonly Uint8Array[], sender: number, receiver: number): Uint8Array[] =>
      seeds.map((seed) => hash('ot seed', ceremony, sender, receiver, seed));
    this.#links = links.map(({ party, receiving, sending }) => ({
      party,
      receiver: new OtReceiver(receiving.pairs.map((pair) => bound(pair, party, channel.self))),
      sender: new OtSender(sending.secret, bound(sending.seeds, channel.self, party)),
    }));
  }

  async crossMultiply(tag: string, cells: Cells, transfers: number): Promise<void> {
    const [channel, links, number] = [this.#channel, this.#links, this.#requests++];
    const choices = choiceBitsOf(cells, transfers);
    // Afresh for each peer: three who shared the blinding could cancel it.
    const blinded = links.map(() => this.#blind(choices));
    const ours = await Promise.all(
      links.map(({ receiver }, i) => receiver.request(number, at(blinded, i))),
    );
    const requests = ours.map(({ request }) => request);
    const theirs = await Promise.all(
      await swap(channel, `${tag}: choose`, requests, (request, i) =>
        at(links, i).sender.columnsFor(number, request),
      ),
    );
    const shown = ours.map(({ columns }, i) => [...columns, at(blinded, i)]);
    await this.#checkColumns(tag, shown, theirs);

    const hashing = (sender: number, receiver: number) => (rows: BitColumn) =>
      hashBlocks(hash('ot pad key', this.#ceremony, sender, receiver, number), rows);
    const answering = links.map(async ({ party, sender }, i) =>
      correct(
        cells,
        transfers,
        await sender.pads(transpose(at(theirs, i)), hashing(channel.self, party)),
      ),
    );
    const pads = await Promise.all(
      links.map(({ party }, i) => hashing(party, channel.self)(transpose(at(ours, i).columns))),
    );
    await swap(channel, `${tag}: correct`, await Promise.all(answering), (corrections, i) =>
      accept(cells, choices, at(pads, i), corrections),
    );
  }

  #blind(choices: BitColumn): BitColumn {
    const blinding = new Uint32Array(this.#rng.bytes(BLINDING_BYTES).buffer);
    const blinded = new Uint32Array(choices.length + blinding.length);
    blinded.set(choices);
    blinded.set(blinding, choices.length);
    return blinded;
  }

  /**
   * That each receiver made the same choices in every column (Keller, Orsini and Scholl, as revised
   * after Roy): h(qⱼ) = h(tⱼ) ⊕ sⱼ·h(choices), under a key drawn once the request is fixed. A cheater
   * passes only by guessing bits of s, so a request is never tried again.
   */
  async #checkColumns(
    tag: string,
    shown: readonly BitColumn[][],
    received: readonly BitColumn[][],
  ): Promise<void> {
    const [channel, links] = [this.#channel, this.#links];
    const keys = links.map(() => this.#rng.bytes(BLOCK_BYTES));
    const hashesOf = async (key: Uint8Array, columns: readonly BitColumn[]): Promise<Uint8Array> =>
      new Uint8Array((await linearHashes(key, columns)).buffer);
    const asked = await swap(channel, `${tag}: challenge`, keys, (key) => key);
    const answers = await Promise.all(asked.map((key, i) => hashesOf(key, at(shown, i))));
    const claims = await swap(channel, `${tag}: columns`, answers, (claim) => claim);

    const checking = links.map(async ({ sender }, i) => {
      const claim = at(claims, i);
      const ofChoices = claim.subarray(-BLOCK_BYTES);
      const due = claim
        .subarray(0, -BLOCK_BYTES)
        .map((byte, b) => byte ^ (bitAt(sender.secret, b >> 4) * (ofChoices[b & 15] as number)));
      return equalBytes(due, await hashesOf(at(keys, i), at(received, i)));
    });
    const bad = (await Promise.all(checking)).indexOf(false);
    if (bad >= 0) throw fault(at(links, bad).party, 'bad-columns');
  }
}
