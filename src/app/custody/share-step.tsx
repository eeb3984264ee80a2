import type { ReactNode } from 'react';
import { type Loaded, useBench } from '../bench.ts';
import { Card } from '../parts/page.tsx';
import { ShareSlot } from '../use/file-slot.tsx';

export function nameOn({ facts: { key, holder = 0 } }: Loaded): string {
  return key?.holders[holder - 1] ?? '';
}

export function ShareStep({
  step,
  title = 'Your share',
  children,
}: {
  step?: number;
  title?: string;
  children?: ReactNode;
}): ReactNode {
  const { share } = useBench();
  return (
    <Card step={step} done={share !== undefined} title={title}>
      <ShareSlot />
      <p className="hint">Your share stays on this computer, and its file is not changed.</p>
      {children}
    </Card>
  );
}
