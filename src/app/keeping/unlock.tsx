import { type ReactNode, useEffect, useId, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { KeymootError } from '../../codec/error.ts';
import { toPlainText } from '../../codec/text.ts';
import { inPassphraseWorker } from '../../platform/browser/page.ts';
import { useTask } from '../hooks/use-task.ts';
import { Button } from '../parts/button.tsx';
import { TaskForm } from '../parts/fields.tsx';
import { Busy, Problem } from '../parts/notice.tsx';
import './keeping.css';

/** Files dropped together are asked about in turn. */
let lastQuestion: Promise<unknown> = Promise.resolve();

/** The file itself or, if it is under a passphrase, what is inside, once the user has opened it. */
export async function unlockedInDialog(file: File): Promise<File> {
  if (!(await inPassphraseWorker((worker) => worker.isLocked(file)))) return file;
  const question = lastQuestion.then(() => ask(file));
  lastQuestion = question;
  const opened = await question;
  if (opened) return opened;
  throw new KeymootError(
    `${toPlainText(file.name)}: This file is under a passphrase, so it is probably a secret key share. Load it again to open it.`,
  );
}

async function ask(file: File): Promise<File | undefined> {
  const container = document.body.appendChild(document.createElement('div'));
  const root = createRoot(container);
  const opened = await new Promise<File | undefined>((resolve) =>
    root.render(<UnlockDialog file={file} onEnd={resolve} />),
  );
  root.unmount();
  container.remove();
  return opened;
}

function UnlockDialog({ file, onEnd }: { file: File; onEnd(opened?: File): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const opened = useRef<File>(undefined);
  const titleId = useId();
  const task = useTask();
  // Closing, and not just removing, hands the focus back to where it was.
  const close = (): void => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);

  const submit = (form: FormData): void => {
    const passphrase = String(form.get('passphrase'));
    task.run(async () => {
      opened.current = await inPassphraseWorker((worker) => worker.unlock(file, passphrase));
      close();
    });
  };

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={() => onEnd(opened.current)}>
      <TaskForm className="card" onSubmit={submit}>
        <h2 id={titleId}>This file is under a passphrase</h2>
        <p className="hint">
          <bdi>{toPlainText(file.name)}</bdi> is opened on this computer, and only until you close
          or reload the page.
        </p>
        <label className="field">
          Passphrase
          <input name="passphrase" type="password" required autoComplete="current-password" />
        </label>
        <div className="actions">
          <Button type="submit" kind="primary" disabled={task.busy}>
            Open
          </Button>
          <Button onClick={close}>Cancel</Button>
          {task.busy && <Busy>Opening…</Busy>}
        </div>
        <Problem>{task.problem}</Problem>
      </TaskForm>
    </dialog>
  );
}
