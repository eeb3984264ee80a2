import { join } from 'node:path';
import type { Command } from 'commander';
import {
  type RunningServer,
  ServerError,
  type ServerOptions,
  startServer,
} from '../../../signaling-server/server.ts';
import { KeymootError } from '../../codec/error.ts';
import { UsageError, untilStopped } from '../exit.ts';
import { collect, wholeNumber } from '../options.ts';
import { print, say } from '../terminal.ts';

type Options = Omit<ServerOptions, 'appDir'>;

/** The build puts the app beside the folder that this code runs from. */
const APP_DIR = join(import.meta.dirname, '..', 'app');

const WAY_OUT =
  'For an address that others can open, put an https proxy in front and name it with --public-url: see docs/server.md.';

export function serve(command: Command): void {
  command
    .description('serve the app, and introduce holders to each other')
    .option('--port <PORT>', 'the port to listen on; 0 picks a free one', wholeNumber, 8080)
    .option('--host <HOST>', 'the address to listen on', '127.0.0.1')
    .option('--public-url <URL>', 'the https address that others open, through a proxy')
    .option('--stun <ADDRESS>', 'a STUN server, as stun:HOST:PORT; may be repeated', collect)
    .action(async (options: Options) => {
      const stopped = untilStopped();
      const server = await start(options);
      announce(server.url, options.publicUrl);
      await stopped;
      await server.close();
    });
}

async function start(options: Options): Promise<RunningServer> {
  try {
    return await startServer({ ...options, appDir: APP_DIR });
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    // Only a failure to listen has a cause. The rest are wrong options.
    throw error.cause ? new KeymootError(error.message) : new UsageError(error.message);
  }
}

function announce(url: string, publicUrl: string | undefined): void {
  const shared = publicUrl === undefined ? [] : [`Others open ${labelled(publicUrl)}`];
  print([`Keymoot is running at ${labelled(url)}`, ...shared]);
  if (limitOf(publicUrl ?? url)) say(WAY_OUT);
}

function labelled(address: string): string {
  const limit = limitOf(address);
  return limit ? `${address} (${limit})` : address;
}

/** Why others cannot use an address, if they cannot. */
function limitOf(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (/^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? '')) {
    return 'works on this computer only';
  }
  return url?.protocol === 'https:' ? undefined : 'browsers will need https to run the app there';
}
