import { canShowStatus, say, showStatus } from './terminal.ts';

/** Work that ends sooner than this shows nothing. */
const QUIET_MS = 1000;
const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 5000;

/** Shows progress as one updating line on a terminal, and as occasional lines anywhere else. */
export function progressLine(): (line: string) => void {
  const updating = canShowStatus();
  let due = performance.now() + QUIET_MS;
  return (line) => {
    const now = performance.now();
    if (now < due) return;
    due = now + (updating ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
    if (updating) showStatus(line);
    else say(line);
  };
}
