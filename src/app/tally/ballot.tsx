import type { ReactNode } from 'react';
import type { Poll } from '../../tally/definition.ts';

interface BallotProps {
  poll: Poll;
  /** An empty list abstains. */
  choices: readonly number[] | undefined;
  onChange(choices: readonly number[] | undefined): void;
}

export function Ballot({ poll: { options, picks }, choices, onChange }: BallotProps): ReactNode {
  const type = picks === 1 ? 'radio' : 'checkbox';
  const chosen = choices ?? [];
  const abstains = choices?.length === 0;
  const toggle = (option: number): void => {
    const others = picks === 1 ? [] : chosen.filter((other) => other !== option);
    const next = chosen.includes(option) ? others : [...others, option].sort((a, b) => a - b);
    // Unticking the last option must not turn into an abstention.
    onChange(next.length > 0 ? next : undefined);
  };
  return (
    <fieldset>
      <legend>{picks === 1 ? 'Pick one' : `Pick up to ${picks}`}</legend>
      <div className="choices ballot">
        {options.map((option, i) => (
          <label key={option}>
            <input
              type={type}
              name="choice"
              checked={chosen.includes(i)}
              disabled={picks > 1 && chosen.length === picks && !chosen.includes(i)}
              onChange={() => toggle(i)}
            />
            <bdi>{option}</bdi>
          </label>
        ))}
        <label>
          <input
            type={type}
            name="choice"
            checked={abstains}
            onChange={() => onChange(abstains ? undefined : [])}
          />
          <em>I abstain</em>
        </label>
      </div>
    </fieldset>
  );
}
