/** Control characters, line breaks, and the marks that reorder or hide text. */
const UNSAFE =
  /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/gu;

/** Whether someone else's text can be shown as it is, on a page or in a terminal. */
export function isPlainText(text: string): boolean {
  return text.search(UNSAFE) === -1;
}

export function toPlainText(text: string): string {
  return text.replace(UNSAFE, '\ufffd');
}

/** "1 file", "2 files". */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** "a", "a and b", "a, b and c". */
export function listed(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}
