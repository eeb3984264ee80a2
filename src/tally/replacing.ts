/** What decides between the entries of one author. */
export interface Ranked {
  readonly author: string;
  readonly sequence: number;
  readonly receipt: string;
}

/**
 * Each author's latest entry, once. The order of arrival plays no part, so sending an older entry
 * again does not bring it back.
 */
export function latestOfEach<T extends Ranked>(entries: readonly T[]): T[] {
  const latest = new Map<string, T>();
  for (const entry of entries) {
    const rival = latest.get(entry.author);
    const wins =
      !rival ||
      entry.sequence > rival.sequence ||
      (entry.sequence === rival.sequence && entry.receipt > rival.receipt);
    if (wins) latest.set(entry.author, entry);
  }
  return [...latest.values()];
}
