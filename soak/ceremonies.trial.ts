// 1,000 seeded ceremonies in memory, with delays, repeats, cuts and crashes: all end with one key.
import { troubledCeremony } from '../src/testing/mishaps.ts';
import { runSeeds } from './seeds.ts';

await runSeeds('1-1000', troubledCeremony);
