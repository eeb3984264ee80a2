import { setFlagsFromString } from 'node:v8';

/** V8 11.4 turned relaxed SIMD on for everyone. Node 20 has V8 11.3. */
function needsFlag(): boolean {
  const [major = 0, minor = 0] = process.versions.v8.split('.').map(Number);
  return major < 11 || (major === 11 && minor < 4);
}

/**
 * Lets `createEngine` pick the FMA kernel on Node 20, and does nothing on later versions.
 *
 * The flag belongs to the whole process. Call this on the main thread before starting any worker,
 * because V8 does not promise that changing a flag is safe while other threads run. The workers
 * then need no call of their own, but a child process does.
 */
export function enableRelaxedSimd(): void {
  if (needsFlag()) setFlagsFromString('--experimental-wasm-relaxed-simd');
}
