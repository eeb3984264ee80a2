import type { Progress } from '../src/ceremony/progress.ts';
import type { Letter } from '../src/services/seat/crowd.ts';

const NEWS_SECONDS = 15;

/** Where a search stands when a batch has been tested. */
export interface Mark {
  readonly candidates: number;
  readonly seconds: number;
  /** What one holder has sent so far, to holders on other threads. */
  readonly bytes: number;
}

/** A call from a seat's thread to its `SeatListener`, as Comlink sends it. */
interface Call {
  readonly path?: readonly string[];
  readonly argumentList: readonly { readonly value: unknown }[];
}

/**
 * Runs inside a page or the built command, before anything else, and logs a line for each batch.
 * So the product is measured as it ships, by the clock of the thread that searches.
 */
export function overhear(): void {
  const listen = MessagePort.prototype.addEventListener as EventTarget['addEventListener'];
  const senders = new Set<unknown>();
  let reporter: MessagePort | undefined;
  let [sent, tried] = [0, 0];
  MessagePort.prototype.addEventListener = function (
    this: MessagePort,
    ...given: Parameters<typeof listen>
  ) {
    listen.apply(this, given);
    if (given[0] !== 'message') return;
    listen.call(this, 'message', (event) => {
      const call = (event as MessageEvent<Call | undefined>).data;
      if (call?.path?.[0] === 'transmit') {
        // A seat passes on one frame. A thread of `simulate` passes on letters, for all its holders.
        const [first, frame] = call.argumentList.map(({ value }) => value);
        for (const letter of (frame ? [{ from: this, frame }] : first) as readonly Letter[]) {
          senders.add(letter.from);
          sent += letter.frame.length;
        }
      }
      if (call?.path?.[0] !== 'onProgress') return;
      reporter ??= this;
      const { funnel, searchSeconds } = (call.argumentList[0] as { value: Progress }).value;
      if (this !== reporter || funnel.opened === tried) return;
      tried = funnel.opened;
      const mark: Mark = { candidates: tried, seconds: searchSeconds, bytes: sent / senders.size };
      console.error(`mark ${JSON.stringify(mark)}`);
    });
  };
}

/** Adds the line's mark, if it has one, and says now and then how a long search is going. */
export function takeMark(marks: Mark[], line: string): Mark | undefined {
  if (!line.startsWith('mark ')) return undefined;
  const mark: Mark = JSON.parse(line.slice('mark '.length));
  const period = ({ seconds } = { seconds: 0 }): number => Math.floor(seconds / NEWS_SECONDS);
  if (period(mark) > period(marks.at(-1))) {
    console.error(`  ${mark.candidates} candidates in ${mark.seconds.toFixed(1)} s so far`);
  }
  marks.push(mark);
  return mark;
}
