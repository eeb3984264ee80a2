import { type ReactNode, useState } from 'react';
import { useTask } from '../hooks/use-task.ts';
import { CopyOffer, copyAmong, type DroppedCopy } from '../tally/copy-offer.tsx';
import { Icon } from './icons.tsx';
import { Busy, Problem } from './notice.tsx';

interface FileDropProps {
  label: string;
  hint?: string;
  multiple?: boolean;
  /** Elsewhere a tally's copy is recognised, and the user is offered the page that opens it. */
  takesCopies?: boolean;
  onFiles(files: [File, ...File[]]): void;
}

/** A file input that also takes dropped files. It has no filter: a file's content says what it is. */
export function FileDrop({
  label,
  hint,
  multiple,
  takesCopies,
  onFiles,
}: FileDropProps): ReactNode {
  const [hovering, setHovering] = useState(false);
  const [copy, setCopy] = useState<DroppedCopy>();
  const take = async (list: FileList | null): Promise<void> => {
    const [first, ...rest] = list ?? [];
    if (!first) return;
    const mayBeCopy = !takesCopies && /\.zip$/i.test(first.name);
    const found = mayBeCopy ? await copyAmong([first, ...rest]) : undefined;
    setCopy(found);
    if (!found) onFiles([first, ...rest]);
  };
  return (
    <>
      <label
        className={hovering ? 'drop hovering' : 'drop'}
        onDragOver={() => setHovering(true)}
        onDragLeave={() => setHovering(false)}
        onDrop={(event) => {
          event.preventDefault();
          setHovering(false);
          void take(event.dataTransfer.files);
        }}
      >
        <Icon name="file" />
        <strong>{label}</strong>
        <span>
          {hint ?? `Choose ${multiple ? 'files, or drop them' : 'the file, or drop it'} here.`}
        </span>
        <input
          className="unseen"
          type="file"
          multiple={multiple}
          onChange={({ target }) => {
            void take(target.files);
            // Or choosing the same file again would do nothing.
            target.value = '';
          }}
        />
      </label>
      {copy && <CopyOffer copy={copy} />}
    </>
  );
}

/** A place for one file that is checked as it arrives. It says why `take` refuses it. */
export function LoadFile({
  label,
  take,
}: {
  label: string;
  take(file: File): Promise<unknown>;
}): ReactNode {
  const task = useTask();
  return (
    <>
      <FileDrop label={label} onFiles={([file]) => task.run(() => take(file))} />
      {task.busy && <Busy>Checking…</Busy>}
      <Problem>{task.problem}</Problem>
    </>
  );
}
