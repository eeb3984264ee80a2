import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { suggestPassphrase } from '../../formats/passphrase.ts';
import { Button } from '../parts/button.tsx';
import { FormField } from '../parts/fields.tsx';

interface NewPassphraseProps {
  value: string;
  onChange(value: string): void;
}

/** In sight unless its holder hides it, and on as many lines as a narrow screen needs. */
export function NewPassphrase({ value, onChange }: NewPassphraseProps): ReactNode {
  const [shown, setShown] = useState(true);
  const suggest = (): void => {
    onChange(suggestPassphrase());
    setShown(true);
  };
  const control = {
    value,
    required: true,
    autoCapitalize: 'none',
    autoCorrect: 'off',
    // Some spelling checkers send what is typed to their maker.
    spellCheck: false,
    onChange: ({ target }: { target: { value: string } }) =>
      onChange(target.value.replace(/[\r\n]/g, '')),
  };
  return (
    <>
      <FormField
        label="New passphrase"
        hint="Write it down now, or type your own. You need it in step 2, and nobody can reset it. Keep it apart from the file."
      >
        {(ties) =>
          shown ? (
            // Without "off", a browser writes the text to disk, to restore the tab with.
            <textarea
              {...ties}
              {...control}
              className="passphrase"
              rows={3}
              autoComplete="off"
              onKeyDown={submitOnEnter}
            />
          ) : (
            <input {...ties} {...control} type="password" autoComplete="new-password" />
          )
        }
      </FormField>
      <div className="actions">
        <Button kind="small" onClick={suggest}>
          Suggest another
        </Button>
        <Button kind="small" onClick={() => setShown(!shown)}>
          {shown ? 'Hide it' : 'Show it'}
        </Button>
      </div>
    </>
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
