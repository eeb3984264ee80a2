import type { ReactNode } from 'react';
import { download } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { Button } from './button.tsx';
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
      <Button kind={kind} aria-label={label} onClick={() => task.run(save)}>
        <Icon name="download" />
        {children}
      </Button>
      <Problem>{task.problem}</Problem>
    </>
  );
}

/** On a row of its own. */
export function DownloadAction(props: DownloadButtonProps): ReactNode {
  return (
    <div className="actions">
      <DownloadButton {...props} />
    </div>
  );
}
