import { expose } from 'comlink';
import { AppService } from '../src/services/app-service.ts';

expose(new AppService());
