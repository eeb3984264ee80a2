/** Something with a view that changes. Its two members fit React's `useSyncExternalStore`. */
export class Observable<View> {
  readonly #listeners = new Set<() => void>();
  #view: View;

  constructor(first: View) {
    this.#view = first;
  }

  readonly view = (): View => this.#view;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  protected show(view: View): void {
    this.#view = view;
    for (const listener of [...this.#listeners]) listener();
  }
}

/** One whose view anyone may set. */
export class ObservableValue<View> extends Observable<View> {
  readonly set = (view: View): void => this.show(view);
}
