import { expose } from 'comlink';
import { isLocked } from '../src/formats/age.ts';
import { lock, unlock } from '../src/formats/locked.ts';
import type { PassphraseWorker } from '../src/platform/browser/page.ts';

expose({ isLocked, lock, unlock } satisfies PassphraseWorker);
