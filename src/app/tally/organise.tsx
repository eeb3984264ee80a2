import type { Remote } from 'comlink';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { atOrganiser } from '../../../workers/browser/at-clerk.ts';
import type { Organised, Organiser } from '../../../workers/browser/organiser.ts';
import type { Ledger } from '../../files/inbox/inbox.ts';
import { useOutcome, useTask } from '../hooks/use-task.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { Busy, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { go } from '../router.ts';
import { AskHolders } from './ask-holders.tsx';
import { Collect } from './collect.tsx';
import { Invite } from './invite.tsx';
import { Names, Warnings } from './lists.tsx';
import type { Change } from './rejections.tsx';
import { Results } from './results.tsx';
import { TallySummary } from './summary.tsx';
import { usePostbox } from './use-postbox.ts';

export function Organise({ id }: { id: string }): ReactNode {
  const { value, problem } = useOutcome(
    useMemo(
      () => () =>
        atOrganiser(async (organiser) => ({
          organised: await organiser.open(id),
          first: await organiser.ledger(id),
        })),
      [id],
    ),
  );
  if (value) return <Overview {...value} />;
  return (
    <Page title={problem ? 'This tally does not open' : 'Opening…'}>
      <Problem>{problem}</Problem>
      {problem ? (
        <a href="#/tallies">See the polls and sums in this browser</a>
      ) : (
        <Busy>Reading…</Busy>
      )}
    </Page>
  );
}

function Overview({ organised, first }: { organised: Organised; first: Ledger }): ReactNode {
  const { tally } = organised;
  const { id, definition } = tally;
  const [ledger, setLedger] = useState(first);
  const change = useCallback<Change>(
    <T,>(work: (organiser: Remote<Organiser>) => Promise<T>) =>
      atOrganiser(async (organiser) => {
        const outcome = await work(organiser);
        setLedger(await organiser.ledger(id));
        return outcome;
      }),
    [id],
  );
  // The same tally may be open in another tab.
  useEffect(() => {
    const refresh = (): void => void change(async () => {}).catch(() => {});
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, [change]);
  // It stays open after closing, so that a latecomer is told.
  const post = usePostbox(
    organised,
    'post',
    useCallback(
      async (file) =>
        (await change((organiser) => organiser.takeEntries(id, [file], undefined)))[0],
      [id, change],
    ),
  );

  const { asking, result } = ledger;
  const lead = result
    ? 'The holders have revealed the result.'
    : asking
      ? 'Closed. It now takes the holders to reveal the result.'
      : 'Open for entries. You can close this page and come back to it in this browser.';
  // biome-ignore lint/correctness/useExhaustiveDependencies: each phase is read from its top
  useEffect(() => void scrollTo(0, 0), [lead]);
  return (
    <Page title={definition.title} lead={lead}>
      {!asking && (
        <>
          <Invite organised={organised} post={post} />
          <Collect tally={tally} ledger={ledger} change={change} post={post} />
        </>
      )}
      {asking && (
        <AskHolders organised={organised} ledger={ledger} asking={asking} change={change} />
      )}
      {result && (
        <>
          <Card title="The result">
            <Results title={definition.title} result={result} />
          </Card>
          <Card title="The record">
            <p>
              This one file proves the result. Send it to those who took part: they can{' '}
              <a href="#/record">check it</a> and find their receipts in it. It names who entered,
              and what each one entered stays locked.
            </p>
            <div className="actions">
              <DownloadButton kind="primary" file={() => atOrganiser((o) => o.file(id, 'record'))}>
                Download the record
              </DownloadButton>
            </div>
          </Card>
        </>
      )}
      <About organised={organised} ledger={ledger} />
    </Page>
  );
}

function About({
  organised: { tally },
  ledger,
}: {
  organised: Organised;
  ledger: Ledger;
}): ReactNode {
  const task = useTask();
  const erase = async (): Promise<void> => {
    const lost = ledger.result ? 'its result and record' : 'its links and entries';
    if (!confirm(`Remove this tally from this browser, with ${lost}? That cannot be undone.`))
      return;
    await atOrganiser((organiser) => organiser.erase(tally.id));
    go('tallies');
  };
  return (
    <details className="card">
      <summary>About this {tally.definition.kind}, and a copy to keep</summary>
      <div className="stack">
        <TallySummary tally={tally} />
        <Warnings warnings={tally.warnings} />
        {ledger.asking && (
          <>
            <h2>Who entered</h2>
            <Names names={ledger.entries.map(({ name }) => name)} />
          </>
        )}
        <p className="hint">
          This {tally.definition.kind} is kept in this browser alone, and clearing the site's data
          erases it.
        </p>
        <div className="actions">
          <DownloadButton kind="small" file={() => atOrganiser((o) => o.file(tally.id, 'tally'))}>
            Download the tally's file
          </DownloadButton>
          {!ledger.asking && (
            <DownloadButton kind="small" file={() => atOrganiser((o) => o.backup(tally.id))}>
              Download it with its entries
            </DownloadButton>
          )}
          <button type="button" className="small" onClick={() => task.run(erase)}>
            Remove from this browser
          </button>
        </div>
        <Problem>{task.problem}</Problem>
      </div>
    </details>
  );
}
