import type { ReactNode } from 'react';
import { FormField, TaskForm } from '../parts/fields.tsx';

interface NumberFormProps {
  label: string;
  value: string;
  onChange(value: string): void;
  onSubmit(): void;
  /** The submit button. */
  children: ReactNode;
}

/** The number stays text, since only the app worker reads it exactly. */
export function NumberForm({
  label,
  value,
  onChange,
  onSubmit,
  children,
}: NumberFormProps): ReactNode {
  return (
    <TaskForm className="inline-form" onSubmit={onSubmit}>
      <FormField label={label}>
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
      </FormField>
      {children}
    </TaskForm>
  );
}
