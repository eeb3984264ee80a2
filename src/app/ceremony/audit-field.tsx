import type { ReactNode } from 'react';
import { costOf } from '../../ceremony/choice.ts';
import { canAudit, type Settings } from '../../keys/terms.ts';
import { describeOdds } from '../../wording/audits.ts';
import { Menu } from '../parts/fields.tsx';

const NO_AUDIT = 0;
const RUNS = [NO_AUDIT, 2, 3, 5, 10, 20];
const RUN_NAMES = Object.fromEntries(RUNS.map((runs) => [runs, runs ? `${runs} runs` : 'None']));

interface AuditFieldProps {
  settings: Settings;
  onChange(audit: number | undefined): void;
}

export function AuditField({ settings, onChange }: AuditFieldProps): ReactNode {
  if (!canAudit(settings)) return null;
  const { audit } = settings;
  const times = costOf(settings).seconds / costOf({ ...settings, audit: undefined }).seconds;
  return (
    <Menu
      label="Audit for cheating"
      hint={
        audit
          ? `${describeOdds(audit)} It takes about ${Math.round(times)} times as long.`
          : `${describeOdds(audit)} An audit makes several keys, and takes all but one apart to check everyone.`
      }
      options={RUNS}
      names={RUN_NAMES}
      value={audit ?? NO_AUDIT}
      onChange={(runs) => onChange(runs || undefined)}
    />
  );
}
