import { type ReactNode, useEffect, useState } from 'react';
import { Notice } from '../parts/notice.tsx';

/** Asks the browser never to clear this site's data by itself, and says whether it still may. */
export function usePersistentStorage(): boolean {
  const [isAtRisk, setAtRisk] = useState(false);
  useEffect(() => {
    const ask = async (): Promise<void> => {
      if (await navigator.storage.persisted()) return;
      // Firefox asks its user, who may never answer.
      setAtRisk(true);
      setAtRisk(!(await navigator.storage.persist()));
    };
    ask().catch(() => setAtRisk(true));
  }, []);
  return isAtRisk;
}

interface PersistentStorageProps {
  /** What is stored, such as "your record". */
  what: string;
  /** The way to save a copy, unless it stands beside this already. */
  children?: ReactNode;
}

/** Asks for persistent storage, and offers a copy unless the browser agrees. */
export function PersistentStorage({ what, children }: PersistentStorageProps): ReactNode {
  return (
    usePersistentStorage() && (
      <Notice tone="info" stacked>
        <p>This browser has not promised to keep {what}, so save a copy.</p>
        {children && <div className="actions">{children}</div>}
      </Notice>
    )
  );
}
