import { say } from '../terminal.ts';

/** Remembers the last thing said on each subject, so that only news is told. */
export class StatusLines {
  readonly #told = new Map<string, string | undefined>();

  /** Says whether it was news. With no `line`, the subject is closed. */
  tell(subject: string, line: string | undefined, write = say): boolean {
    const isNews = line !== undefined && line !== this.#told.get(subject);
    this.#told.set(subject, line);
    if (isNews) write(line);
    return isNews;
  }

  /** For a trouble whose end is news too. */
  warn(subject: string, line: string | undefined, allClear: string): void {
    if (line === undefined && this.#told.get(subject)) say(allClear);
    this.tell(subject, line);
  }
}
