import type { Evidence } from '../../ceremony/blame/evidence.ts';
import { checkEvidence } from '../../ceremony/blame/judge.ts';
import { replayProtocol1 } from '../../ceremony/protocol-1/steps.ts';
import { withNames } from '../../codec/failure.ts';
import { listed } from '../../codec/text.ts';
import { safetyWords } from '../../identity/comparing.ts';
import { holderLabel } from '../../identity/roster.ts';
import { checkTerms, termsHash } from '../../keys/terms.ts';
import type { Engine } from '../../math/engine.ts';
import { describeFailure } from '../../wording/failures.ts';
import { productFor } from '../products.ts';
import type { Description } from './inspect.ts';

/** Reaches the verdict afresh. The file states none, so there is none to forge. */
export async function examineEvidence(engine: Engine, evidence: Evidence): Promise<Description> {
  const { terms } = evidence;
  checkTerms(terms);
  const steps = terms.protocol1 ? replayProtocol1 : productFor(terms).steps;
  const { culprit, failure, evidence: proof } = await checkEvidence(engine, steps, evidence);
  const { testimonies } = proof;
  // Only a testimony signs the terms.
  const bindsTerms = testimonies.length > 0;
  const replayed = testimonies.length === terms.parties;
  return {
    title: `Evidence against ${holderLabel(terms.roster, culprit)}`,
    secrecy: 'It is not secret: any seeds in it belong to a key that was abandoned.',
    use: 'Show it to anyone who asks why that holder was left out.',
    checked: [
      ...(bindsTerms
        ? [`The ceremony was among ${listed(terms.roster.map(({ name }) => name))}.`]
        : []),
      ...(replayed
        ? ['Every holder opened their seed, and the ceremony was replayed from them.']
        : []),
      `${describeFailure(withNames(failure, terms.roster))} Their own signature shows it.`,
    ],
    unchecked:
      (bindsTerms
        ? ''
        : 'It shows only that this signing key signed two messages, and not in which ceremony. ') +
      'It does not show intent: a faulty computer can do the same. Anyone can sign under any names, ' +
      `so confirm with a holder that the safety words were: ${safetyWords(termsHash(terms)).join(' ')}.`,
  };
}
