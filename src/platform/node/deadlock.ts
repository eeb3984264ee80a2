import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 sets the prototype of each CryptoKey, Blob and stream that it makes. V8 caches that step
 * under a lock, and if a collection starts there while the compiler waits for the lock, the thread
 * freezes for good. Later versions make them otherwise. Call this before starting any worker.
 */
export function preventDeadlock(): void {
  if (process.versions.node.startsWith('20.')) {
    setFlagsFromString('--no-cache-prototype-transitions');
  }
}
