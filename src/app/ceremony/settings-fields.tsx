import type { ReactNode } from 'react';
import { KEY_SIZES, SERVES, type Settings } from '../../ceremony/terms.ts';
import { highestSafeThreshold, weakness } from '../../ceremony/trust.ts';
import { times } from '../../codec/lists.ts';

const SIZE_HINTS: Readonly<Record<number, string>> = {
  2048: 'The usual size, and the quickest to make.',
  3072: 'For figures that must stay secret for many years. It takes several times as long.',
  4096: 'The widest margin. Making it can take minutes.',
};

function between(least: number, most: number): number[] {
  return times(most - least + 1, (i) => least + i);
}

interface SettingsFieldsProps {
  settings: Settings;
  onChange(settings: Settings): void;
}

export function SettingsFields({ settings, onChange }: SettingsFieldsProps): ReactNode {
  const highest = highestSafeThreshold(settings);
  const setParties = (parties: number): void =>
    onChange({ ...settings, parties, threshold: highestSafeThreshold({ ...settings, parties }) });
  const enoughParties = between(...SERVES.shamir).find(
    (parties) => highestSafeThreshold({ ...settings, parties }) > highest,
  );
  return (
    <>
      <label className="field">
        Number of holders, you included
        <select
          value={settings.parties}
          onChange={({ target }) => setParties(Number(target.value))}
        >
          {between(...SERVES.shamir).map((parties) => (
            <option key={parties}>{parties}</option>
          ))}
        </select>
      </label>
      <Choice
        legend="How many must agree to decrypt"
        options={between(2, highest)}
        value={settings.threshold}
        onChange={(threshold) => onChange({ ...settings, threshold })}
      >
        <strong>Why not {highest + 1}?</strong> {weakness({ ...settings, threshold: highest + 1 })}{' '}
        {enoughParties && `It is safe with ${enoughParties} holders.`} With 1, each holder would
        have the whole key.
      </Choice>
      <Choice
        legend="Key size, in bits"
        options={KEY_SIZES}
        value={settings.bits}
        onChange={(bits) => onChange({ ...settings, bits })}
      >
        {SIZE_HINTS[settings.bits]}
      </Choice>
    </>
  );
}

interface ChoiceProps {
  legend: string;
  options: readonly number[];
  value: number;
  onChange(value: number): void;
  children: ReactNode;
}

function Choice({ legend, options, value, onChange, children }: ChoiceProps): ReactNode {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div className="choices">
        {options.map((option) => (
          <label key={option}>
            <input
              type="radio"
              name={legend}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {option}
          </label>
        ))}
      </div>
      <p className="hint">{children}</p>
    </fieldset>
  );
}
