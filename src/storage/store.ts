/** What outlives a page or a command. Each seat has its own, and a write is durable once it resolves. */
export interface Store {
  get(name: string): Promise<Uint8Array | undefined>;
  set(name: string, value: Uint8Array): Promise<void>;
  delete(name: string): Promise<void>;
  names(): Promise<string[]>;
}

export function memoryStore(): Store {
  const entries = new Map<string, Uint8Array>();
  return {
    get: async (name) => entries.get(name),
    set: async (name, value) => void entries.set(name, value),
    delete: async (name) => void entries.delete(name),
    names: async () => [...entries.keys()],
  };
}
