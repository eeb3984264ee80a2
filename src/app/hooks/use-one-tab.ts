import { useEffect, useState } from 'react';

export interface OneTab {
  readonly place: 'here' | 'elsewhere' | undefined;
  takeBack(): void;
}

/**
 * Lets one tab of this browser do a job. The latest to ask gets it, since a phone suspends the
 * others, and when that one closes the job goes back.
 */
export function useOneTab(job: string): OneTab {
  const [place, setPlace] = useState<OneTab['place']>();
  const [asked, setAsked] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each time it is asked for, it is taken
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const hold = async (): Promise<void> => {
      if (signal.aborted) return;
      setPlace('here');
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
    };
    const queue = (): void => {
      if (signal.aborted) return;
      setPlace('elsewhere');
      navigator.locks.request(job, { signal }, hold).catch(queue);
    };
    navigator.locks.request(job, { steal: true }, hold).catch(queue);
    return () => leaving.abort();
  }, [job, asked]);
  return { place, takeBack: () => setAsked(asked + 1) };
}
