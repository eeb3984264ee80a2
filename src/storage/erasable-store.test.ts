import { expect, test } from 'vitest';
import { concatBytes, utf8ToBytes } from '../codec/bytes.ts';
import { unseal } from '../identity/sealing.ts';
import { ErasableStore } from './erasable-store.ts';
import { memoryStore } from './store.ts';

const SHARE = utf8ToBytes('the digits of a share');
const OTHER = utf8ToBytes('another secret');

/** A database that never forgets a value, and a key file. The write after `writesLeft` is cut short. */
function disk() {
  const live = memoryStore();
  const state = { written: [], keys: new Uint8Array(), writesLeft: Infinity, sealed: 0 };
  const step = () => {
    if (state.writesLeft-- <= 0) throw new Error('Crash.');
  };
  const entries = {
    ...live,
    async set(name, value) {
      step();
      state.written.push(value);
      await live.set(name, value);
    },
    async delete(name) {
      step();
      await live.delete(name);
    },
  };
  const keys = {
    read: async () => state.keys.slice(),
    async write(position, bytes) {
      const isTorn = state.writesLeft <= 0 && position >= state.keys.length;
      if (!isTorn) step();
      const part = isTorn ? bytes.subarray(0, 40) : bytes;
      const after = state.keys.subarray(position + part.length);
      state.keys = concatBytes(state.keys.subarray(0, position), part, after);
      if (isTorn) step();
    },
  };
  const store = new ErasableStore(entries, keys, async () => void state.sealed++);
  /** All that a thief of the disk can read, trying every 32 bytes of the key file as a key. */
  const recoverable = () =>
    state.written.flatMap((value) =>
      Array.from({ length: state.keys.length >> 5 }, (_, i) =>
        unseal(state.keys.subarray(32 * i, 32 * i + 32), value.subarray(16)),
      ).filter(Boolean),
    );
  return { state, live, store, recoverable };
}

test('deleting an entry puts every value that it has had beyond recovery, and no other', async () => {
  const { state, store, recoverable } = disk();
  await store.set('share', SHARE.subarray(1));
  await store.set('other', OTHER);
  await store.set('share', SHARE);
  expect(await store.get('share')).toEqual(SHARE);
  expect(Buffer.concat(state.written).includes(Buffer.from(SHARE.subarray(1)))).toBe(false);
  expect(recoverable()).toHaveLength(3);

  await store.delete('share');
  expect(recoverable()).toEqual([OTHER]);
  expect([await store.get('share'), await store.names()]).toEqual([undefined, ['other']]);
  await store.set('share', OTHER);
  expect(recoverable()).toEqual([OTHER, OTHER]);
});

test.each([0, 1])('an entry in clear is read whole if sealing fails at write %i', async (count) => {
  const { state, live, store } = disk();
  await live.set('share', SHARE);
  state.writesLeft = count;
  expect([await store.get('share'), await live.get('share')]).toEqual([SHARE, SHARE]);
  state.writesLeft = Infinity;
  expect([await store.get('share'), await store.get('share')]).toEqual([SHARE, SHARE]);
  expect(await live.get('share')).not.toEqual(SHARE);
  expect(state.sealed).toBe(1);
});

test('a key that a crash left behind goes with the next deletion', async () => {
  const { state, store, recoverable } = disk();
  await store.set('share', SHARE);
  state.writesLeft = 1;
  await expect(store.delete('share')).rejects.toThrow('Crash');
  expect(recoverable()).toEqual([SHARE]);
  state.writesLeft = Infinity;
  await store.delete('anything');
  expect(recoverable()).toEqual([]);
});

test('with no key file an entry is kept, and a sealed one is never taken for absent', async () => {
  const { live, store } = disk();
  const keyless = new ErasableStore(live, undefined, async () => {});
  await keyless.set('other', OTHER);
  expect(await keyless.get('other')).toEqual(OTHER);
  await store.set('share', SHARE);
  await expect(keyless.get('share')).rejects.toThrow('missing or damaged');
});
