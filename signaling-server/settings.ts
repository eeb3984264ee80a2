import { DEFAULT_LIMITS, type Limits } from './limits.ts';
import type { IceServer } from './messages.ts';

/** The server cannot start. The message is one sentence for the operator. */
export class ServerError extends Error {
  override readonly name = 'ServerError';
}

export interface ServerOptions {
  /** 0 picks a free port. */
  readonly port: number;
  readonly host: string;
  /** The built app. Nothing outside this folder is served. */
  readonly appDir: string;
  /** Where others reach this server, if that is through a proxy. */
  readonly publicUrl?: string;
  /** `stun:` addresses to hand to browsers. With none, holders must share a network. */
  readonly stun?: readonly string[];
  readonly limits?: Partial<Limits>;
}

/** The options that shape each request, checked and with their defaults filled in. */
export interface Settings {
  readonly publicUrl: string | undefined;
  readonly iceServers: IceServer[];
  readonly limits: Limits;
}

// Clients refuse a `joined` message beyond these, so the operator must hear of it first.
const MAX_URL_LENGTH = 2048;
const MAX_STUN_SERVERS = 8;

const STUN_ADDRESS = /^stuns?:([\w.-]{1,253}|\[[\da-f:.]{2,45}\])(:(?<port>[1-9]\d{0,4}))?$/i;

function checkPublicUrl(text: string): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isWebAddress = url && /^https?:\/\//i.test(text) && text.length <= MAX_URL_LENGTH;
  if (!isWebAddress || url.username || url.password || /[?#]/.test(text)) {
    throw new ServerError('The public URL must be a plain address such as https://example.org.');
  }
}

function iceServersFor(stun: readonly string[]): IceServer[] {
  if (stun.length > MAX_STUN_SERVERS) {
    throw new ServerError(`Name at most ${MAX_STUN_SERVERS} STUN servers.`);
  }
  for (const address of stun) {
    const match = STUN_ADDRESS.exec(address);
    if (!match || Number(match.groups?.port) > 65_535) {
      throw new ServerError(`${address} is not a STUN address such as stun:example.org:3478.`);
    }
  }
  return stun.length > 0 ? [{ urls: [...stun] }] : [];
}

export function checkOptions(options: ServerOptions): Settings {
  const { port, host, publicUrl, stun = [], limits } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new ServerError('The port must be a whole number from 0 to 65535.');
  }
  // Node takes an empty host to mean every interface.
  if (host === '') throw new ServerError('The host must be an address such as 127.0.0.1.');
  if (publicUrl !== undefined) checkPublicUrl(publicUrl);
  return { publicUrl, iceServers: iceServersFor(stun), limits: { ...DEFAULT_LIMITS, ...limits } };
}
