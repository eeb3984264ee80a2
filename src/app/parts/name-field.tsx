import type { ReactNode } from 'react';
import { MAX_NAME_LENGTH, nameProblem } from '../../identity/roster.ts';
import { FormField } from './fields.tsx';

/** Goes in a form, whose data then has a checked `name`. Read it with `nameIn`. */
export function NameField({ hint }: { hint: string }): ReactNode {
  return (
    <FormField label="Your name" hint={hint}>
      {(ties) => (
        <input
          {...ties}
          name="name"
          required
          maxLength={MAX_NAME_LENGTH}
          autoComplete="name"
          onChange={({ target }) =>
            target.setCustomValidity(nameProblem(target.value.trim()) ?? '')
          }
        />
      )}
    </FormField>
  );
}

export function nameIn(form: FormData): string {
  return String(form.get('name')).trim().normalize();
}
