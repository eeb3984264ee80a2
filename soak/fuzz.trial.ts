// Damaged files, links, peer messages and signalling meet only clean refusals, within a cap on time
// and memory. FUZZ_SEED gives other cases, FUZZ_ONLY picks targets, and FUZZ_CASE repeats one case.
import { fuzz } from './fuzz/campaign.ts';

const { FUZZ_SEED: seed = '1', FUZZ_ONLY: only, FUZZ_CASE: index } = process.env;
const plan = { seed, only, case: index ? Number(index) : undefined };
const { scores, findings, kindsWithoutSample } = await fuzz(plan, console.log);

const cases = [...scores.values()].reduce((sum, one) => sum + one.accepted + one.refused, 0);
if (kindsWithoutSample.length > 0) {
  console.log(`\nNot fuzzed, for want of a sample in fixtures/: ${kindsWithoutSample.join(', ')}.`);
}
console.log(
  `\nSeed ${seed}: ${cases} cases over ${scores.size} targets, ${findings.length} findings.`,
);
if (cases === 0 || findings.length + kindsWithoutSample.length > 0) process.exitCode = 1;
