import type { ReactNode } from 'react';
import { Field } from '../parts/fields.tsx';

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
