import { isRefusal } from '../../codec/error.ts';
import type { Work } from '../../tally/work.ts';
import { bundleOf, unpacked } from './bundle.ts';
import type { Inbox } from './inbox.ts';

/**
 * Takes the entries among files that were dropped, loose or zipped. Where they are a copy, its key
 * and secrets are passed over without complaint. Nothing else is ever taken from it, since whatever
 * is dropped as an entry may have come from anyone.
 */
export async function takeDropped(work: Work, inbox: Inbox, files: readonly File[]): Promise<void> {
  const loose = await unpacked(files);
  const bundle = await bundleOf(loose).catch((error) => {
    if (!isRefusal(error)) throw error;
  });
  if (!bundle?.tally || bundle.closed || loose.length === 1) {
    await inbox.takeEntries(work, loose);
    return;
  }
  await inbox.takeNewEntries(work, bundle.entries);
  await inbox.takeEntries(work, [...bundle.answers, ...bundle.strays.map(({ file }) => file)]);
}
