import { type DependencyList, useCallback, useEffect, useState } from 'react';
import { explain } from '../../codec/error.ts';

export interface Task {
  readonly busy: boolean;
  /** Why the last run failed. */
  readonly problem: string | undefined;
  run(work: () => Promise<unknown>): void;
}

/** Work that the user starts. */
export function useTask(): Task {
  const [running, setRunning] = useState(0);
  const [problem, setProblem] = useState<string>();
  return {
    busy: running > 0,
    problem,
    run(work) {
      setProblem(undefined);
      setRunning((count) => count + 1);
      void work()
        .catch((error) => setProblem(explain(error)))
        .finally(() => setRunning((count) => count - 1));
    },
  };
}

export interface TaskResult<T> {
  readonly value?: T;
  readonly problem?: string;
}

/**
 * The result of work that starts whenever its inputs change, unless `start` gives no promise. A
 * result is never shown for inputs that have since changed.
 */
export function useTaskResult<T>(
  start: () => Promise<T> | undefined,
  inputs: DependencyList,
): TaskResult<T> {
  // biome-ignore lint/correctness/useExhaustiveDependencies: each caller's list is checked
  const work = useCallback(start, inputs);
  const [last, setLast] = useState<TaskResult<T> & { work: unknown }>();
  useEffect(() => {
    let current = true;
    work()?.then(
      (value) => current && setLast({ work, value }),
      (error) => current && setLast({ work, problem: explain(error) }),
    );
    return () => {
      current = false;
    };
  }, [work]);
  return last && last.work === work ? last : {};
}
