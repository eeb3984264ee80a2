import { expect, test } from 'vitest';
import { runCeremony } from '../../ceremony/ceremony.ts';
import { hash } from '../../codec/hash.ts';
import { Identity } from '../../identity/signing.ts';
import { termsOfKey } from '../../keys/key-checks.ts';
import { memoryStore } from '../../storage/store.ts';
import { Vault } from '../../storage/vault.ts';
import { collectThenCry } from '../../testing/cheaters.ts';
import { TINY_SIZE } from '../../testing/holders.ts';
import { makeKey, runAll, seatParties, testEngine } from '../../testing/parties.ts';
import { finishStored } from './results.ts';
import { SeatThread } from './seat.ts';

test('a seat signs only for the holder whose share it has stored', async () => {
  const [ada, ben] = await makeKey();
  const key = { ...ada.share.key, signatures: [] };
  const vault = new Vault(memoryStore());
  await vault.keep({ ...ada.share, key });
  await vault.checkpoint.begin(termsOfKey(key), { ...ada.transcript, key, ready: [] }, {});
  const finishAs = ({ share }) =>
    finishStored(
      { vault, identity: new Identity(share.signingSecret), records: memoryStore() },
      termsOfKey(key),
      ada.transcript.attempt,
      [],
    );
  expect(await finishAs(ben)).toBeUndefined();
  expect(await finishAs(ada)).toMatchObject({ endorsements: [{ holder: 1 }] });
});

test('wherever a seat crashes while it answers an alarm, it never both opens its seed and signs', async () => {
  const table = seatParties({
    bits: TINY_SIZE,
    rehearsal: false,
    wire: (from, to, frame, pass) => (to === 1 ? ada.deliver(from, frame) : pass(frame)),
  });
  const { terms, identities, channels } = table;
  const store = memoryStore();
  const crashes = [];
  const copyOf = async (from) => {
    const copy = memoryStore();
    for (const name of await from.names()) await copy.set(name, await from.get(name));
    return copy;
  };
  const noting =
    (change) =>
    async (...given) => {
      await change(...given);
      crashes.push(await copyOf(store));
    };
  await store.set('identity', identities[0].exportSecret());
  const vault = new Vault({ ...store, set: noting(store.set), delete: noting(store.delete) });
  const ada = new SeatThread(vault, testEngine());
  const transmit = (to, frame) => channels[to - 1].deliver(1, frame);
  const running = ada.run(terms, 1, { transmit, onProgress() {}, onWaiting() {} });
  const engine = await testEngine();
  await runAll({ ...table, channels: channels.slice(1) }, (channel) => {
    const seed = hash('test seed', channel.self);
    const keeper = { keep: async () => {}, discard: async () => {} };
    const identity = identities[channel.self - 1];
    const seat = { terms, identity, channel, engine, seed, keeper, pledge: async () => {} };
    if (channel.self === 3) collectThenCry('ready')(seat);
    return runCeremony(seat);
  });
  expect((await running).failure).toMatchObject({ code: 'false-alarm', culprit: 3 });

  const reload = (kept) =>
    finishStored(
      { vault: new Vault(kept), identity: identities[0], records: memoryStore() },
      terms,
      1,
      [],
    );
  const outcomes = [];
  for (const kept of crashes) {
    const signs = !!(await reload(await copyOf(kept)));
    outcomes.push((await kept.get('pledges')) ? (signs ? 'both' : 'opened') : signs && 'signs');
  }
  expect(outcomes.filter(Boolean)).toEqual(['signs', 'opened']);

  // Even if the share came back, as from a backup.
  const restored = crashes[outcomes.indexOf('signs')];
  await restored.set('pledges', await store.get('pledges'));
  await expect(reload(restored)).rejects.toThrow('will never sign');
});
