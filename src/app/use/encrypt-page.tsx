import { type ReactNode, useState } from 'react';
import { atDesk } from '../../../workers/browser/page.ts';
import { explain } from '../../codec/error.ts';
import { plural, toPlainText } from '../../codec/text.ts';
import { addTerm, changeBench, type Loaded, setRequest, useBench } from '../bench.ts';
import { load, REQUEST_KINDS } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Busy, Notice, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { go } from '../router.ts';
import { FileRow, KeyStep } from './file-slot.tsx';

export default function EncryptPage(): ReactNode {
  const { key, terms } = useBench();
  return (
    <Page
      title="Encrypt and add"
      lead="Anyone with the public key can do this. Nothing leaves your browser."
    >
      <KeyStep loaded={key} />
      {key && (
        <>
          <Card step={2} title="The numbers">
            <EncryptForm keyFile={key.file} />
            <Terms terms={terms} />
            <OthersNumbers loadedKey={key} />
          </Card>
          <Total keyFile={key.file} terms={terms} />
        </>
      )}
    </Page>
  );
}

function EncryptForm({ keyFile }: { keyFile: File }): ReactNode {
  const [typed, setTyped] = useState('');
  const task = useTask();
  const encrypt = async (): Promise<void> => {
    const file = await atDesk((desk) => desk.encrypt(keyFile, [typed]));
    addTerm({ ...(await load(file)), label: `Your number ${typed.trim()}` });
    setTyped((now) => (now === typed ? '' : now));
  };
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        // A second press would put the number into the total twice.
        if (!task.busy) task.run(encrypt);
      }}
    >
      <div className="inline-form">
        <label className="field">
          A whole number
          <input
            required
            autoComplete="off"
            spellCheck={false}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </label>
        <button type="submit" className="primary">
          Encrypt
        </button>
      </div>
      <Problem>{task.problem}</Problem>
    </form>
  );
}

function Terms({ terms }: { terms: readonly Loaded[] }): ReactNode {
  if (terms.length === 0)
    return <p className="hint">You get a file to send to whoever adds the numbers up.</p>;
  return (
    <ul className="rows" aria-label="Encrypted numbers" aria-live="polite">
      {terms.map((term) => {
        const name = term.label ?? term.file.name;
        const remove = (): void =>
          changeBench((now) => ({ terms: now.terms.filter((other) => other !== term) }));
        return (
          <FileRow
            key={term.facts.request?.code}
            name={name}
            detail={term.label ? term.file.name : term.facts.title}
          >
            {term.label && (
              <DownloadButton kind="small" label={`Download ${name}`} file={term.file}>
                Download
              </DownloadButton>
            )}
            <button type="button" className="small" aria-label={`Remove ${name}`} onClick={remove}>
              Remove
            </button>
          </FileRow>
        );
      })}
    </ul>
  );
}

function OthersNumbers({ loadedKey }: { loadedKey: Loaded }): ReactNode {
  const [problems, setProblems] = useState<ReadonlySet<string>>(new Set());
  const task = useTask();
  const take = async (files: readonly File[]): Promise<void> => {
    const found = new Set<string>();
    for (const file of files) {
      try {
        const isNew = addTerm(await load(file, REQUEST_KINDS, loadedKey));
        if (!isNew)
          found.add(`${toPlainText(file.name)}: It is in the list already, and counts once.`);
      } catch (error) {
        found.add(explain(error));
      }
    }
    setProblems(found);
  };
  return (
    <>
      <FileDrop
        multiple
        label="Load numbers that others encrypted"
        onFiles={(files) => task.run(() => take(files))}
      />
      {task.busy && <Busy>Checking…</Busy>}
      {[...problems].map((problem) => (
        <Problem key={problem}>{problem}</Problem>
      ))}
    </>
  );
}

function Total({ keyFile, terms }: { keyFile: File; terms: readonly Loaded[] }): ReactNode {
  const [last, setLast] = useState<{ of: readonly Loaded[]; total: Loaded }>();
  const task = useTask();
  // A total of another list than the one shown would be a wrong number.
  const total = last?.of === terms ? last.total : undefined;
  const add = async (): Promise<void> => {
    const file = await atDesk((desk) =>
      desk.add(
        keyFile,
        terms.map((term) => term.file),
      ),
    );
    setLast({ of: terms, total: await load(file) });
  };
  const reveal = (): void => {
    setRequest(total);
    go('reveal');
  };
  return (
    <Card step={3} done={total !== undefined} title="The total">
      {total ? (
        <>
          <Notice tone="good">
            The total of {plural(terms.length, 'file')} is ready, and still encrypted.
          </Notice>
          <div className="actions">
            <DownloadButton file={total.file}>Download the total</DownloadButton>
            <button type="button" className="primary" onClick={reveal}>
              Ask the holders to reveal it
            </button>
          </div>
        </>
      ) : (
        <div className="actions">
          <button
            type="button"
            disabled={terms.length < 2 || task.busy}
            onClick={() => task.run(add)}
          >
            Add them up
          </button>
          <span className="hint">
            {terms.length < 2 ? 'It takes at least two numbers.' : 'Nothing is decrypted.'}
          </span>
        </div>
      )}
      <Problem>{task.problem}</Problem>
    </Card>
  );
}
