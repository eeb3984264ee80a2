import { type ReactNode, useEffect, useState } from 'react';
import { Notice } from '../parts/notice.tsx';

interface PersistentStorageProps {
  /** What is stored, as in "This browser may delete your record". */
  what: string;
  /** The way to save a copy, unless it stands beside this already. */
  children?: ReactNode;
}

/** Asks the browser never to clear this site's data by itself, and offers a copy unless it agrees. */
export function PersistentStorage({ what, children }: PersistentStorageProps): ReactNode {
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
  return (
    isAtRisk && (
      <Notice tone="info">
        <div className="stack">
          <p>This browser has not promised to keep {what}, so save a copy.</p>
          {children && <div className="actions">{children}</div>}
        </div>
      </Notice>
    )
  );
}
