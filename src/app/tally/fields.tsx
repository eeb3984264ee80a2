import type { ReactNode } from 'react';
import { KeymootError } from '../../codec/error.ts';
import { FormField } from '../parts/fields.tsx';

interface CountFieldProps {
  /** Also its name in the form. */
  label: string;
  hint: string;
  first: number;
}

/** A text field, because one of type "number" drops what it dislikes and makes 12045 of 120,45. */
export function CountField({ label, hint, first }: CountFieldProps): ReactNode {
  return (
    <FormField label={label} hint={hint}>
      {(ties) => (
        <input
          {...ties}
          name={label}
          className="count"
          inputMode="numeric"
          autoComplete="off"
          required
          defaultValue={first}
        />
      )}
    </FormField>
  );
}

export function countIn(form: FormData, label: string): number {
  const typed = textIn(form.get(label));
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new KeymootError(`“${label}” takes a whole number, in digits alone, not “${typed}”.`);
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
    <FormField label={label} hint={hint}>
      {(ties) => <textarea {...ties} {...textarea} rows={4} />}
    </FormField>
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
