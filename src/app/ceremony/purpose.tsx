import type { ReactNode } from 'react';
import type { Purpose } from '../../keys/terms.ts';
import { Choice } from '../parts/fields.tsx';
import type { Route } from '../router.ts';

/** A key for tallies cannot be turned against one person's entry, so it is the one offered first. */
export const USUAL_PURPOSE: Purpose = 'tallies';

const PURPOSES = ['tallies', 'general'] as const;
const NAMES = { tallies: 'Polls and sums', general: 'Encrypting numbers' };
const HINTS = {
  tallies:
    "People vote or give figures by a link. Holders reveal the total, and refuse to open one person's entry.",
  general:
    "You encrypt and add numbers yourself. Holders can open any of them, even one person's, so this key runs no polls or sums.",
};

/** The purpose that an address such as `#/new/general` asks for. */
export function purposeIn({ page, fragment }: Route): Purpose {
  return PURPOSES.find((purpose) => fragment === `#/${page}/${purpose}`) ?? USUAL_PURPOSE;
}

interface PurposeFieldProps {
  purpose: Purpose;
  onChange(purpose: Purpose): void;
}

export function PurposeField({ purpose, onChange }: PurposeFieldProps): ReactNode {
  return (
    <Choice
      label="What is the key for?"
      hint={`${HINTS[purpose]} This cannot be changed later.`}
      options={PURPOSES}
      names={NAMES}
      value={purpose}
      onChange={onChange}
    />
  );
}
