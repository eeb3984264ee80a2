import type { ShareKeeper } from '../../ceremony/signing.ts';
import type { GroupKey } from '../../keys/group-key.ts';
import type { Terms } from '../../keys/terms.ts';
import type { Transcript } from '../../keys/transcript.ts';
import type { CeremonyFigures } from '../../storage/signing-checkpoint.ts';
import type { Vault } from '../../storage/vault.ts';
import type { ReshareInputs } from '../custody/briefing.ts';
import { startHolderRecord } from '../tally/moving-records.ts';

/** What it takes, beside the share, to finish the last step after a crash. */
type Snapshot = (key: GroupKey) => Promise<{ draft: Transcript; figures: CeremonyFigures }>;

/** Stores one attempt's share in a seat's vault, with the record of its last step. */
export function seatKeeper(
  vault: Vault,
  inputs: Promise<ReshareInputs>,
  terms: Terms,
  snapshot: Snapshot,
): ShareKeeper & { hasStored: boolean } {
  return {
    hasStored: false,
    async keep({ key, share }) {
      if (share) await vault.keep(share);
      if (share && !terms.change) await startHolderRecord((await inputs).records, share);
      // Nobody comes back to a rehearsal.
      if (!this.hasStored && !terms.rehearsal) {
        const { draft, figures } = await snapshot(key);
        await vault.checkpoint.begin(terms, draft, figures);
      }
      this.hasStored = true;
    },
    discard(made) {
      this.hasStored = false;
      return vault.discard(made);
    },
  };
}
