import { type ReactNode, useCallback, useEffect } from 'react';
import { enterRoom, type RoomSession } from '../../../workers/browser/sessions.ts';
import type { Visit } from '../../../workers/browser/visits.ts';
import type { Settings } from '../../ceremony/terms.ts';
import type { Invitation } from '../../room/invitation.ts';
import { fewNames } from '../../room/names.ts';
import { withReady } from '../../room/readiness.ts';
import type { CeremonyView } from '../../room/room-view.ts';
import type { Loaded } from '../bench.ts';
import { Changing, HandedOver } from '../custody/changing.tsx';
import { useSession, useView } from '../hooks/use-session.ts';
import { unloadBefore } from '../keeping/loaded-share.ts';
import { Connecting, DeadEnd } from '../parts/invited.tsx';
import { Notice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { Awaiting } from './awaiting.tsx';
import { Help } from './check-page.tsx';
import { Coordinated, CoordinatorNotice } from './coordinated.tsx';
import { Lobby } from './lobby.tsx';
import { Making } from './making.tsx';
import { ModulusMade } from './modulus-made.tsx';
import { Save } from './save.tsx';

interface RoomScreensProps {
  name: string;
  /** The settings of a new room, or the invitation to someone else's. */
  where: Settings | Invitation;
  /** This browser's seat there, after a reload or crash. */
  earlier?: Visit;
  /** The old share, for a refresh or a reshare. */
  share?: Loaded;
  onRetry(): void;
}

const OUTSIDE = {
  full: [
    'This room is full',
    'Every seat is taken. If one should be yours, tell the host, who can remove a stranger.',
  ],
  kept: [
    'There is no seat for you',
    'The seats are kept for the holders whom the host chose. If you are one, reload this page and load your share of this key.',
  ],
  started: [
    'This room has already started',
    'This browser has no seat in it. If you took part elsewhere and saved your share, you are done.',
  ],
} as const;

export function RoomScreens({ name, where, earlier, share, onRetry }: RoomScreensProps): ReactNode {
  const { value: session, problem } = useSession(
    useCallback(() => {
      const old = share && { file: share.file, allowSuperseded: !!share.facts.superseded };
      return enterRoom(name, where, earlier, old);
    }, [name, where, earlier, share]),
  );
  if (problem) return <DeadEnd message={problem} onRetry={onRetry} />;
  return session ? <Phase session={session} onRetry={onRetry} /> : <Connecting />;
}

function Phase({ session, onRetry }: { session: RoomSession; onRetry(): void }): ReactNode {
  const { live: room, seat, invitation } = session;
  const view = withReady(useView(room), session.ready());
  const made = view.phase === 'save' ? view.result.key : undefined;
  useEffect(() => made?.renewed && unloadBefore(made), [made]);
  // So that a host who reloads comes back to the same room.
  useEffect(() => history.replaceState(null, '', invitation.fragment), [invitation]);

  switch (view.phase) {
    case 'joining':
      if (!view.unreachable) return <Connecting />;
      return (
        <Page
          title={`You and ${view.unreachable} cannot connect`}
          lead="You have a seat, but a network is in the way. Keep this page open: if another holder can reach you both, you will go through them."
        >
          <Help open report={() => room.report()} />
        </Page>
      );
    case 'outside': {
      const isKept = view.why === 'full' && invitation.occasion === 'change';
      const [title, lead] = OUTSIDE[isKept ? 'kept' : view.why];
      return (
        <Page
          title={title}
          lead={`${lead} Keep this page open, and you will get any seat that comes free.`}
        />
      );
    }
    case 'closed':
      return <DeadEnd message={view.message} onRetry={onRetry} />;
    case 'lobby':
      return <Lobby view={view} room={room} />;
    case 'ceremony':
      if (view.awaitingSignatures) return <Awaiting view={view} onGiveUp={() => room.stop()} />;
      if (view.settings.change) {
        return (
          <Changing waitingFor={waitingFor(view)} onStop={() => room.stop()}>
            <OutOfReach view={view} />
            <Help report={() => room.report()} />
          </Changing>
        );
      }
      return (
        <Making progress={view.progress} waitingFor={waitingFor(view)} onStop={() => room.stop()}>
          {view.coordinator ? <CoordinatorNotice view={view} /> : <OutOfReach view={view} />}
          <Help report={() => room.report()} />
        </Making>
      );
    case 'save':
      if (view.result.key.purpose === 'modulus') return <ModulusMade result={view.result} />;
      if (view.result.index > view.members.length) return <HandedOver view={view} />;
      return <Save view={view} seat={seat} onSaved={() => room.markSaved()} />;
    case 'coordinated':
      return <Coordinated view={view} />;
  }
}

function OutOfReach({ view: { members } }: { view: CeremonyView }): ReactNode {
  const unlinked = members.find(({ isSelf }) => isSelf)?.unlinked ?? [];
  const names = members.filter(({ id }) => unlinked.includes(id)).map(({ name }) => name);
  return (
    names.length > 0 && (
      <Notice tone="warning">
        The connection to {fewNames(names)} is lost. If it is back within five minutes, the ceremony
        goes on from where it was.
      </Notice>
    )
  );
}

function waitingFor({ members, waitingFor, coordinator }: CeremonyView): string {
  const names = members.filter((_, i) => waitingFor.includes(i + 1)).map(({ name }) => name);
  return names.length > 0 ? fewNames(names) : (coordinator?.name ?? 'This computer');
}
