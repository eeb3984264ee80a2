import { afterEach, expect, test } from 'vitest';
import { unzipped, zipped } from '../formats/tally/zip.ts';
import { Identity } from '../identity/signing.ts';
import { Device, Internet } from '../testing/internet.ts';
import { namesIn, restored, started, work } from '../testing/keeping.ts';
import { Simulation } from '../testing/simulation.ts';
import { POLL, Scene } from '../testing/tally-scene.ts';
import { Collectors, collectorName } from './collectors.ts';
import { Invitation } from './invitation.ts';
import { PIECE_BYTES } from './pieces.ts';
import { WebRtcNetwork } from './webrtc-network.ts';

const scene = await Scene.of(POLL);
const votes = await scene.votes('abbc');
const voters = (...numbers) => numbers.map((number) => `Voter ${number}`);
const vote = async (kept, number) =>
  (await kept.collecting()).takeEntries(work, [votes[number - 1]]);
const roles = (...browsers) => Promise.all(browsers.map(async (kept) => (await kept.turn()).role));

let sim: Simulation;
afterEach(() => sim.end());

/** Gives the way to open a browser's page, which joins afresh when its name changes, as the app's does. */
function world() {
  sim = new Simulation(1);
  const internet = new Internet(sim);
  const invitation = Invitation.create('post', new Identity().publicKey);
  async function open(device, kept, copy = () => kept.copy()) {
    const page = { close: () => page.live?.close() };
    let joinedAs: string | undefined;
    const join = (name) => {
      if (name === joinedAs) return;
      joinedAs = name;
      page.close();
      if (name === undefined) return;
      const own = { invitation, name, signer: new Identity(), create: true };
      const network = (ears) =>
        new WebRtcNetwork({ ...internet.plug(new Device(device)), ...own }, ears);
      page.live = new Collectors(name, network, keeper);
    };
    const change = async (step) => {
      join(collectorName(await sim.instantly(step.then(() => kept.turn()))));
    };
    const keeper = {
      giveWay: (term) => change(kept.giveWay(term)),
      passedOn: () => change(kept.passedOn()),
      takeOver: (file) => change(kept.takeOver(work, file)),
      copy: () => sim.instantly(copy()),
    };
    join(collectorName(await kept.turn()));
    return page;
  }
  return { internet, open };
}

/** The first takes a vote that is in the copy, and one that is not. */
async function copied() {
  const first = await started(scene);
  await vote(first, 1);
  const copy = await first.copy();
  await vote(first, 2);
  return { first, copy, second: await restored([copy]) };
}

test.each(['first', 'second'])(
  'one collector is left, with every vote, when the %s is open earlier',
  async (earlier) => {
    const { first, second } = await copied();
    const { open } = world();
    const order = [
      ['first', first],
      ['second', second],
    ];
    for (const [name, kept] of earlier === 'first' ? order : order.toReversed()) {
      expect(await roles(first, second)).toEqual(['collecting', 'waiting']);
      await open(name, kept);
      await sim.run(5000);
    }
    expect(await roles(first, second)).toEqual(['stopped', 'collecting']);
    expect(await namesIn(second)).toEqual(voters(1, 2));
    await expect(vote(first, 3)).rejects.toThrow('another browser');
  },
);

test('a browser that was given up for lost comes back, stops and passes on its votes', async () => {
  const { first, second } = await copied();
  await second.stopWaiting();
  await vote(second, 3);
  await vote(first, 4);
  const { open } = world();
  await open('first', first);
  await open('second', second);
  await sim.run(5000);
  expect(await roles(first, second)).toEqual(['stopped', 'collecting']);
  expect(await namesIn(second)).toEqual(voters(1, 2, 3, 4));

  await first.askToCollect();
  await open('first', first);
  await sim.run(5000);
  expect(await roles(first, second)).toEqual(['collecting', 'stopped']);
  expect(await namesIn(first)).toEqual(voters(1, 2, 3, 4));
});

test('with no direct link the first still stops, and the second waits for its votes', async () => {
  const { first, second } = await copied();
  const { internet, open } = world();
  internet.blocked.add('first second');
  await open('first', first);
  await open('second', second);
  await sim.run(60_000);
  expect(await roles(first, second)).toEqual(['leaving', 'waiting']);
  internet.blocked.clear();
  await sim.run(60_000);
  expect(await roles(first, second)).toEqual(['stopped', 'collecting']);
  expect(await namesIn(second)).toEqual(voters(1, 2));
});

test('a large copy arrives over a link that breaks halfway', async () => {
  const { first, second } = await copied();
  const { internet, open } = world();
  const padding = new File([new Uint8Array(2.5 * PIECE_BYTES)], 'padding');
  const large = await zipped([...(await unzipped(await first.copy())), padding], 'copy.zip');
  let pieces = 0;
  internet.tamper = (_from, _to, packet) => {
    if (packet.length < PIECE_BYTES || ++pieces !== 2) return [packet];
    internet.cut('first');
    return [];
  };
  await open('first', first, async () => large);
  await open('second', second);
  await sim.run(120_000);
  expect(pieces).toBe(4);
  expect(await namesIn(second)).toEqual(voters(1, 2));
});

test('of three browsers with one copy, the last to load it collects', async () => {
  const { first, second, copy } = await copied();
  const third = await restored([copy]);
  await third.giveWay((await second.turn()).term);
  await third.askToCollect();
  const { open } = world();
  for (const [name, kept] of Object.entries({ first, second, third })) await open(name, kept);
  await sim.run(10_000);
  expect(await roles(first, second, third)).toEqual(['stopped', 'stopped', 'collecting']);
  expect(await namesIn(third)).toEqual(voters(1, 2));
});

test('two browsers that were closed over different lists both say so, and keep their own', async () => {
  const { first, second } = await copied();
  await second.stopWaiting();
  for (const [kept, numbers] of [
    [first, [3]],
    [second, [3, 4]],
  ]) {
    for (const number of numbers) await vote(kept, number);
    await kept.inbox.close(work);
  }
  const { open } = world();
  const pages = [await open('first', first), await open('second', second)];
  await sim.run(5000);
  expect(pages.map(({ live }) => live.view().problem)).toEqual([
    expect.stringContaining('could not take the entries'),
    expect.stringContaining('different list'),
  ]);
  expect([await namesIn(first), await namesIn(second)]).toEqual([voters(1, 2, 3), voters(1, 3, 4)]);
});
