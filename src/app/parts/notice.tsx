import type { ReactNode } from 'react';
import { Icon, type IconName } from './icons.tsx';

export type Tone = 'info' | 'good' | 'warning' | 'bad';

const ICONS: Readonly<Record<Tone, IconName>> = {
  info: 'info',
  good: 'check',
  warning: 'warning',
  bad: 'warning',
};
const ROLES: Readonly<Partial<Record<Tone, string>>> = { good: 'status', bad: 'alert' };

interface NoticeProps {
  tone: Tone;
  /** Its children stand one below another. */
  stacked?: boolean;
  children: ReactNode;
}

export function Notice({ tone, stacked, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`} role={ROLES[tone]}>
      <Icon name={ICONS[tone]} />
      <div className={stacked ? 'stack' : undefined}>{children}</div>
    </div>
  );
}

export function Problem({ children }: { children: string | undefined }): ReactNode {
  return children && <Notice tone="bad">{children}</Notice>;
}

export function Busy({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="busy" role="status">
      <Icon name="clock" />
      {children}
    </p>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}
