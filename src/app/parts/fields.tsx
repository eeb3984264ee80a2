import { type FormEvent, type ReactNode, useId } from 'react';
import { at, times } from '../../codec/lists.ts';

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  /** Gets the attributes that tie the control to its label and hint. */
  children(ties: { id: string; 'aria-describedby': string | undefined }): ReactNode;
}

export function FormField({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <span className="hint" id={`${id}-hint`}>
          {hint}
        </span>
      )}
    </div>
  );
}

interface ChoiceProps<T extends string | number> {
  label: ReactNode;
  hint?: ReactNode;
  options: readonly T[];
  /** What each option is called, if not by its value. */
  names?: Readonly<Record<T, string>>;
  value: T;
  onChange(value: NoInfer<T>): void;
}

/** One of a few options, all in sight. */
export function Choice<T extends string | number>(props: ChoiceProps<T>): ReactNode {
  const { label, hint, options, names, value, onChange } = props;
  const group = useId();
  return (
    <fieldset>
      <legend>{label}</legend>
      <div className="choices">
        {options.map((option) => (
          <label key={option}>
            <input
              type="radio"
              name={group}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {names?.[option] ?? option}
          </label>
        ))}
      </div>
      {hint && <p className="hint">{hint}</p>}
    </fieldset>
  );
}

/** One of many options, in a menu. */
export function Menu<T extends string | number>(props: ChoiceProps<T>): ReactNode {
  const { label, hint, options, names, value, onChange } = props;
  return (
    <FormField label={label} hint={hint}>
      {(ties) => (
        <select
          {...ties}
          value={value}
          onChange={({ target }) => onChange(at(options, target.selectedIndex))}
        >
          {options.map((option) => (
            <option key={option} value={option}>
              {names?.[option] ?? option}
            </option>
          ))}
        </select>
      )}
    </FormField>
  );
}

export function between(least: number, most: number): number[] {
  return times(most - least + 1, (i) => least + i);
}

interface FormProps {
  className?: string;
  onSubmit(form: FormData): void;
  children: ReactNode;
}

/** Unlike a form with an `action`, it keeps what was typed, so that a refusal costs no typing. */
export function TaskForm({ className = 'stack', onSubmit, children }: FormProps): ReactNode {
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget));
  };
  return (
    <form className={className} onSubmit={submit}>
      {children}
    </form>
  );
}
