import type { ReactNode } from 'react';
import { describeOdds } from '../../ceremony/blame/wording.ts';
import { costOf } from '../../ceremony/choice.ts';
import { canAudit, type Settings } from '../../ceremony/terms.ts';

const RUNS = [2, 3, 5, 10, 20];

interface AuditFieldProps {
  settings: Settings;
  onChange(audit: number | undefined): void;
}

export function AuditField({ settings, onChange }: AuditFieldProps): ReactNode {
  if (!canAudit(settings)) return null;
  const { audit } = settings;
  const times = costOf(settings).seconds / costOf({ ...settings, audit: undefined }).seconds;
  return (
    <label className="field">
      Audit for cheating
      <select
        value={audit ?? 0}
        onChange={({ target }) => onChange(Number(target.value) || undefined)}
      >
        <option value={0}>None</option>
        {RUNS.map((runs) => (
          <option key={runs} value={runs}>
            {runs} runs
          </option>
        ))}
      </select>
      <span className="hint">
        {describeOdds(audit)}
        {audit && ` It takes about ${Math.round(times)} times as long.`}
      </span>
    </label>
  );
}
