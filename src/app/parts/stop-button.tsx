import type { ReactNode } from 'react';
import { Action } from './button.tsx';

export function StopButton({ onStop }: { onStop(): void }): ReactNode {
  return (
    <Action kind="small" onClick={() => confirm('Stop, for everyone?') && onStop()}>
      Stop
    </Action>
  );
}
