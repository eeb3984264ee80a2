import { type ReactNode, useId, useState } from 'react';
import { atLocksmith } from '../../../workers/browser/page.ts';
import { suggestPassphrase } from '../../files/passphrase.ts';
import { download } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { Form } from '../parts/fields.tsx';
import { Icon } from '../parts/icons.tsx';
import { Busy, Problem } from '../parts/notice.tsx';

interface ShareDownloadProps {
  file(): Promise<File>;
  primary?: boolean;
  onDone?(): void;
}

/** Saves a share, under a passphrase if its holder wishes. */
export function ShareDownload({ file, primary, onDone }: ShareDownloadProps): ReactNode {
  const [locking, setLocking] = useState(false);
  const [passphrase, setPassphrase] = useState('');
  const task = useTask();
  const save = async (): Promise<void> => {
    const share = await file();
    download(locking ? await atLocksmith((locksmith) => locksmith.lock(share, passphrase)) : share);
    // So that loading the file back shows that the holder has the passphrase, not that this page has.
    setPassphrase('');
    onDone?.();
  };
  return (
    <Form onSubmit={() => task.run(save)}>
      <label className="tick">
        <input
          type="checkbox"
          checked={locking}
          onChange={({ target }) => setLocking(target.checked)}
        />
        Protect the file with a passphrase
      </label>
      {locking && <NewPassphrase value={passphrase} onChange={setPassphrase} />}
      <div className="actions">
        <button type="submit" className={primary ? 'primary' : undefined} disabled={task.busy}>
          <Icon name="download" />
          Download my share
        </button>
        {task.busy && locking && <Busy>Locking…</Busy>}
      </div>
      <Problem>{task.problem}</Problem>
    </Form>
  );
}

interface NewPassphraseProps {
  value: string;
  onChange(value: string): void;
}

function NewPassphrase({ value, onChange }: NewPassphraseProps): ReactNode {
  const [shown, setShown] = useState(false);
  const hintId = useId();
  const suggest = (): void => {
    onChange(suggestPassphrase());
    setShown(true);
  };
  return (
    <>
      <label className="field">
        New passphrase
        <input
          type={shown ? 'text' : 'password'}
          value={value}
          required
          autoComplete={shown ? 'off' : 'new-password'}
          autoCapitalize="none"
          autoCorrect="off"
          // Some spelling checkers send what is typed to their maker.
          spellCheck={false}
          aria-describedby={hintId}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      <div className="actions">
        <button type="button" className="small" onClick={suggest}>
          Suggest one
        </button>
        <button type="button" className="small" onClick={() => setShown(!shown)}>
          {shown ? 'Hide it' : 'Show it'}
        </button>
      </div>
      <p className="hint" id={hintId}>
        Write it down first, and keep it apart from the file. Nobody can reset it: a lost passphrase
        is a lost share.
      </p>
    </>
  );
}
