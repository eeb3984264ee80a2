import { type ReactNode, useCallback, useState } from 'react';
import { atDesk } from '../../../workers/browser/page.ts';
import { openAsk } from '../../../workers/browser/sessions.ts';
import { at } from '../../codec/lists.ts';
import { MAX_NOTE_LENGTH, type Receipt } from '../../room/asking.ts';
import { changeBench } from '../bench.ts';
import { AskerLink } from '../parts/asker-link.tsx';
import { NameField, nameIn } from '../parts/name-field.tsx';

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
  return <AskerLink label="Decryption link" open={open} />;
}
