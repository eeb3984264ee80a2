import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { AddressQuota } from './addresses.ts';
import { refuseConnection } from './headers.ts';
import { httpHandler } from './http.ts';
import { checkOptions, ServerError, type ServerOptions } from './settings.ts';
import { createSignalling } from './signalling.ts';

export { ServerError, type ServerOptions };

export interface RunningServer {
  /** Where this computer reaches the server, with no trailing slash. */
  readonly url: string;
  /** Closes every connection and frees the port. Calling it again is harmless. */
  close(): Promise<void>;
}

function whyNotListening({ code }: NodeJS.ErrnoException, { port, host }: ServerOptions): string {
  switch (code) {
    case 'EADDRINUSE':
      return `Port ${port} is already in use: stop what is using it, or choose another with --port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}: choose another with --port.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `${host} is not an address of this computer: choose another with --host.`;
    default:
      return `The server could not listen on ${host}, port ${port} (${code}).`;
  }
}

async function listen(server: Server, options: ServerOptions): Promise<string> {
  try {
    await once(server.listen(options.port, options.host), 'listening');
  } catch (cause) {
    throw new ServerError(whyNotListening(cause as NodeJS.ErrnoException, options), { cause });
  }
  // Browsers treat loopback as secure, but not the address that means "every interface".
  const host = ['0.0.0.0', '::'].includes(options.host) ? '127.0.0.1' : options.host;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

/**
 * Serves the app at `/`, a health check at `/healthz` and signalling at `/signal`. Rejects with a
 * `ServerError` if an option is wrong or the port cannot be had.
 */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const settings = checkOptions(options);
  const { limits } = settings;
  const signalling = createSignalling(settings);
  const quota = new AddressQuota(limits.connectionsPerAddress);
  const respond = httpHandler(options.appDir, settings.publicUrl);

  // Node would answer a missing Host or an odd Expect by itself, without the security headers.
  const server = createServer({ requireHostHeader: false, requestTimeout: limits.httpIdleMs });
  server.on('request', respond).on('checkExpectation', respond);
  server.on('upgrade', signalling.upgrade);
  server.on('clientError', (_error, connection) => refuseConnection(connection, 400));
  server.on('connection', (connection) => {
    if (!quota.admit(connection)) connection.destroy();
  });
  server.maxConnections = limits.connections;
  server.timeout = limits.httpIdleMs;

  const url = await listen(server, options);
  // Running out of file descriptors fails one connection. It must not end the others.
  server.on('error', (error) => console.error(`A connection failed: ${error.message}.`));

  async function close(): Promise<void> {
    const stopped = once(server.close(), 'close');
    server.closeAllConnections();
    await Promise.all([stopped, signalling.close()]);
  }

  let closed: Promise<void> | undefined;
  return { url, close: () => (closed ??= close()) };
}
