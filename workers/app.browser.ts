import { expose } from 'comlink';
import { browserDatabases } from '../src/platform/browser/databases.ts';
import { startWorkerEngine } from '../src/platform/browser/engine.ts';
import { AppService } from '../src/services/app-service.ts';

expose(new AppService(browserDatabases, startWorkerEngine));
