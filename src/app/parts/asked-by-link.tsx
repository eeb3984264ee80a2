import { type ReactNode, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Handover, TransferClient } from '../../net/transfer-client.ts';
import type { Pin } from '../../net/transfer-host.ts';
import { visitHost } from '../../platform/browser/transfer-sessions.ts';
import { describeClosure } from '../../wording/closures.ts';
import { useView } from '../hooks/use-session.ts';
import { Connecting, DeadEnd, Visiting } from './invited.tsx';

export interface AskedByLink {
  /** What they call themselves. Only the link's sender vouches for it. */
  readonly asker: string;
  readonly request: Pin;
  readonly handover: Handover | { readonly state: 'sending' };
  /** The same function on every render. */
  send(answer: File): void;
}

interface Props {
  link: string;
  children(asked: AskedByLink): ReactNode;
}

/** Shows its children once the request has come from whoever made the link. */
export function WhenAsked({ link, children }: Props): ReactNode {
  return (
    <Visiting link={link} join={visitHost}>
      {(client) => <Fetched client={client}>{children}</Fetched>}
    </Visiting>
  );
}

function Fetched({
  client,
  children,
}: { client: TransferClient } & Pick<Props, 'children'>): ReactNode {
  const { host, pins, hostName: asker = '', closure } = useView(client);
  const [handover, setHandover] = useState<AskedByLink['handover']>({ state: 'sending' });
  const latest = useRef<File>(undefined);
  const send = useCallback(
    (answer: File) => {
      latest.current = answer;
      setHandover({ state: 'sending' });
      void client.hand(answer).then((ended) => latest.current === answer && setHandover(ended));
    },
    [client],
  );
  // An answer that did not get through goes again once the asker's page is back.
  const isOwed = useEffectEvent(() => handover.state === 'undelivered');
  useEffect(() => {
    if (host === 'linked' && latest.current && isOwed()) send(latest.current);
  }, [host, send]);
  // Only the first request counts, so that it cannot be swapped under the holder's finger. Once it is
  // here, the holder can still answer it by file, so the page stays.
  const [request] = pins;
  if (request) return children({ asker, request, handover, send });
  if (!closure) return <Connecting />;
  return <DeadEnd message={describeClosure(closure)} onRetry={() => location.reload()} />;
}
