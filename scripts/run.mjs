import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import { root } from './paths.mjs';

const STOP_SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM']);

/**
 * Runs a command on this terminal, with the project's tools on the path. If this process is told to
 * stop, it stops the command and then exits, so that no later step starts.
 *
 * @param {readonly string[]} command
 * @param {Record<string, string>} [env] Added to this process's environment.
 * @param {1 | 2} [output] The descriptor that its standard output goes to.
 * @returns {Promise<number>} The exit status, as a shell would give it.
 */
export function run([program = '', ...args], env = {}, output = 1) {
  const PATH = [join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
  // On Windows npm and the tools it installs are batch files, which only a shell can start.
  const shell = process.platform === 'win32';
  const child = spawn(program, shell ? args.map((arg) => `"${arg}"`) : args, {
    env: { ...process.env, PATH, ...env },
    stdio: ['inherit', output, 'inherit'],
    shell,
  });

  /** @type {NodeJS.Signals | undefined} */
  let stoppedBy;
  /** @param {NodeJS.Signals} signal */
  const stop = (signal) => {
    stoppedBy = signal;
    child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);

  return new Promise((resolve) => {
    child.on('error', () => console.error(`Could not start ${program}. Is it installed?`));
    child.on('close', (status, signal) => {
      for (const each of STOP_SIGNALS) process.off(each, stop);
      if (stoppedBy) process.exit(128 + constants.signals[stoppedBy]);
      if (signal) resolve(128 + constants.signals[signal]);
      else resolve(status === null || status < 0 ? 127 : status);
    });
  });
}

/**
 * Runs an installer. What it prints goes to standard error, so that a report on standard output can
 * still be piped.
 *
 * @param {readonly string[]} command
 * @param {Record<string, string>} [env]
 */
export const runInstaller = (command, env) => run(command, env, 2);
