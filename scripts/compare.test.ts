import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dist, root } from './paths.mjs';

/** Compares the build with a server that sends it, under a folder, after `change`. */
async function compareWith(change) {
  const server = createServer(({ url }, response) => {
    const file = url.slice('/keys/'.length) || 'index.html';
    response.end(change(file, readFileSync(join(dist, 'app', file), 'utf8')));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const address = `http://127.0.0.1:${server.address().port}/keys`;
  const args = ['--import', 'tsx', 'scripts/compare.ts', address];
  return new Promise((resolve) =>
    execFile(process.execPath, args, { cwd: root }, (error, stdout) =>
      server.close(() => resolve({ status: error?.code ?? 0, stdout })),
    ),
  );
}

test('a server that sends this build passes', async () => {
  const { status, stdout } = await compareWith((_, text) => text);
  expect(stdout).toMatch(/^same +keymoot-offline\.html\nAll \d+ files are the same/m);
  expect(status).toBe(0);
});

test('a file that is changed, longer or shorter is named', async () => {
  const { status, stdout } = await compareWith((file, text) => {
    if (file === 'index.html') return text.replace('Keymoot', 'Keymool');
    if (file === 'icon.svg') return text.slice(0, -1);
    return file === 'keymoot-offline.html' ? `${text} ` : text;
  });
  expect(stdout.match(/(?<=^differs +)\S+/gm)).toEqual([
    'icon.svg',
    'index.html',
    'keymoot-offline.html',
  ]);
  expect(status).toBe(1);
});
