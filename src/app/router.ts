import { useEffect, useSyncExternalStore } from 'react';
import { ObservableValue } from '../net/observable.ts';

export interface Route {
  /** The fragment's first part: `room` in `#/room/…`. */
  readonly page: string;
  readonly fragment: string;
  /** Differs for each visit, so that a page opened again starts afresh. */
  readonly visit: number;
}

const leaveQuestions = new Set<string>();

function readRoute(visit: number): Route {
  return { page: location.hash.split('/')[1] ?? '', fragment: location.hash, visit };
}

const route = new ObservableValue(readRoute(0));

addEventListener('hashchange', ({ oldURL }) => {
  const [question] = leaveQuestions;
  if (question && !confirm(question)) {
    history.pushState(null, '', oldURL);
    return;
  }
  route.set(readRoute(route.view().visit + 1));
});

addEventListener('beforeunload', (event) => {
  if (leaveQuestions.size > 0) event.preventDefault();
});

export function useRoute(): Route {
  return useSyncExternalStore(route.subscribe, route.view);
}

export function go(page: string): void {
  location.hash = `#/${page}`;
}

/** While there is a question, it is asked before any way of leaving the page. */
export function useLeaveQuestion(question: string | undefined): void {
  useEffect(() => {
    if (!question) return;
    leaveQuestions.add(question);
    return () => void leaveQuestions.delete(question);
  }, [question]);
}
