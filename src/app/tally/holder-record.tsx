import { type ReactNode, useMemo, useState } from 'react';
import { inTallyService } from '../../platform/browser/at-tallies.ts';
import { useTask, useTaskResult } from '../hooks/use-task.ts';
import { PersistentStorage } from '../keeping/persistent-storage.tsx';
import { DownloadButton } from '../parts/download-button.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Notice, Problem } from '../parts/notice.tsx';

interface RecordProps {
  share: File;
  onImported?(): void;
}

export function ImportRecord({
  label,
  share,
  onImported,
}: RecordProps & { label: string }): ReactNode {
  const [imported, setImported] = useState<number>();
  const task = useTask();
  const take = async (file: File): Promise<void> => {
    setImported(await inTallyService((tallies) => tallies.importRecord(share, file)));
    onImported?.();
  };
  return (
    <>
      <FileDrop label={label} onFiles={([file]) => task.run(() => take(file))} />
      <Problem>{task.problem}</Problem>
      {imported !== undefined && !task.problem && (
        <Notice tone="good">
          Imported, with {imported} {imported === 1 ? 'tally' : 'tallies'}.
        </Notice>
      )}
    </>
  );
}

function DownloadRecord({ share }: { share: File }): ReactNode {
  return (
    <DownloadButton
      kind="small"
      file={() => inTallyService((tallies) => tallies.exportRecord(share))}
    >
      Download my record
    </DownloadButton>
  );
}

/** For when the record has just gained a note. */
export function KeepRecord({ share }: { share: File }): ReactNode {
  return (
    <PersistentStorage what="your record">
      <DownloadRecord share={share} />
    </PersistentStorage>
  );
}

/** A browser with no record offers none to download, since an empty one would pass for the true one. */
export function MoveRecord(props: RecordProps): ReactNode {
  const { share } = props;
  const [isOpen, setOpen] = useState(false);
  const { value: isHere } = useTaskResult(
    useMemo(
      () => (isOpen ? () => inTallyService((tallies) => tallies.hasRecord(share)) : undefined),
      [isOpen, share],
    ),
  );
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Your record of what you have revealed</summary>
      <div className="stack">
        <p className="hint">
          With it, a browser refuses a second total. It moves with your share: download it where you
          last used the share, and import it where you use it next.
        </p>
        <ImportRecord label="Import my record" {...props} />
        {isHere && (
          <div className="actions">
            <DownloadRecord share={share} />
          </div>
        )}
      </div>
    </details>
  );
}
