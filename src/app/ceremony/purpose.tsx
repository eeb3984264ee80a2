import type { ReactNode } from 'react';
import type { KeyPurpose } from '../../keys/purposes.ts';
import { PURPOSE_WORDS } from '../../wording/purposes.ts';
import { Choice } from '../parts/fields.tsx';
import type { Route } from '../router.ts';

export const USUAL_PURPOSE: KeyPurpose = 'tallies';

const OFFERED = Object.keys(PURPOSE_WORDS) as KeyPurpose[];
const NAMES = Object.fromEntries(OFFERED.map((one) => [one, PURPOSE_WORDS[one].name])) as Record<
  KeyPurpose,
  string
>;

/** The purpose that an address such as `#/new/general` asks for. */
export function purposeIn({ page, fragment }: Route): KeyPurpose {
  return OFFERED.find((purpose) => fragment === `#/${page}/${purpose}`) ?? USUAL_PURPOSE;
}

interface PurposeFieldProps {
  purpose: KeyPurpose;
  onChange(purpose: KeyPurpose): void;
}

export function PurposeField({ purpose, onChange }: PurposeFieldProps): ReactNode {
  return (
    <Choice
      label="What is the key for?"
      hint={`${PURPOSE_WORDS[purpose].hint} This cannot be changed later.`}
      options={OFFERED}
      names={NAMES}
      value={purpose}
      onChange={onChange}
    />
  );
}
