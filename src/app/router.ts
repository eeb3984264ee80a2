import { useEffect, useSyncExternalStore } from 'react';

export interface Route {
  /** The fragment's first part: `room` in `#/room/…`. */
  readonly page: string;
  readonly fragment: string;
  /** Differs for each visit, so that a page opened again starts afresh. */
  readonly visit: number;
}

const listeners = new Set<() => void>();
const leaveQuestions = new Set<string>();

function readRoute(visit: number): Route {
  return { page: location.hash.split('/')[1] ?? '', fragment: location.hash, visit };
}

let route = readRoute(0);

addEventListener('hashchange', ({ oldURL }) => {
  const [question] = leaveQuestions;
  if (question && !confirm(question)) {
    history.pushState(null, '', oldURL);
    return;
  }
  route = readRoute(route.visit + 1);
  for (const listener of listeners) listener();
});

addEventListener('beforeunload', (event) => {
  if (leaveQuestions.size > 0) event.preventDefault();
});

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useRoute(): Route {
  return useSyncExternalStore(subscribe, () => route);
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
