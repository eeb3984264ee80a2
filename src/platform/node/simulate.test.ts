import { afterAll, expect, test, vi } from 'vitest';
import { settingsFor } from '../../ceremony/choice.ts';
import { loadShare } from '../../formats/load.ts';
import { createAdder } from '../../mpc/coordinator/adder.ts';
import { productFor } from '../../services/products.ts';
import { CrowdThread } from '../../services/seat/crowd.ts';
import { testEngine } from '../../testing/parties.ts';
import { Thread } from '../thread.ts';
import { simulate } from './simulate.ts';

// Other files share this process: the mocks must neither miss their modules nor reach them.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock('node:os');
  vi.doUnmock('./threads.ts');
  vi.resetModules();
});

// A real crowd takes too long for this suite: `npm run bench -- scale` runs one, in real threads.
vi.mock('node:os', () => ({ availableParallelism: () => 2, totalmem: () => 1e9 }));
vi.mock('./threads.ts', () => ({
  startThread: (name, given) =>
    new Thread(
      name === 'adder' ? createAdder() : new CrowdThread(given.holders, testEngine()),
      () => {},
    ),
}));

test('holders who share threads unevenly each get their own share of one key', async () => {
  const settings = settingsFor({ parties: 3, bits: 1024, multiplier: 'shamir', coordinated: true });
  const { results, shares } = await simulate(settings, () => {});
  const engine = await testEngine();
  const loaded = await Promise.all(
    shares.map(({ name, text }) => loadShare(engine, new File([text], name))),
  );
  expect(loaded.map(({ index }) => index)).toEqual([1, 2, 3]);
  expect(new Set(results.map(({ publicKey }) => publicKey.text)).size).toBe(1);
});

test('holders who share their public work make a modulus under the lattice', async () => {
  const chosen = { parties: 3, bits: 1024, purpose: 'modulus', coordinated: true };
  const { results } = await simulate(settingsFor({ ...chosen, multiplier: 'lattice' }), () => {});
  // Holder 2 has a thread to itself, so it shares nothing.
  const [text, ...others] = new Set(results.map(({ publicKey }) => publicKey.text));
  expect(others).toEqual([]);
  const { key } = await productFor(chosen).read(new File([text], 'modulus.json'));
  expect(key).toMatchObject({ bits: 1024, threshold: 3 });
});

test('a crowd that would not fit in memory is refused at once', async () => {
  await expect(simulate(settingsFor({ parties: 64 }), () => {})).rejects.toThrow(
    'Playing 64 holders takes about 2 GB of memory, and this machine has enough for 50.',
  );
});
