// What one tab keeps over a reload, and over Back and Forward. Session storage is too small for
// files, so they go to a database, sealed under keys that end with the tab.
import * as z from 'zod/mini';
import { fromHex, randomBytes, toHex, unshared } from '../../codec/bytes.ts';
import { seal, unseal } from '../../identity/sealing.ts';
import { seatStore } from './seat-stores.ts';

const FILES = 'keymoot-tab-files';
const KEY_BYTES = 32;
/** Nothing says when a tab has closed, so its files are cleared away by age. */
const LIFETIME_MS = 30 * 24 * 3600_000;

export const ticketSchema = z.object({ id: z.string(), name: z.string(), key: z.string() });

/** What it takes to get a file back. */
export type Ticket = z.infer<typeof ticketSchema>;

export function noted<T>(slot: string, schema: z.ZodMiniType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(sessionStorage.getItem(slot) ?? ''));
  } catch {
    return undefined;
  }
}

export function note(slot: string, value: object | undefined): void {
  try {
    if (value) sessionStorage.setItem(slot, JSON.stringify(value));
    else sessionStorage.removeItem(slot);
  } catch {
    // Where storage is blocked, the work goes on in memory.
  }
}

export async function deposit(file: File): Promise<Ticket> {
  const [store, key] = [seatStore(FILES), randomBytes(KEY_BYTES)];
  for (const id of await store.names()) {
    if (Number.parseInt(id, 10) < Date.now() - LIFETIME_MS) await store.delete(id);
  }
  const id = `${Date.now()}-${toHex(randomBytes(8))}`;
  await store.set(id, seal(key, new Uint8Array(await file.arrayBuffer())));
  return { id, name: file.name, key: toHex(key) };
}

export async function withdraw({ id, name, key }: Ticket): Promise<File | undefined> {
  const sealed = await seatStore(FILES).get(id);
  const content = sealed && unseal(fromHex(key), sealed);
  return content && new File([unshared(content)], name, { type: 'application/json' });
}
