import type { Remote } from 'comlink';
import type { OrganiserService } from '../../services/tally/organiser-service.ts';
import type { TallyService } from '../../services/tally/tally-service.ts';
import { inAppWorker } from './page.ts';

export function inTallyService<T>(ask: (tallies: Remote<TallyService>) => Promise<T>): Promise<T> {
  return inAppWorker((app) => ask(app.tallies));
}

export function inOrganiserService<T>(
  ask: (organiser: Remote<OrganiserService>) => Promise<T>,
): Promise<T> {
  return inTallyService((tallies) => ask(tallies.organiser));
}
