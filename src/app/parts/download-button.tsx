import type { ReactNode } from 'react';
import { download } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { Icon } from './icons.tsx';
import { Problem } from './notice.tsx';

interface DownloadButtonProps {
  file: File | (() => Promise<File>);
  kind?: 'primary' | 'small';
  /** A fuller name for screen readers, where several buttons read alike. */
  label?: string;
  onDone?(): void;
  children: ReactNode;
}

export function DownloadButton({
  file,
  kind,
  label,
  onDone,
  children,
}: DownloadButtonProps): ReactNode {
  const task = useTask();
  const save = async (): Promise<void> => {
    download(file instanceof File ? file : await file());
    onDone?.();
  };
  return (
    <>
      <button type="button" className={kind} aria-label={label} onClick={() => task.run(save)}>
        <Icon name="download" />
        {children}
      </button>
      <Problem>{task.problem}</Problem>
    </>
  );
}
