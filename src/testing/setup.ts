import { preventDeadlock } from '../platform/node/deadlock.ts';

// Most tests go through neither the command nor the library, which would do this.
preventDeadlock();
