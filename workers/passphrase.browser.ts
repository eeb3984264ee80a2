import { expose } from 'comlink';
import { isLocked, lock, unlock } from '../src/formats/locked.ts';

const passphraseWorker = { isLocked, lock, unlock };

export type PassphraseWorker = typeof passphraseWorker;

expose(passphraseWorker);
