import { type ReactNode, useState } from 'react';
import { suggestPassphrase } from '../../formats/passphrase.ts';
import { inAppWorker, inPassphraseWorker } from '../../platform/browser/page.ts';
import type { SharePlace } from '../../services/seat/kept-shares.ts';
import { download } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { Button } from '../parts/button.tsx';
import { DownloadButton } from '../parts/download-button.tsx';
import { TaskForm } from '../parts/fields.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Icon } from '../parts/icons.tsx';
import { Busy, Notice, Problem } from '../parts/notice.tsx';
import { Step } from '../parts/page.tsx';
import { NewPassphrase } from './new-passphrase.tsx';
import { usePersistentStorage } from './persistent-storage.tsx';
import { unlockedInDialog } from './unlock.tsx';
import './keeping.css';

interface SaveKeptShareProps {
  place: SharePlace;
  index: number;
  onSaved?(): void;
}

/** Saves a share that this browser keeps, and erases it here once the file is shown to work. */
export function SaveKeptShare({ place, index, onSaved }: SaveKeptShareProps): ReactNode {
  const isAtRisk = usePersistentStorage();
  return (
    <SaveShare
      file={() => inAppWorker((app) => app.kept.file(place))}
      lead={
        isAtRisk
          ? 'This browser has not promised to keep your share, so save it now.'
          : 'Until your file is loaded back, anyone who uses this browser can get your share.'
      }
      loadBack={async (file) => {
        await inAppWorker((app) => app.checkSavedShare(file, { keyId: place.keyId, index }));
        // The file counts even if this browser then fails to erase its copy.
        onSaved?.();
        await inAppWorker((app) => app.kept.forgetSaved(place));
      }}
      outcome="Your file works, and this browser's copy is erased. Your file is now the only copy, so make a backup."
    />
  );
}

interface SaveShareProps {
  /** The share, in clear. */
  file(): Promise<File>;
  lead?: string;
  /** Is given the opened file, and refuses it unless it holds that share. */
  loadBack(file: File): Promise<void>;
  /** What to say once it does. */
  outcome: string;
}

/** The one way to save a share: under a passphrase unless its holder declines, and then loaded back. */
export function SaveShare({ file, lead, loadBack, outcome }: SaveShareProps): ReactNode {
  const [downloaded, setDownloaded] = useState<File>();
  const [isAgain, setAgain] = useState(false);
  const [isSaved, setSaved] = useState(false);
  const task = useTask();
  const check = async (chosen: File): Promise<void> => {
    await loadBack(await unlockedInDialog(chosen));
    setSaved(true);
  };
  const startAgain = (): void => {
    setDownloaded(undefined);
    setAgain(true);
  };
  if (isSaved) {
    return (
      <Focused>
        <Notice tone="good">{outcome}</Notice>
      </Focused>
    );
  }
  return (
    <div className="saving">
      {lead && <p>{lead}</p>}
      <h3>
        <Step number={1} done={downloaded !== undefined} />
        Download it
      </h3>
      {downloaded ? (
        <Downloaded file={downloaded} onStartAgain={startAgain} />
      ) : isAgain ? (
        <Focused>
          <p>Delete the file that you downloaded before, so that the two are not mixed up.</p>
          <Download file={file} onDone={setDownloaded} />
        </Focused>
      ) : (
        <Download file={file} onDone={setDownloaded} />
      )}
      <h3>
        <Step number={2} />
        Load it back
      </h3>
      <FileDrop
        label="Load your saved share"
        hint="This shows that you can find it and open it. It stays on your computer."
        onFiles={([chosen]) => task.run(() => check(chosen))}
      />
      {task.busy && <Busy>Checking…</Busy>}
      <Problem>{task.problem}</Problem>
    </div>
  );
}

/** Takes the focus from the control that it has replaced. */
function Focused({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="stack" tabIndex={-1} ref={focus}>
      {children}
    </div>
  );
}

function focus(element: HTMLElement | null): void {
  element?.focus();
}

/** The passphrase goes with this form, so the load-back shows that its holder has it. */
function Download({
  file,
  onDone,
}: Pick<SaveShareProps, 'file'> & { onDone(saved: File): void }): ReactNode {
  const [locking, setLocking] = useState(true);
  const [passphrase, setPassphrase] = useState(suggestPassphrase);
  const task = useTask();
  const save = async (): Promise<void> => {
    const share = await file();
    const saved = locking
      ? await inPassphraseWorker((worker) => worker.lock(share, passphrase))
      : share;
    download(saved);
    onDone(saved);
  };
  return (
    <TaskForm onSubmit={() => task.busy || task.run(save)}>
      <label className="tick">
        <input
          type="checkbox"
          checked={locking}
          onChange={({ target }) => setLocking(target.checked)}
        />
        Protect the file with a passphrase
      </label>
      {locking ? (
        <NewPassphrase value={passphrase} onChange={(typed) => task.busy || setPassphrase(typed)} />
      ) : (
        <Notice tone="warning">Anyone who gets the file, or a backup of it, has your share.</Notice>
      )}
      <div className="actions">
        <Button type="submit" kind="primary">
          <Icon name="download" />
          Download my share
        </Button>
        {task.busy && locking && <Busy>Locking…</Busy>}
      </div>
      <Problem>{task.problem}</Problem>
    </TaskForm>
  );
}

function Downloaded({ file, onStartAgain }: { file: File; onStartAgain(): void }): ReactNode {
  return (
    <Focused>
      <p>
        Put <strong>{file.name}</strong> where you keep important papers. Never send it to anyone,
        not even a holder.
      </p>
      <div className="actions">
        <DownloadButton kind="small" file={file}>
          Download it again
        </DownloadButton>
        <Button kind="small" onClick={onStartAgain}>
          Start again with a new passphrase
        </Button>
      </div>
    </Focused>
  );
}
