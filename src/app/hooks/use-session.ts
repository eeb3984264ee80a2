import { type DependencyList, useCallback, useEffect, useState, useSyncExternalStore } from 'react';
import { explain } from '../../codec/error.ts';
import type { Observable } from '../../net/observable.ts';
import type { Session } from '../../platform/browser/sessions.ts';
import type { TaskResult } from './use-task.ts';

/** Keeps a session open for as long as the component is shown and its inputs are the same. */
export function useSession<S extends Session<unknown>>(
  start: () => Promise<S>,
  inputs: DependencyList,
): TaskResult<S> {
  // biome-ignore lint/correctness/useExhaustiveDependencies: each caller's list is checked
  const open = useCallback(start, inputs);
  const [outcome, setOutcome] = useState<TaskResult<S>>({});
  useEffect(() => {
    let current = true;
    const opening = open();
    const end = (): void =>
      void opening.then(
        (session) => session.end(),
        () => {},
      );
    opening.then(
      (value) => current && setOutcome({ value }),
      (error) => current && setOutcome({ problem: explain(error) }),
    );
    // Closing the links ourselves tells the others at once.
    addEventListener('pagehide', end);
    return () => {
      current = false;
      removeEventListener('pagehide', end);
      setOutcome({});
      end();
    };
  }, [open]);
  return outcome;
}

export function useView<View>(live: Pick<Observable<View>, 'view' | 'subscribe'>): View {
  return useSyncExternalStore(live.subscribe, live.view);
}
