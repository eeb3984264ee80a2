import { expose } from 'comlink';
import { Desk } from '../src/services/app-service.ts';

expose(new Desk());
