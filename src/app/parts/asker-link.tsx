import type { ReactNode } from 'react';
import type { Session } from '../../../workers/browser/sessions.ts';
import type { Asker } from '../../room/asking.ts';
import { useSession, useView } from '../hooks/use-session.ts';
import { Busy, Problem } from './notice.tsx';
import { describeVisitors, ShareLink } from './share-link.tsx';

interface AskerLinkProps {
  label: string;
  /** Memoised. */
  open(): Promise<Session<Asker>>;
}

/** A link by which holders answer this page, for as long as it is shown. */
export function AskerLink({ label, open }: AskerLinkProps): ReactNode {
  const { value, problem } = useSession(open);
  return value ? <Opened label={label} asker={value.live} /> : <Problem>{problem}</Problem>;
}

function Opened({ label, asker }: { label: string; asker: Asker }): ReactNode {
  const view = useView(asker);
  if (view.phase === 'opening') return <Busy>Connecting…</Busy>;
  if (view.phase === 'closed') return <Problem>{view.message}</Problem>;
  return (
    <>
      <ShareLink label={label} link={view.link} crossesNetworks={view.crossesNetworks} />
      <p className="hint">
        Send it to the holders. It works while this page is open. {describeVisitors(view.visitors)}
      </p>
    </>
  );
}
