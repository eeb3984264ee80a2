import { startEngine } from '../engine.ts';

// The threads exist only in a build: examples/ and e2e/package/ run that.
await startEngine({ threads: 1 });
