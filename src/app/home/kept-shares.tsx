import { type ReactNode, useState } from 'react';
import type { KeptShare } from '../../../workers/browser/kept-shares.ts';
import { atDesk } from '../../../workers/browser/page.ts';
import { listed } from '../../codec/text.ts';
import { useOutcome, useTask } from '../hooks/use-task.ts';
import { ShareDownload } from '../keeping/share-download.tsx';
import { Fact } from '../parts/facts.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { KeySummary } from '../parts/key-summary.tsx';
import { Notice, Problem } from '../parts/notice.tsx';
import { Card } from '../parts/page.tsx';

/** A first visit has no database, and so need not load the desk. */
async function list(): Promise<KeptShare[]> {
  const isUsed = (await indexedDB.databases()).length > 0;
  return isUsed ? atDesk((desk) => desk.listKeptShares()) : [];
}

/** Shares that ceremonies have left in this browser, so that a closed tab loses no key. */
export function KeptShares(): ReactNode {
  const [listing, setListing] = useState(() => list);
  const { value: shares = [] } = useOutcome(listing);
  const refresh = (): void => setListing(() => () => list());
  return shares.map((share) => (
    <Kept key={share.seat + share.keyId} share={share} onChange={refresh} />
  ));
}

function Kept({ share, onChange }: { share: KeptShare; onChange(): void }): ReactNode {
  const task = useTask();
  const { key, index, signed, awaiting, madeAt } = share;
  const erase = (): void => {
    const question =
      'Erase this share from the browser? Unless you have saved it as a file, it is lost for good.';
    if (confirm(question))
      task.run(() => atDesk((desk) => desk.eraseKeptShare(share)).then(onChange));
  };
  const date = new Date(madeAt).toLocaleString('en-GB', {
    dateStyle: 'long',
    timeStyle: 'short',
  });
  return (
    <Card title={`This browser holds the share of ${key.holders[index - 1]}`}>
      <KeySummary facts={key}>
        <Fact name="Made on">{date}</Fact>
      </KeySummary>
      {signed ? (
        <>
          <p>
            It is a spare copy, and anyone who uses this browser can get it. Make sure that you have
            the file, then erase this copy.
          </p>
          <ShareDownload file={() => atDesk((desk) => desk.keptShareFile(share))} />
        </>
      ) : (
        <>
          <Notice tone="warning">
            {awaiting ? (
              <>
                This key is awaiting {listed(awaiting.holders) || 'its last step'}, and cannot be
                saved or used yet. <a href={awaiting.fragment}>Go back to the room</a>, where it
                completes when they return.
              </>
            ) : (
              'Making the key broke off at the last step, before every signature reached you.'
            )}
          </Notice>
          <p>
            If another holder finished, their public key completes your share. Erase it only if you
            have all agreed to give this key up.
          </p>
          <FileDrop
            label="Load the public key"
            onFiles={([file]) =>
              task.run(() => atDesk((desk) => desk.completeKeptShare(share, file)).then(onChange))
            }
          />
        </>
      )}
      <div className="actions">
        <button type="button" onClick={erase}>
          Erase it from this browser
        </button>
      </div>
      <Problem>{task.problem}</Problem>
    </Card>
  );
}
