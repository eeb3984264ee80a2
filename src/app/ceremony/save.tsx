import { type ReactNode, useState } from 'react';
import { atDesk } from '../../../workers/browser/page.ts';
import { sharesIdIn } from '../../files/facts.ts';
import { fewNames } from '../../room/names.ts';
import type { Member, SaveView } from '../../room/room-view.ts';
import { OldShares } from '../custody/change-terms.tsx';
import { useTask } from '../hooks/use-task.ts';
import { ForTheSafe } from '../keeping/for-the-safe.tsx';
import { ShareDownload } from '../keeping/share-download.tsx';
import { unlocked } from '../keeping/unlock.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Badge, Busy, Notice, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { useLeaveQuestion } from '../router.ts';
import { CrowdReadiness } from './coordinated.tsx';
import { KeyMade, NextSteps } from './key-made.tsx';
import { MemberRows, ReadyCard } from './members.tsx';

interface SaveProps {
  view: SaveView;
  seat: string;
  onSaved(): void;
}

export function Save({ view, seat, onSaved }: SaveProps): ReactNode {
  const { members, result } = view;
  const [downloaded, setDownloaded] = useState(false);
  const [erased, setErased] = useState(false);
  const task = useTask();
  const saved = members.some((member) => member.isSelf && member.saved);
  useLeaveQuestion(
    saved ? undefined : 'You have not yet saved your share and loaded it back. Leave anyway?',
  );

  const place = { seat, keyId: sharesIdIn(result.key) };
  const loadBack = async (chosen: File): Promise<void> => {
    const file = await unlocked(chosen);
    await atDesk((desk) => desk.checkSavedShare(file, { keyId: place.keyId, index: result.index }));
    onSaved();
  };
  const erase = (): Promise<void> =>
    atDesk((desk) => desk.eraseKeptShare(place)).then(() => setErased(true));

  return (
    <Page
      wide
      title={result.key.renewed ? 'The new shares are made' : 'The key is made'}
      lead={
        saved
          ? 'Your share is saved. You will need that file each time you help to reveal a total.'
          : 'Now save your share. It is the one file that you must keep, and keep secret.'
      }
    >
      <div className="columns">
        <div className="stack loose">
          <Card step={1} done={downloaded || saved} title="Download your share">
            <p>
              Put it where you keep important papers, with a backup. Never send it to anyone, not
              even a holder.
            </p>
            {!erased && (
              <ShareDownload
                primary={!downloaded}
                file={() => atDesk((desk) => desk.keptShareFile(place))}
                onDone={() => setDownloaded(true)}
              />
            )}
          </Card>
          <Card step={2} done={saved} title="Load it back">
            {saved ? (
              <Notice tone="good">Your file works, and you count as ready.</Notice>
            ) : (
              <>
                <p>
                  This shows that you can find the file and that it works. It stays on your
                  computer.
                </p>
                <FileDrop
                  label="Load your saved share"
                  onFiles={([file]) => task.run(() => loadBack(file))}
                />
                {task.busy && <Busy>Checking…</Busy>}
                <Problem>{task.problem}</Problem>
              </>
            )}
          </Card>
          {saved && (
            <Card step={3} done={erased} title="Erase the spare copy">
              {erased ? (
                <Notice tone="good">Your file is now the only copy of your share.</Notice>
              ) : (
                <>
                  <p>
                    This browser kept a copy, in case the tab closed too soon. Anyone who uses this
                    computer could get at it.
                  </p>
                  <div className="actions">
                    <button type="button" onClick={() => task.run(erase)}>
                      Erase it from this browser
                    </button>
                  </div>
                  <Problem>{task.problem}</Problem>
                </>
              )}
            </Card>
          )}
          <Card title="Keep these with your share">
            <ForTheSafe facts={result.key} holder={result.index} />
          </Card>
        </div>
        <div className="stack loose">
          <ReadyCard members={members}>
            {view.coordinator ? <CrowdReadiness view={view} /> : <Readiness members={members} />}
            <OldShares view={view} />
            {saved && <NextSteps result={result} />}
          </ReadyCard>
          <KeyMade result={result} />
        </div>
      </div>
    </Page>
  );
}

export function Readiness({ members }: { members: readonly Member[] }): ReactNode {
  const awaited = members.filter(({ saved }) => !saved).map(({ name }) => name);
  return (
    <>
      <MemberRows members={members} detail={adviceOn}>
        {({ saved }) => (
          <Badge tone={saved ? 'good' : 'warning'}>{saved ? 'Ready' : 'Not saved yet'}</Badge>
        )}
      </MemberRows>
      {awaited.length === 0 ? (
        <Notice tone="good">
          Everyone has saved a working share of the same key. It is ready to use.
        </Notice>
      ) : (
        <p className="hint">
          Do not rely on the key until you know that {fewNames(awaited)} saved a share.
        </p>
      )}
    </>
  );
}

function adviceOn({ saved, stopped, gone }: Member): string | undefined {
  if (saved) return undefined;
  if (stopped)
    return 'Missed the last step. Send them the public key, to complete their share on the home page.';
  return gone
    ? 'Has left. Their share waits on the home page, in the browser that they used.'
    : undefined;
}
