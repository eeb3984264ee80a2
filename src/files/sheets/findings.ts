import { listed } from '../../codec/text.ts';
import type { Answers, CHOICES, Problem, Question } from './table.ts';

type Topic = keyof typeof CHOICES;

interface Wording<T extends Topic> {
  readonly ask: (where: string) => string;
  /** For each answer: its label, and the note that says it was followed. */
  readonly answers: Record<(typeof CHOICES)[T][number], readonly [string, string]>;
}

const MAX_PLACES_NAMED = 5;

const WORDING: { readonly [T in Topic]: Wording<T> } = {
  decimal: {
    ask: (where) => `Which is the decimal mark in ${where}?`,
    answers: {
      point: ['The point: 1,234 is over a thousand', 'Read with a decimal point'],
      comma: ['The comma: 1.234 is over a thousand', 'Read with a decimal comma'],
    },
  },
  blanks: {
    ask: (where) => `What does a blank mean in ${where}?`,
    answers: {
      zero: ['Count a blank as zero', 'Blank, and counted as zero'],
      skip: ['Leave out each row with a blank', 'Blank, so the whole row is left out'],
    },
  },
  totals: {
    ask: (where) => `Is there a total of other rows in ${where}? It would count them twice.`,
    answers: {
      skip: ['Yes, leave it out', "Left out as the sheet's own total"],
      keep: ['No, count it like any row', 'Counted, though it looks like a total'],
    },
  },
  hidden: {
    ask: (where) => `The sheet hides or filters out ${where}. Should hidden rows count?`,
    answers: {
      skip: ['Leave hidden rows out', 'Hidden, and left out'],
      keep: ['Count hidden rows too', 'Hidden, but counted'],
    },
  },
  percent: {
    ask: (where) => `How should the percentage in ${where} be counted?`,
    answers: {
      points: ['25% is 25', 'Read so that 25% is 25'],
      fraction: ['25% is 0.25', 'Read so that 25% is 0.25'],
    },
  },
  precision: {
    ask: (where) => `There are too many decimal places in ${where}. May they be rounded?`,
    answers: { round: ['Round to the nearest, and halves away from zero', 'Rounded'] },
  },
};

export function someOf(places: readonly string[]): string {
  const more = places.length - MAX_PLACES_NAMED;
  if (more <= 1) return listed(places);
  return listed([...places.slice(0, MAX_PLACES_NAMED), `${more.toLocaleString('en')} more`]);
}

function append<K>(lists: Map<K, string[]>, key: K, place: string): void {
  const list = lists.get(key);
  if (list) list.push(place);
  else lists.set(key, [place]);
}

/** Collects what is wrong with a table, what must be asked, and what was done as answered. */
export class Findings {
  readonly answers: Answers;
  readonly problems: Problem[] = [];
  readonly #doubts = new Map<Topic, string[]>();
  readonly #notes = new Map<string, string[]>();

  constructor(answers: Answers) {
    this.answers = answers;
  }

  /** `fault` ends a sentence that starts with the address. */
  problem(address: string, fault: string): undefined {
    this.problems.push({ address, text: `${address} ${fault}.` });
  }

  note(what: string, place: string): void {
    append(this.#notes, what, place);
  }

  /** The answer, which is noted as followed at this place. If there is none, it is asked for. */
  ask<T extends Topic>(topic: T, place: string): (typeof CHOICES)[T][number] | undefined {
    const answer = this.answers[topic] as (typeof CHOICES)[T][number] | undefined;
    if (answer === undefined) append(this.#doubts, topic, place);
    else this.note(WORDING[topic].answers[answer][1], place);
    return answer;
  }

  get questions(): Question[] {
    return [...this.#doubts].map(([topic, places]) => ({
      topic,
      text: WORDING[topic].ask(someOf(places)),
      choices: Object.entries(WORDING[topic].answers).map(([answer, [label]]) => ({
        answer,
        label,
      })),
    }));
  }

  get notes(): string[] {
    return [...this.#notes].map(([what, places]) => `${what}: ${someOf(places)}.`);
  }
}
