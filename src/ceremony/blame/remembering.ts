import { toHex } from '../../codec/bytes.ts';
import { type Hashable, hash } from '../../codec/hash.ts';
import type { Engine } from '../../math/engine.ts';

/**
 * An engine that computes each batch once. Every party in a replay asks for the public ones. Some
 * answers are as secret as the seeds, so the engine must be kept no longer than those are.
 */
export function remembering(engine: Engine): Engine {
  const raised = once<bigint>();
  const divided = once<boolean>();
  return {
    kernel: engine.kernel,
    pow: (batch) =>
      raised(
        batch.map((one) => [
          one.base,
          one.exponent,
          one.modulus,
          !!one.squared,
          one.fixedBase ?? 0,
        ]),
        () => engine.pow(batch),
      ),
    trialDivide: (batch) => divided(batch, () => engine.trialDivide(batch)),
  };
}

function once<T>(): (question: Hashable, work: () => Promise<T[]>) => Promise<T[]> {
  const answers = new Map<string, Promise<T[]>>();
  return async (question, work) => {
    const name = toHex(hash('remembered batch', question));
    const answer = answers.get(name) ?? work();
    answers.set(name, answer);
    return [...(await answer)];
  };
}
