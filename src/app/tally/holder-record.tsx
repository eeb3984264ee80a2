import { type ReactNode, useState } from 'react';
import { inTallyService } from '../../platform/browser/page.ts';
import { useTaskResult } from '../hooks/use-task.ts';
import { PersistentStorage } from '../keeping/persistent-storage.tsx';
import { DownloadButton } from '../parts/download-button.tsx';
import { LoadFile } from '../parts/file-drop.tsx';
import { Notice } from '../parts/notice.tsx';
import { Folded } from '../parts/page.tsx';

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
  const take = async (file: File): Promise<void> => {
    setImported(undefined);
    setImported(await inTallyService((tallies) => tallies.importRecord(share, file)));
    onImported?.();
  };
  return (
    <>
      <LoadFile label={label} take={take} />
      {imported !== undefined && (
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
    () => (isOpen ? inTallyService((tallies) => tallies.hasRecord(share)) : undefined),
    [isOpen, share],
  );
  return (
    <Folded
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      title="Your record of what you have revealed"
    >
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
    </Folded>
  );
}
