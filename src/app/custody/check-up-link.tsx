import { type ReactNode, useCallback, useState } from 'react';
import { atDesk } from '../../../workers/browser/page.ts';
import { openAsk } from '../../../workers/browser/sessions.ts';
import type { Receipt } from '../../room/asking.ts';
import { AskerLink } from '../parts/asker-link.tsx';
import { NameField, nameIn } from '../parts/name-field.tsx';

interface LinkProps {
  keyFile: File;
  checkUp: File;
  /** The same function for as long as the link is to stay open. */
  onAnswers(answers: readonly File[]): void;
}

export default function CheckUpLink(props: LinkProps): ReactNode {
  const [name, setName] = useState<string>();
  if (name) return <Open {...props} name={name} />;
  return (
    <form className="stack" action={(form) => setName(nameIn(form))}>
      <NameField hint="The holders see who is asking." />
      <div className="actions">
        <button type="submit">Make a check-up link</button>
      </div>
    </form>
  );
}

function Open({ keyFile, checkUp, name, onAnswers }: LinkProps & { name: string }): ReactNode {
  const open = useCallback(async () => {
    const heard = new Set<number>();
    const onPart = async (sent: File): Promise<Receipt> => {
      const answer = new File([sent], 'An answer sent by link');
      const { answered, problems } = await atDesk((desk) =>
        desk.reportOnCheckUp(keyFile, checkUp, [answer]),
      );
      const [message] = problems;
      if (message) return { good: false, message };
      // One good answer from each holder is kept, so that a visitor cannot pile them up.
      if (!heard.has(answered.indexOf(true))) onAnswers([answer]);
      heard.add(answered.indexOf(true));
      return { good: true, message: '' };
    };
    const request = new Uint8Array(await checkUp.arrayBuffer());
    return openAsk(name, { request, note: '', onPart }, 'checkup');
  }, [keyFile, checkUp, name, onAnswers]);
  return <AskerLink label="Check-up link" open={open} />;
}
