import { expect, test, vi } from 'vitest';
import { MAX_MESSAGE_BYTES } from '../codec/wire.ts';
import { failures, fulfilled, runAll, seatParties } from '../testing/parties.ts';
import { publishBytes } from './channel.ts';
import { SignedChannel } from './signed-channel.ts';

test('whoever only waits for a stuck holder is not named beside them', async () => {
  const { terms, identities } = seatParties();
  const waiting = [];
  // Cy freezes when their first message has reached Ada and not Ben.
  const channels = identities.map(
    (signer, i) =>
      new SignedChannel({
        roster: terms.roster,
        signer,
        attempt: 1,
        provisionalId: new Uint8Array(32),
        transmit: (to, frame) =>
          to === 3 ||
          (i === 2 && to === 2) ||
          queueMicrotask(() => channels[to - 1].deliver(i + 1, frame)),
        onWaiting: (parties) => (waiting[i] = parties),
      }),
  );
  const rounds = [];
  const running = channels.map(async (channel, i) => {
    for (rounds[i] = 1; ; rounds[i]++) await publishBytes(channel, 'round', new Uint8Array());
  });
  await vi.waitFor(() => expect(channels[0].chains()[0]).toHaveLength(2), 30_000);
  await vi.waitFor(() => expect(waiting.slice(0, 2)).toEqual([[3], [3]]), 30_000);
  expect(rounds).toEqual([2, 1, 1]);
  for (const channel of channels) channel.close();
  await Promise.allSettled(running);
});

test('a channel that is closed owes no acknowledgement, which could reach a later attempt', async () => {
  const table = seatParties();
  await runAll(table, (channel) => publishBytes(channel, 'round', new Uint8Array()));
  const [ada] = table.channels;
  ada.close();
  const sent = ada.bytesSent;
  await ada.flush();
  expect(ada.bytesSent).toBe(sent);
});

test('however fast the rounds, a rebuilt link has only a few messages to repeat', async () => {
  let frames = 0;
  const table = seatParties({
    wire(_from, _to, frame, pass) {
      frames++;
      pass(frame);
    },
  });
  await runAll(table, async (channel) => {
    for (let round = 0; round < 20; round++) await publishBytes(channel, 'round', new Uint8Array());
    const before = frames;
    channel.resend((channel.self % 3) + 1);
    expect(frames - before).toBeLessThanOrEqual(5);
  }).then(fulfilled);
});

test('a message too large for a link fails at its sender, and nobody else is blamed', async () => {
  const [error] = failures(
    await runAll(seatParties(), (channel) =>
      publishBytes(channel, 'bulk', new Uint8Array(channel.self === 1 ? MAX_MESSAGE_BYTES : 1)),
    ),
  );
  expect([error.message, error.culprit]).toEqual([
    'The "bulk" message is too large to send.',
    undefined,
  ]);
});
