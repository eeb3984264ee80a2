// Protocol 1's oblivious transfer, which checks no column and hashes a row without its place.
import { hash } from '../../codec/hash.ts';
import { at } from '../../codec/lists.ts';
import type { Rng } from '../../math/rng.ts';
import type { Channel } from '../../mpc/channel.ts';
import type { Multiplier } from '../../mpc/multiplier.ts';
import { permute, xorInto } from '../../mpc/ot/aes.ts';
import { CellMultiplier } from '../../mpc/ot/cells.ts';
import { type BitColumn, OtReceiver, OtSender } from '../../mpc/ot/extension.ts';
import { accept, choiceBitsOf, correct } from '../../mpc/ot/gilboa.ts';
import { linkUp, swap } from '../../mpc/ot/links.ts';
import { transpose } from '../../mpc/ot/transpose.ts';

const TRANSFERS_PER_ROUND = 2 ** 18;

export async function setUpUncheckedOt(channel: Channel, rng: Rng): Promise<Multiplier> {
  const links = (await linkUp(channel, rng)).map((link) => ({
    ...link,
    receiver: new OtReceiver(link.receiving.pairs),
    sender: new OtSender(link.sending.secret, link.sending.seeds),
  }));
  let requests = 0;
  return new CellMultiplier(TRANSFERS_PER_ROUND / links.length, async (tag, cells, transfers) => {
    const number = requests++;
    const hashing = (offer: Uint8Array) => async (rows: BitColumn) =>
      xorInto(await permute(hash('ot hash key', offer, number), rows), rows);
    const choices = choiceBitsOf(cells, transfers);
    const choosing = links.map(async ({ receiver, receiving }) => {
      const { request, columns } = await receiver.request(number, choices);
      return { request, pads: await hashing(receiving.offer)(transpose(columns)) };
    });
    const chosen = await Promise.all(choosing);
    const ours = chosen.map(({ request }) => request);
    const answering = await swap(channel, `${tag}: choose`, ours, async (request, i) => {
      const { sender, sending } = at(links, i);
      const rows = transpose(await sender.columnsFor(number, request));
      return correct(cells, transfers, await sender.pads(rows, hashing(sending.offer)));
    });
    await swap(channel, `${tag}: correct`, await Promise.all(answering), (corrections, i) =>
      accept(cells, choices, at(chosen, i).pads, corrections),
    );
  });
}
