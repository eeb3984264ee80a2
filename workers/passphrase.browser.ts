import { expose } from 'comlink';
import { isLocked, lock, unlock } from '../src/formats/locked.ts';

const locksmith = { isLocked, lock, unlock };

export type Locksmith = typeof locksmith;

expose(locksmith);
