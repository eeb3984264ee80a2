import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { type AppFile, AppFiles, type Encoding } from './app-files.ts';
import { securityHeaders } from './headers.ts';

/** As much as one TLS record holds. */
const PIECE_BYTES = 16 * 1024;

/** The decoded path of a request, or nothing if it is malformed. */
export function pathOf({ url = '' }: IncomingMessage): string | undefined {
  try {
    return url.startsWith('/') ? decodeURIComponent(url.replace(/\?.*/s, '')) : undefined;
  } catch {
    return undefined;
  }
}

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, {
    'Cache-Control': 'no-store',
    'Content-Type': 'text/plain; charset=utf-8',
  });
  response.end(`${text}\n`);
}

function chooseEncoding(request: IncomingMessage, { bodies }: AppFile): Encoding {
  const accepted = (request.headers['accept-encoding'] ?? '')
    .split(',')
    .filter((entry) => !/;\s*q=0(\.0*)?\s*$/.test(entry))
    .map((entry) => entry.split(';')[0]?.trim());
  const helps = (name: Encoding): boolean =>
    accepted.includes(name) && bodies[name].length < bodies.identity.length;
  return (['br', 'gzip'] as const).find(helps) ?? 'identity';
}

function sendFile(response: ServerResponse, path: string, file: AppFile): void {
  // The build puts a hash of its contents in the name of everything under assets/.
  const cache = path.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache';
  const headers = { 'Cache-Control': cache, ETag: file.etag, Vary: 'Accept-Encoding' };
  if (response.req.headers['if-none-match'] === file.etag) {
    response.writeHead(304, headers).end();
    return;
  }
  const encoding = chooseEncoding(response.req, file);
  const body = file.bodies[encoding];
  response.writeHead(200, {
    ...headers,
    ...(encoding !== 'identity' && { 'Content-Encoding': encoding }),
    'Content-Length': body.length,
    'Content-Type': file.type,
  });
  sendFrom(response, response.req.method === 'HEAD' ? body.subarray(0, 0) : body);
}

/** A piece at a time, since TLS would hold an encrypted copy of it all for each slow reader. */
function sendFrom(response: ServerResponse, rest: Buffer): void {
  if (rest.length <= PIECE_BYTES) {
    response.end(rest);
    return;
  }
  response.write(rest.subarray(0, PIECE_BYTES), (error) => {
    if (!error) sendFrom(response, rest.subarray(PIECE_BYTES));
  });
}

async function route(files: AppFiles, response: ServerResponse): Promise<void> {
  const path = pathOf(response.req);
  if (path === undefined) return sendText(response, 400, 'This address is malformed.');
  if (response.req.method !== 'GET' && response.req.method !== 'HEAD') {
    response.setHeader('Allow', 'GET, HEAD');
    return sendText(response, 405, 'This server stores nothing.');
  }
  if (path === '/healthz') return sendText(response, 200, 'ok');
  if (path === '/signal') return sendText(response, 426, 'This address takes WebSockets only.');

  const file = await files.find(path === '/' ? '/index.html' : path);
  if (file) return sendFile(response, path, file);
  sendText(response, 404, path === '/' ? 'The app is not built: run npm run build.' : 'Not found.');
}

/** Answers everything but WebSockets: the app's files and the health check. */
export function httpHandler(appDir: string, publicUrl: string | undefined): RequestListener {
  const files = new AppFiles(appDir);
  return (request, response) => {
    for (const [name, value] of Object.entries(securityHeaders(request.headers.host, publicUrl))) {
      response.setHeader(name, value);
    }
    route(files, response).catch(() => {
      if (response.headersSent) response.destroy();
      else sendText(response, 500, 'This file could not be read.');
    });
  };
}
