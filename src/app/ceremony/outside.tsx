import type { ReactNode } from 'react';
import type { NoSeat } from '../../net/signalling-messages.ts';
import { Action } from '../parts/button.tsx';
import { Page } from '../parts/page.tsx';

const WAIT = 'Keep this page open, and you will get any seat that comes free.';

const STARTED = `This browser has no seat in it. If you took part elsewhere and saved your share, you are done. ${WAIT}`;

type Words = Readonly<Record<NoSeat, readonly [title: string, lead: string]>>;

const FOR_A_NEW_KEY: Words = {
  full: [
    'This room is full',
    `Every seat is taken. If one should be yours, tell the host, who can remove a stranger. ${WAIT}`,
  ],
  started: ['This room has already started', STARTED],
  namesake: [
    'That name has a seat already',
    'If the seat is yours, open the link in the browser that you used before. If you cannot, keep this page open and ask the host to give you the seat: they have been told.',
  ],
};

const FOR_A_CHANGE: Words = {
  full: [
    'There is no seat for you',
    `The seats are kept for the holders whom the host chose. If you are one, go back and load your share of this key. ${WAIT}`,
  ],
  started: ['This room has already started', STARTED],
  namesake: [
    'That name has a seat already',
    'If you are that holder, go back and load your share of this key. If you have lost it, the host must open a new room that says so. If you joined as new on another device, ask the host to give you the seat.',
  ],
};

export const UNFIT_SHARE = 'Your share does not fit this room';

/** A share that the room needs always gets its seat. */
const WITH_A_SHARE = [
  UNFIT_SHARE,
  "It belongs to another key, or to another set of this key's shares than the host's, or else the host has marked you as away. Ask the host which it is.",
] as const;

interface OutsideProps {
  why: NoSeat;
  isChange: boolean;
  hasShare: boolean;
  /** Leads back to where the name is typed, or the share loaded. */
  onBack(): void;
}

/** For someone who has the link, and no seat. */
export function Outside({ why, isChange, hasShare, onBack }: OutsideProps): ReactNode {
  const words = isChange ? FOR_A_CHANGE : FOR_A_NEW_KEY;
  const [title, lead] = hasShare && why !== 'started' ? WITH_A_SHARE : words[why];
  const canMend = why === 'namesake' || (isChange && why === 'full');
  return (
    <Page title={title} lead={lead}>
      {canMend && (
        <Action onClick={onBack}>{isChange ? 'Go back' : 'Join under another name'}</Action>
      )}
    </Page>
  );
}
