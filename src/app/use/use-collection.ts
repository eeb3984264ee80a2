import { useEffect, useState } from 'react';
import * as z from 'zod/mini';
import type { Kind } from '../../formats/load.ts';
import { inAppWorker } from '../../platform/browser/page.ts';
import {
  deposit,
  note,
  noted,
  type Ticket,
  ticketSchema,
  withdraw,
} from '../../platform/browser/tab-storage.ts';
import { type Bench, changeBench, type Loaded, useBench } from '../bench.ts';
import { load } from '../files.ts';

/** A request to the holders, and the answers that have come in. */
export interface Collection {
  /** Its name in the tab's storage. */
  readonly slot: string;
  readonly answerKinds: readonly Kind[];
  requestOn(bench: Bench): File | undefined;
  answersOn(bench: Bench): readonly File[] | undefined;
  putBack(request: Loaded, answers: readonly File[], bench: Bench): Partial<Bench>;
}

const keptSchema = z.object({
  key: z.optional(ticketSchema),
  request: ticketSchema,
  answers: z.array(ticketSchema),
});

const tickets = new WeakMap<File, Promise<Ticket | undefined>>();
const restored = new Set<Collection>();
/** Storage is read and written in the order of asking. */
let queue: Promise<void> = Promise.resolve();

/** Keeps the collection and its key over a reload. It says whether what was kept is back yet. */
export function useCollection(collection: Collection): boolean {
  const bench = useBench();
  const [isBack, setBack] = useState(
    () => restored.has(collection) || !noted(collection.slot, keptSchema),
  );
  const key = bench.key?.file;
  const [request, answers] = [collection.requestOn(bench), collection.answersOn(bench)];
  useEffect(() => {
    const step = isBack
      ? () => keep(collection, key, request, answers)
      : () => restore(collection).finally(() => setBack(true));
    if (isBack) restored.add(collection);
    // Where storage fails, the work goes on in memory.
    queue = queue.then(step).catch(() => {});
  }, [collection, isBack, key, request, answers]);
  return isBack;
}

/** With `kinds`, any other file is left out: it could be huge, or a share dropped by mistake. */
function ticketFor(file: File | undefined, kinds?: readonly Kind[]): Promise<Ticket | undefined> {
  if (!file) return Promise.resolve(undefined);
  const store = async (): Promise<Ticket> => {
    if (kinds) await inAppWorker((app) => app.inspect(file, kinds));
    return deposit(file);
  };
  const ticket = tickets.get(file) ?? store().catch(() => undefined);
  tickets.set(file, ticket);
  return ticket;
}

async function keep(
  { slot, answerKinds }: Collection,
  keyFile: File | undefined,
  requestFile: File | undefined,
  answerFiles: readonly File[] = [],
): Promise<void> {
  const request = await ticketFor(requestFile);
  if (!request) return note(slot, undefined);
  const answers = await Promise.all(answerFiles.map((file) => ticketFor(file, answerKinds)));
  note(slot, { key: await ticketFor(keyFile), request, answers: answers.filter(Boolean) });
}

async function fileFor(ticket: Ticket | undefined): Promise<File | undefined> {
  const file = ticket && (await withdraw(ticket));
  if (file) tickets.set(file, Promise.resolve(ticket));
  return file;
}

async function restore(collection: Collection): Promise<void> {
  const kept = noted(collection.slot, keptSchema);
  if (!kept || restored.has(collection)) return;
  restored.add(collection);
  const [keyFile, requestFile, ...answers] = await Promise.all(
    [kept.key, kept.request, ...kept.answers].map(fileFor),
  );
  if (!requestFile) return;
  const [key, request] = [keyFile && (await load(keyFile)), await load(requestFile)];
  const found = answers.filter((answer) => answer !== undefined);
  changeBench((now) => ({ key: now.key ?? key, ...collection.putBack(request, found, now) }));
}
