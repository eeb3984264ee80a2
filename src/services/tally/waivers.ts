import { listed } from '../../codec/text.ts';
import { keyAt } from '../../keys/epochs.ts';
import type { GroupKey } from '../../keys/group-key.ts';
import type { DecryptionShare } from '../../paillier/reveal.ts';
import { holderLabels } from '../../tally/endorsement.ts';

/** A sentence for each holder who answered without another's endorsement. The parts must be checked. */
export function waiversIn(key: GroupKey, parts: readonly DecryptionShare[]): string[] {
  const sentences = parts.flatMap(({ epoch, index, without }) => {
    if (!without) return [];
    const label = holderLabels(keyAt(key, epoch));
    return `${label(index)} answered without the endorsement of ${listed(without.map(label))}.`;
  });
  return [...new Set(sentences)].sort();
}
