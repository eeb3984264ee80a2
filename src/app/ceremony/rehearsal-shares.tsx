import { type ReactNode, useState } from 'react';
import { at, oneTo } from '../../codec/lists.ts';
import { inAppWorker } from '../../platform/browser/page.ts';
import type { RehearsedKey } from '../../platform/browser/sessions.ts';
import { SaveShare } from '../keeping/save-share.tsx';
import { Menu } from '../parts/fields.tsx';
import { Folded } from '../parts/page.tsx';

export function RehearsalShares({ made: { result, shares } }: { made: RehearsedKey }): ReactNode {
  const [index, setIndex] = useState(1);
  return (
    <Folded className="card" title="Save a share, as a holder would">
      <p>This page forgets the shares when it is reloaded, so save any that you want to keep.</p>
      <Menu label="Holder" options={oneTo(shares.length)} value={index} onChange={setIndex} />
      <SaveShare
        key={index}
        file={async () => at(shares, index - 1)}
        loadBack={(file) =>
          inAppWorker((app) => app.checkSavedShare(file, { keyId: result.key.id, index }))
        }
        outcome="Your file works."
      />
    </Folded>
  );
}
