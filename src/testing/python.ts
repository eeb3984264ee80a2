import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../../scripts/paths.mjs';
import { testPython } from '../../scripts/python.ts';

/** Runs Python beside the examples, and gives all that it printed. */
export function python(...args: string[]): Promise<{ code: number | string; output: string }> {
  return new Promise((resolve) => {
    const options = { cwd: join(root, 'examples') };
    execFile(testPython.program('python'), ['-B', ...args], options, (error, output, errors) =>
      resolve({ code: error?.code ?? 0, output: (output + errors).replaceAll('\r\n', '\n') }),
    );
  });
}
