import { type ReactNode, useMemo } from 'react';
import { inAppWorker } from '../../platform/browser/page.ts';
import { useTaskResult } from '../hooks/use-task.ts';
import { AskerLink } from '../parts/asker-link.tsx';

interface LinkProps {
  keyFile: File;
  checkUp: File;
  /** The same function for as long as the link is to stay open. */
  onAnswers(answers: readonly File[]): void;
}

export default function CheckUpLink({ keyFile, checkUp, onAnswers }: LinkProps): ReactNode {
  // It is short, and holds a nonce.
  const { value: code } = useTaskResult(() => checkUp.text(), [checkUp]);
  const onPart = useMemo(() => {
    const heard = new Set<number>();
    return async (sent: File): Promise<string | undefined> => {
      const answer = new File([sent], 'An answer sent by link');
      const { answered, problems } = await inAppWorker((app) =>
        app.reportOnCheckUp(keyFile, checkUp, [answer]),
      );
      const [message] = problems;
      if (message) return message;
      // One good answer from each holder is kept, so that a visitor cannot pile them up.
      if (!heard.has(answered.indexOf(true))) onAnswers([answer]);
      heard.add(answered.indexOf(true));
      return undefined;
    };
  }, [keyFile, checkUp, onAnswers]);
  return code && <AskerLink occasion="checkup" request={checkUp} code={code} onPart={onPart} />;
}
