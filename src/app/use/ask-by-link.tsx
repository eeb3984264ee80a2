import { type ReactNode, useCallback, useState } from 'react';
import { atDesk } from '../../../workers/browser/page.ts';
import { openAsk } from '../../../workers/browser/sessions.ts';
import { at } from '../../codec/lists.ts';
import { plural } from '../../codec/text.ts';
import { type Asker, MAX_NOTE_LENGTH, type Receipt } from '../../room/asking.ts';
import { changeBench } from '../bench.ts';
import { useSession, useView } from '../hooks/use-session.ts';
import { NameField, nameIn } from '../parts/name-field.tsx';
import { Busy, Problem } from '../parts/notice.tsx';
import { ShareLink } from '../parts/share-link.tsx';

/** Past this, whoever sends more is not a holder, and each part costs time to check again. */
const MAX_PARTS_KEPT = 64;

interface AskProps {
  keyFile: File;
  request: File;
}

interface Introduction {
  readonly name: string;
  readonly note: string;
}

export function AskByLink(files: AskProps): ReactNode {
  const [introduction, setIntroduction] = useState<Introduction>();
  if (introduction) {
    return (
      <>
        <OpenLink {...files} {...introduction} />
        <div className="actions">
          <button type="button" className="small" onClick={() => setIntroduction(undefined)}>
            Close the link
          </button>
        </div>
      </>
    );
  }
  return (
    <form
      className="stack"
      action={(form) =>
        setIntroduction({ name: nameIn(form), note: String(form.get('note')).trim() })
      }
    >
      <NameField hint="The holders see who is asking." />
      <label className="field">
        What this total is (optional)
        <input name="note" maxLength={MAX_NOTE_LENGTH} autoComplete="off" />
      </label>
      <div className="actions">
        <button type="submit">Make a decryption link</button>
      </div>
    </form>
  );
}

function OpenLink({ keyFile, request, name, note }: AskProps & Introduction): ReactNode {
  const open = useCallback(async () => {
    const onPart = async (part: File): Promise<Receipt> => {
      const { parts } = await atDesk((desk) => desk.combine(keyFile, request, [part]));
      const { status, message } = at(parts, 0);
      const good = status !== 'bad';
      changeBench((now) =>
        good || now.parts.length < MAX_PARTS_KEPT ? { parts: [...now.parts, part] } : {},
      );
      return { good, message };
    };
    return openAsk(name, { request: new Uint8Array(await request.arrayBuffer()), note, onPart });
  }, [keyFile, request, name, note]);
  const { value: session, problem } = useSession(open);
  return session ? <LinkState asker={session.live} /> : <Problem>{problem}</Problem>;
}

function LinkState({ asker }: { asker: Asker }): ReactNode {
  const view = useView(asker);
  if (view.phase === 'opening') return <Busy>Connecting…</Busy>;
  if (view.phase === 'closed') return <Problem>{view.message}</Problem>;
  return (
    <>
      <ShareLink label="Decryption link" link={view.link} crossesNetworks={view.crossesNetworks} />
      <p className="hint">
        The link works while this page is open. It is open in{' '}
        {plural(view.visitors, 'other browser')}.
      </p>
    </>
  );
}
