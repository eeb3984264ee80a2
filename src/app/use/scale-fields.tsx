import type { ReactNode } from 'react';
import { DEFAULT_PLACES, type ScaleSettings } from '../../paillier/scale.ts';
import { between, FormField, Menu } from '../parts/fields.tsx';
import { Folded } from '../parts/page.tsx';

const MOST_PLACES_OFFERED = 40;

interface ScaleFieldsProps {
  value: ScaleSettings;
  onChange(value: ScaleSettings): void;
}

/** What the file will show of a private number. Few people need to change it. */
export function ScaleFields({ value, onChange }: ScaleFieldsProps): ReactNode {
  const { places = DEFAULT_PLACES, limit = '' } = value;
  return (
    <Folded title="For other tools, or unusual numbers">
      <Menu
        label="Decimal places"
        hint="The file shows this count, whatever you type. python-paillier reads only 0."
        options={between(0, MOST_PLACES_OFFERED)}
        value={places}
        onChange={(chosen) => onChange({ ...value, places: chosen })}
      />
      <FormField label="Limit on the size (optional)" hint="The file shows it too.">
        {(ties) => (
          <input
            {...ties}
            autoComplete="off"
            value={`${limit}`}
            onChange={({ target }) => onChange({ places, limit: target.value || undefined })}
          />
        )}
      </FormField>
    </Folded>
  );
}
