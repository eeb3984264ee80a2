import { transfer } from 'comlink';
import { times } from '../codec/lists.ts';
import type { Adder } from '../mpc/coordinator/adder.ts';
import type { Thread } from './thread.ts';

/** A thread for each core. With one core there are none, and the hub adds by itself. */
export function adderThreads(cores: number, start: () => Thread<Adder>): Thread<Adder>[] {
  return times(cores < 2 ? 0 : cores, start);
}

export function asAdder(thread: Thread<Adder>): Adder {
  return {
    // V8 marks a thread's whole heap for each 64 MB of buffers left there, and a hub's heap is large.
    add: (body) => thread.call((adder) => adder.add(transfer(body, [body.buffer as ArrayBuffer]))),
    take: () => thread.call((adder) => adder.take()),
  };
}
