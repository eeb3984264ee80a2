import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// Whatever a trial starts or writes ends with it, however it ends.

const START_WITHIN_MS = 60_000;

/** Debian keeps `ip` and `nginx` off an ordinary user's path. */
process.env.PATH += ':/usr/sbin:/sbin';

const running = new Set<ChildProcess>();
const folders: string[] = [];
process.on('exit', () => {
  for (const child of running) child.kill();
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'keymoot-soak-'));
  folders.push(folder);
  return folder;
}

export interface Daemon {
  readonly pid: number;
  /** All that it has printed. */
  output(): string;
  stop(): Promise<void>;
}

/** Starts a program, and waits until it is ready. */
export async function daemon(
  [program = '', ...args]: readonly string[],
  isReady: (output: string) => boolean | Promise<boolean>,
  env: Readonly<Record<string, string>> = {},
): Promise<Daemon> {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  running.add(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output += text;
    });
  }
  await once(child, 'spawn').catch(() => {
    throw new Error(`This trial needs ${program}, which is not installed.`);
  });
  const ended = once(child, 'close').then(() => void running.delete(child));

  const deadline = performance.now() + START_WITHIN_MS;
  while (!(await isReady(output))) {
    if (!running.has(child) || performance.now() > deadline) {
      throw new Error(`${program} did not start:\n${output}`);
    }
    await sleep(50);
  }
  return {
    pid: child.pid as number,
    output: () => output,
    stop() {
      child.kill();
      return ended;
    },
  };
}

export function listensOn(host: string, port: number): () => Promise<boolean> {
  return async () => {
    const socket = connect(port, host);
    const isOpen = await once(socket, 'connect').then(Boolean, () => false);
    socket.destroy();
    return isOpen;
  };
}
