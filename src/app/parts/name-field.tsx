import { type ReactNode, useId } from 'react';
import { MAX_NAME_LENGTH, nameProblem } from '../../identity/roster.ts';

/** Goes in a form, whose data then has a checked `name`. Read it with `nameIn`. */
export function NameField({ hint }: { hint: string }): ReactNode {
  const hintId = useId();
  return (
    <div className="field">
      <label className="field">
        Your name
        <input
          name="name"
          required
          maxLength={MAX_NAME_LENGTH}
          autoComplete="name"
          aria-describedby={hintId}
          onChange={({ target }) =>
            target.setCustomValidity(nameProblem(target.value.trim()) ?? '')
          }
        />
      </label>
      <span className="hint" id={hintId}>
        {hint}
      </span>
    </div>
  );
}

export function nameIn(form: FormData): string {
  return String(form.get('name')).trim().normalize();
}
