import { useEffect, useState } from 'react';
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
 * The result of a memoised piece of work, run whenever it changes. A result is never shown for
 * inputs that have since changed.
 */
export function useTaskResult<T>(work: (() => Promise<T>) | undefined): TaskResult<T> {
  const [last, setLast] = useState<TaskResult<T> & { work: unknown }>();
  useEffect(() => {
    let current = true;
    work?.().then(
      (value) => current && setLast({ work, value }),
      (error) => current && setLast({ work, problem: explain(error) }),
    );
    return () => {
      current = false;
    };
  }, [work]);
  return last && last.work === work ? last : {};
}
