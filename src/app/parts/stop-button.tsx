import type { ReactNode } from 'react';

export function StopButton({ onStop }: { onStop(): void }): ReactNode {
  return (
    <div className="actions">
      <button
        type="button"
        className="small"
        onClick={() => confirm('Stop, for everyone?') && onStop()}
      >
        Stop
      </button>
    </div>
  );
}
