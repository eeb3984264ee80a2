/** Whom we wait for changes with every frame, so it is reported at most this often. */
export const WAITING_REPORT_MS = 400;

/** Passes on the latest value, once the interval is over. */
export function throttled<T>(report: (value: T) => void, intervalMs: number): (value: T) => void {
  let pending: { value: T } | undefined;
  return (value) => {
    if (!pending) {
      setTimeout(() => {
        report((pending as { value: T }).value);
        pending = undefined;
      }, intervalMs);
    }
    pending = { value };
  };
}
