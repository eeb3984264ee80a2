import { type ReactNode, useMemo } from 'react';
import { type Collectors, type CollectorsView, collectorName } from '../../net/collectors.ts';
import { joinCollectors } from '../../platform/browser/transfer-sessions.ts';
import type { Organised, TallyState } from '../../services/tally/organiser-service.ts';
import { standing } from '../../services/tally/standing.ts';
import type { Turn } from '../../storage/turn.ts';
import { useTask } from '../hooks/use-task.ts';
import { Action } from '../parts/button.tsx';
import { Busy, Notice, Problem } from '../parts/notice.tsx';
import { Card } from '../parts/page.tsx';
import { Count } from './collect.tsx';
import { Names } from './lists.tsx';
import { type ChangeTally, Rejections } from './rejections.tsx';
import { useKeptOpen } from './use-kept-open.ts';

const ALONE: CollectorsView = { server: 'connecting', visitors: 0 };

/** Keeps in touch with any other browser that has this tally, so that one of them collects. */
export function useCollectors(
  organised: Organised,
  turn: Turn,
  change: ChangeTally,
): CollectorsView {
  const name = collectorName(turn);
  const open = useMemo(() => {
    if (name === undefined) return undefined;
    const { id } = organised.tally;
    return () =>
      joinCollectors(organised, name, {
        giveWay: (term) => change((organiser) => organiser.giveWay(id, term)),
        copy: () => change((organiser) => organiser.copy(id)),
        passedOn: () => change((organiser) => organiser.changeTurn(id, 'passedOn')),
        takeOver: (copy) => change((organiser) => organiser.takeOver(id, copy, undefined)),
      });
  }, [organised, name, change]);
  return useKeptOpen<Collectors, CollectorsView>(open, ALONE)[1];
}

interface MovingProps extends TallyState {
  organised: Organised;
  /** Whether another browser's page for this tally is open, and nothing has gone wrong. */
  isMet: boolean;
  change: ChangeTally;
}

/** What a browser shows while it is not the one that collects. */
export function Moving(props: MovingProps): ReactNode {
  return props.turn.role === 'waiting' ? <Waiting {...props} /> : <Moved {...props} />;
}

function Waiting({ organised: { tally, adopted }, ledger, isMet, change }: MovingProps): ReactNode {
  const { kind } = tally.definition;
  const { counted } = standing(tally, ledger.entries);
  const task = useTask();
  return (
    <>
      <Card title={`Move the ${kind} here`}>
        {isMet ? (
          <Busy>The other browser is passing on its entries…</Busy>
        ) : adopted ? (
          <p>
            These files came without the {kind}'s links. If another browser sent links out, they
            still lead there: <strong>download a copy there, and load it here</strong>, and they
            will lead here instead.
          </p>
        ) : (
          <p>
            <strong>Open the {kind} in the browser that was collecting it.</strong> That one will
            stop and pass on every entry that it has taken, and this page will go on by itself.
          </p>
        )}
        <p className="hint">
          {adopted
            ? 'If that browser is gone, or this began in a terminal, go on without it. Entries made with its links then come as files.'
            : 'If that browser is gone, go on without it. Any entries that only it has will be missing.'}
        </p>
        <Action
          onClick={() => task.run(() => change((o) => o.changeTurn(tally.id, 'stopWaiting')))}
        >
          Collect here without it
        </Action>
        <Problem>{task.problem}</Problem>
      </Card>
      <Card title="What is here">
        <Count tally={tally} count={counted.length} />
        <Names names={counted.map(({ name }) => name)} />
        <Rejections id={tally.id} rejections={ledger.rejections} change={change} />
      </Card>
    </>
  );
}

function Moved({ organised: { tally }, turn, isMet, change }: MovingProps): ReactNode {
  const { kind } = tally.definition;
  const task = useTask();
  const moveBack = async (): Promise<void> => {
    const warning =
      'Collect here at once? Any entries that only the other browser has will be missing.';
    if (turn.role === 'leaving' && !confirm(warning)) return;
    await change((organiser) => organiser.changeTurn(tally.id, 'askToCollect'));
  };
  return (
    <Card title={`This ${kind} has moved to another browser`}>
      {turn.role === 'stopped' && turn.unsent ? (
        <Notice tone="warning">
          Another browser asked for it later, and has had nothing from this one. If this one has
          entries that it lacks, download a copy below and load it there.
        </Notice>
      ) : turn.role === 'stopped' ? (
        <Notice tone="good">
          This one has stopped collecting. The other has the entries, and the same links lead there.
        </Notice>
      ) : (
        <>
          {isMet && <Busy>Passing on the entries…</Busy>}
          <Notice tone="warning">
            This one has stopped collecting, but has not passed on its entries yet. Keep the {kind}{' '}
            open in both, or download a copy below and load it in the other.
          </Notice>
        </>
      )}
      <Action onClick={() => task.run(moveBack)}>Move it back here</Action>
      <Problem>{task.problem}</Problem>
    </Card>
  );
}
