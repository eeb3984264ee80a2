import type { ReactNode } from 'react';
import { Field, Form } from '../parts/fields.tsx';

interface NumberFormProps {
  label: string;
  value: string;
  onChange(value: string): void;
  onSubmit(): void;
  /** The submit button. */
  children: ReactNode;
}

/** The number stays text, since only the desk reads it exactly. */
export function NumberForm({
  label,
  value,
  onChange,
  onSubmit,
  children,
}: NumberFormProps): ReactNode {
  return (
    <Form className="inline-form" onSubmit={onSubmit}>
      <Field label={label}>
        {(ties) => (
          <input
            {...ties}
            required
            autoComplete="off"
            spellCheck={false}
            value={value}
            onChange={({ target }) => onChange(target.value)}
          />
        )}
      </Field>
      {children}
    </Form>
  );
}
