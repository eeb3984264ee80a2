// The inside of a `LinkProcess`.
import { createRequire } from 'node:module';
import { Link, type LinkOptions } from '../src/net/link.ts';
import type { LinkCommand, LinkEvent } from '../src/platform/node/link-process.ts';

/** Time for the peers to hear that their links are closed. */
const PARTING_MS = 200;

const wrtc: LinkOptions['wrtc'] = createRequire(import.meta.url)('@roamhq/wrtc');
const links = new Map<number, Link>();

function tell(news: LinkEvent): void {
  // The callback takes the error if the parent has just gone.
  process.send?.(news, undefined, undefined, () => {});
}

function open(id: number, options: LinkOptions): Link {
  return new Link(
    { ...options, wrtc },
    {
      onSignal: (signal) => tell({ kind: 'signal', id, signal }),
      onOpen: () => tell({ kind: 'open', id }),
      onMessage: (message) => tell({ kind: 'message', id, message }),
      onBroken: () => {
        links.delete(id);
        tell({ kind: 'broken', id });
      },
    },
  );
}

process.on('message', (order: LinkCommand) => {
  const link = links.get(order.id);
  if (order.kind === 'open') links.set(order.id, open(order.id, order.options));
  else if (order.kind === 'signal') link?.signal(order.signal);
  else if (order.kind === 'message') link?.send(order.message);
  else if (links.delete(order.id)) link?.close();
});
// Ctrl-C reaches both processes, and the parent decides what it means.
process.on('SIGINT', () => {});
process.on('disconnect', () => {
  for (const link of links.values()) link.close();
  // An explicit exit skips Node's last clean-up, in which the addon can crash.
  setTimeout(() => process.exit(), PARTING_MS);
});
tell({ kind: 'ready' });
