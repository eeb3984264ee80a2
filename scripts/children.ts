// What Linux says of the processes that a test or a trial has started.
import { readFileSync } from 'node:fs';

/** Empty once the process has gone. */
export function processFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

export function childrenOf(pid: number): number[] {
  return (processFile(pid, `task/${pid}/children`).match(/\d+/g) ?? []).map(Number);
}

/** An orphan that has ended stays listed until it is collected, but with no command line. */
export function isRunning(pid: number): boolean {
  return processFile(pid, 'cmdline') !== '';
}
