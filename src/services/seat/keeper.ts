import type { ShareKeeper } from '../../ceremony/ceremony.ts';
import type { SuccessionKeeper } from '../../ceremony/custody/hand-over.ts';
import type { GroupKey, KeyShare } from '../../keys/group-key.ts';
import type { Terms } from '../../keys/terms.ts';
import type { Transcript } from '../../keys/transcript.ts';
import type { CeremonyFigures } from '../../storage/signing-checkpoint.ts';
import type { Vault } from '../../storage/vault.ts';
import type { ReshareInputs } from '../custody/briefing.ts';
import { startHolderRecord } from '../tally/moving-records.ts';

/** What it takes, beside the share, to finish the last step after a crash. */
type Snapshot = (key: GroupKey) => Promise<{ draft: Transcript; figures: CeremonyFigures }>;

/** Stores one attempt's share in a seat's vault, with the record of its last step. */
export class SeatKeeper implements ShareKeeper {
  hasStored = false;
  /** For a refresh or a reshare, where one who leaves has a key to sign and no share. */
  readonly succession: SuccessionKeeper;

  constructor(vault: Vault, inputs: Promise<ReshareInputs>, terms: Terms, snapshot: Snapshot) {
    this.succession = {
      keep: async ({ key, share }) => {
        if (share) await vault.keep(share);
        if (share && !terms.change) await startHolderRecord((await inputs).records, share);
        // Nobody comes back to a rehearsal.
        if (!this.hasStored && !terms.rehearsal) {
          const { draft, figures } = await snapshot(key);
          await vault.checkpoint.begin(terms, draft, figures);
        }
        this.hasStored = true;
      },
      discard: (next) => {
        this.hasStored = false;
        return vault.discard(next);
      },
    };
  }

  keep(share: KeyShare): Promise<void> {
    return this.succession.keep({ key: share.key, share });
  }

  discard(share: KeyShare): Promise<void> {
    return this.succession.discard({ key: share.key, share });
  }
}
