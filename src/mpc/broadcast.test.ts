import { expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import { Identity } from '../identity/signing.ts';
import { EMPTY_CHAIN } from './envelope.ts';
import { SignedChannel } from './signed-channel.ts';

test('a broadcast is one frame for everyone, in a buffer of its own size', async () => {
  const signers = times(4, () => new Identity());
  const frames = [];
  const channel = new SignedChannel({
    roster: signers.map(({ publicKey }, i) => ({ name: `H${i}`, signingKey: publicKey })),
    signer: signers[0],
    attempt: 1,
    provisionalId: EMPTY_CHAIN,
    transmit: (_, frame) => frames.push(frame),
  });
  await channel.broadcast('large', new Uint8Array(2 ** 21));
  channel.close();
  expect([frames.length, new Set(frames).size]).toEqual([3, 1]);
  expect(frames[0].buffer.byteLength).toBe(frames[0].length);
});
