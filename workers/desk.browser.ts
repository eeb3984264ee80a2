import { expose } from 'comlink';
import { Desk } from './browser/desk.ts';

expose(new Desk());
