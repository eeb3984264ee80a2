import type { KeyFacts } from '../../keys/facts.ts';
import { changeBench, type Loaded } from '../bench.ts';

/** Carries the facts of each renewed key to this browser's other tabs. */
const renewals = new BroadcastChannel('keymoot-renewals');
renewals.onmessage = ({ data }: MessageEvent<KeyFacts>) =>
  changeBench(({ share }) => ({ share: unlessOlder(share, data) }));

/** A superseded share is set aside until its holder says to use it. */
export function setShare(loaded: Loaded | undefined): void {
  const isAside = loaded?.facts.superseded !== undefined;
  changeBench(() => ({
    share: isAside ? undefined : loaded,
    superseded: isAside ? loaded : undefined,
  }));
}

/** Unloads what a refresh or a reshare has replaced. */
export function unloadBefore(renewed: KeyFacts): void {
  changeBench(({ share, key }) => ({
    share: unlessOlder(share, renewed),
    key: unlessOlder(key, renewed),
  }));
  renewals.postMessage(renewed);
}

function unlessOlder(loaded: Loaded | undefined, { id, renewed }: KeyFacts): Loaded | undefined {
  const key = loaded?.facts.key;
  const isOlder = key?.id === id && (key.renewed?.epoch ?? 0) < (renewed?.epoch ?? 0);
  return isOlder ? undefined : loaded;
}
