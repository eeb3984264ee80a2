import { useEffect, useState } from 'react';

const SHOWN_MS = 4000;

export interface Copying {
  /** Of the last press, for as long as it is likely to be true of the clipboard. */
  readonly outcome: 'copied' | 'refused' | undefined;
  copy(): void;
}

/** The clipboard holds one text, so only one place on the page may say that it was copied. */
let forgetLast: (() => void) | undefined;

export function useCopy(text: string): Copying {
  const [last, setLast] = useState<{ text: string; outcome: Copying['outcome'] }>();
  useEffect(() => {
    if (last?.outcome !== 'copied') return;
    const timer = setTimeout(() => setLast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [last]);
  const show = (outcome: Copying['outcome']): void => {
    forgetLast?.();
    forgetLast = () => setLast(undefined);
    setLast({ text, outcome });
  };
  return {
    outcome: last?.text === text ? last.outcome : undefined,
    copy: () =>
      void navigator.clipboard.writeText(text).then(
        () => show('copied'),
        () => show('refused'),
      ),
  };
}
