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

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={`notice ${tone}`} role={ROLES[tone]}>
      <Icon name={ICONS[tone]} />
      <div>{children}</div>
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
