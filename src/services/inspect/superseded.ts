import type { Source } from '../../codec/source.ts';
import { loadOne } from '../../formats/load.ts';
import type { Store } from '../../storage/store.ts';
import { OLD_SHARE_ADVICE, whySuperseded } from '../../storage/superseded.ts';
import type { FileFacts } from './inspect.ts';

export interface MarkedFacts extends FileFacts {
  readonly superseded?: string;
}

/** The facts of a checked file, which say so if it is a superseded share. */
export async function withMark(
  records: Store,
  file: Source,
  facts: FileFacts,
): Promise<MarkedFacts> {
  if (facts.kind !== 'key-share') return facts;
  const superseded = await whySuperseded(records, (await loadOne(file, 'key-share')).key);
  if (!superseded) return facts;
  const use = `${superseded} ${OLD_SHARE_ADVICE}`;
  return { ...facts, title: `${facts.title}, superseded`, use, superseded };
}
