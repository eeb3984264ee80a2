import { type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Gets the attributes that tie the control to its label and hint. */
  children(ties: { id: string; 'aria-describedby': string | undefined }): ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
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

interface CountFieldProps {
  label: string;
  name: string;
  hint: string;
  min: number;
  max: number;
  first: number;
}

export function CountField({ label, hint, first, ...input }: CountFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(ties) => (
        <input {...ties} {...input} className="count" type="number" required defaultValue={first} />
      )}
    </Field>
  );
}

interface ListFieldProps {
  label: string;
  name: string;
  hint: string;
  required?: boolean;
}

/** Takes one item on each line, so that a column of a spreadsheet can be pasted in. */
export function ListField({ label, hint, ...textarea }: ListFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(ties) => <textarea {...ties} {...textarea} rows={4} />}
    </Field>
  );
}

export function textIn(value: FormDataEntryValue | null | undefined): string {
  return String(value ?? '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize();
}

export function listIn(form: FormData, name: string): string[] {
  return String(form.get(name) ?? '')
    .split('\n')
    .map(textIn)
    .filter(Boolean);
}

interface PickProps<T extends string> {
  legend: string;
  /** Each value with its label. */
  options: readonly (readonly [T, string])[];
  value: T | undefined;
  onChange(value: NoInfer<T>): void;
}

export function Pick<T extends string>({
  legend,
  options,
  value,
  onChange,
}: PickProps<T>): ReactNode {
  const name = useId();
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div className="choices">
        {options.map(([option, label]) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
