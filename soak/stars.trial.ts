// 200 seeded ceremonies through a coordinator, with the mishaps of `ceremonies`: all end with one key.
import { troubledCrowd } from '../src/testing/mishaps.ts';
import { runSeeds } from './seeds.ts';

await runSeeds('1-200', troubledCrowd);
