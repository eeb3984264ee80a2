import { type ReactNode, useState } from 'react';
import { Icon } from './icons.tsx';

interface FileDropProps {
  label: string;
  hint?: string;
  multiple?: boolean;
  onFiles(files: [File, ...File[]]): void;
}

/** A file input that also takes dropped files. It has no filter: a file's content says what it is. */
export function FileDrop({ label, hint, multiple, onFiles }: FileDropProps): ReactNode {
  const [hovering, setHovering] = useState(false);
  const take = (list: FileList | null): void => {
    const [first, ...rest] = list ?? [];
    if (first) onFiles([first, ...rest]);
  };
  return (
    <label
      className={hovering ? 'drop hovering' : 'drop'}
      onDragOver={() => setHovering(true)}
      onDragLeave={() => setHovering(false)}
      onDrop={(event) => {
        event.preventDefault();
        setHovering(false);
        take(event.dataTransfer.files);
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
          take(target.files);
          // Or choosing the same file again would do nothing.
          target.value = '';
        }}
      />
    </label>
  );
}
