import { createHash } from 'node:crypto';
import { readFile, realpath, stat } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';

export type Encoding = 'br' | 'gzip' | 'identity';

export interface AppFile {
  readonly type: string;
  readonly etag: string;
  readonly bodies: Readonly<Record<Encoding, Buffer>>;
}

const TYPES: Readonly<Record<string, string>> = {
  '.css': 'text/css; charset=utf-8',
  '.csv': 'text/csv; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.ico': 'image/x-icon',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.map': 'application/json',
  '.mjs': 'text/javascript; charset=utf-8',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
  '.webmanifest': 'application/manifest+json',
  '.webp': 'image/webp',
  '.woff': 'font/woff',
  '.woff2': 'font/woff2',
};

/** The best quality would keep the first visitor waiting for seconds. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

async function load(file: string): Promise<AppFile> {
  const identity = await readFile(file);
  const [br, gzipped] = await Promise.all([
    promisify(brotliCompress)(identity, BROTLI),
    promisify(gzip)(identity),
  ]);
  return {
    type: TYPES[extname(file)] ?? 'application/octet-stream',
    etag: `W/"${createHash('sha256').update(identity).digest('base64url')}"`,
    bodies: { br, gzip: gzipped, identity },
  };
}

/** The files of the built app. Each is read and compressed once, and again if it is rebuilt. */
export class AppFiles {
  readonly #folder: string;
  readonly #loaded = new Map<string, { version: string; contents: Promise<AppFile> }>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The file at a decoded URL path, unless it is absent, hidden or outside the folder. */
  async find(path: string): Promise<AppFile | undefined> {
    if (/\/\.|[\\:\0]/.test(path)) return undefined;
    const found = await this.#locate(path).catch(() => undefined);
    if (!found) return undefined;

    const { file, version } = found;
    const known = this.#loaded.get(file);
    if (known?.version === version) return known.contents;
    const contents = load(file);
    this.#loaded.set(file, { version, contents });
    contents.catch(() => this.#loaded.delete(file));
    return contents;
  }

  async #locate(path: string): Promise<{ file: string; version: string } | undefined> {
    // Real paths, so that a symbolic link cannot lead out either.
    const folder = await realpath(this.#folder);
    const file = await realpath(join(folder, path));
    if (!file.startsWith(folder + sep)) return undefined;
    const stats = await stat(file);
    return stats.isFile() ? { file, version: `${stats.mtimeMs} ${stats.size}` } : undefined;
  }
}
