import type { Databases } from '../storage/databases.ts';
import { memoryStore, type Store } from '../storage/store.ts';

/** A browser's databases and locks, in memory. */
export function memoryDatabases(): Databases {
  const stores = new Map<string, Store>();
  const locks = new Map<string, Promise<unknown>>();
  const open = (name: string): Store => {
    const present = (): Store => stores.get(name) ?? memoryStore();
    return {
      get: (key) => present().get(key),
      set: (key, value) => stores.set(name, present()) && present().set(key, value),
      delete: (key) => present().delete(key),
      names: () => present().names(),
    };
  };
  const erase = async (name: string): Promise<void> => void stores.delete(name);
  return {
    names: async () => [...stores.keys()],
    open,
    erase,
    openSealed: open,
    prepareSealed: async () => {},
    eraseSealed: erase,
    lock(name, work) {
      const working = (locks.get(name) ?? Promise.resolve()).then(work);
      const over: Promise<unknown> = working
        .catch(() => {})
        .then(() => locks.get(name) === over && locks.delete(name));
      locks.set(name, over);
      return working;
    },
    locked: async () => [...locks.keys()],
  };
}
