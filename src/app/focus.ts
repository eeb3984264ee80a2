/** Moves the keyboard to any element, and leaves it out of the tab order. */
function focusOn(element: HTMLElement, options?: FocusOptions): void {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus(options);
}

/** As a `ref`, for something that a button opens, which on a small screen may be out of sight. */
export function bringIntoView(element: HTMLElement | null): void {
  if (!element) return;
  focusOn(element, { preventScroll: true });
  element.scrollIntoView({ block: 'start' });
}

/** What has taken the place of a removed node, or else its neighbour, or else its parent. */
function successorIn({ target, previousSibling, nextSibling }: MutationRecord): Node | undefined {
  const inPlace = previousSibling ? previousSibling.nextSibling : target.firstChild;
  // Never a control, which a key that is still held down would press.
  return [inPlace, nextSibling, previousSibling, target].find(
    (node) =>
      node instanceof HTMLElement &&
      target.contains(node) &&
      node.offsetHeight > 0 &&
      !node.matches('a, button, input, select, textarea'),
  ) as Node | undefined;
}

/**
 * A browser drops the focus when the focused control is removed or disabled, and a screen reader
 * then starts again from the top. This keeps the focus where that control was, on every screen.
 */
export function keepFocusWithin(root: HTMLElement): void {
  let focused: HTMLElement | undefined;
  /** A control that is disabled while its work runs, and gets the focus back afterwards. */
  let resting: HTMLElement | undefined;
  root.addEventListener('focusin', ({ target }) => {
    focused = target as HTMLElement;
    resting = undefined;
  });
  root.ownerDocument.addEventListener('pointerdown', ({ target }) => {
    if (!focused?.contains(target as Node)) focused = resting = undefined;
  });

  const keep = (changes: readonly MutationRecord[]): void => {
    const last = resting ?? focused;
    const { activeElement, body } = root.ownerDocument;
    if (!last || (activeElement !== body && activeElement !== focused)) return;
    if (!last.isConnected) {
      const removal = changes.findLast(
        ({ target, removedNodes }) =>
          target.isConnected && [...removedNodes].some((node) => node.contains(last)),
      );
      const successor = removal && successorIn(removal);
      if (successor) focusOn(successor as HTMLElement, { preventScroll: true });
    } else if (!last.matches(':disabled')) {
      resting?.focus({ preventScroll: true });
    } else if (!resting) {
      const around = last.parentElement?.closest<HTMLElement>(':not(:disabled, label)');
      if (around) focusOn(around, { preventScroll: true });
      resting = last;
    }
  };
  new MutationObserver(keep).observe(root, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled'],
  });
}
