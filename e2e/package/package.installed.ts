import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { build, createServer, preview } from 'vite';
import { root } from '../../scripts/paths.mjs';

const folderOf = (from) => join(process.env.KEYMOOT_INSTALLED, from);
const RESULT = {
  values: ['-49.90'],
  kernel: expect.stringMatching(/^(fma|extmul)$/),
  refused: true,
};

function hashesIn(from) {
  const folder = join(folderOf(from), 'node_modules', 'keymoot');
  const files = readdirSync(folder, { recursive: true }).filter((file) =>
    statSync(join(folder, file)).isFile(),
  );
  const hashOf = (file) => createHash('sha256').update(readFileSync(join(folder, file)));
  return Object.fromEntries(files.map((file) => [file, hashOf(file).digest('hex')]));
}

test('two builds, in different folders, are the same byte for byte', () => {
  const packed = hashesIn('pack');
  expect(Object.keys(packed)).toContain(join('dist', 'app', 'keymoot-offline.html'));
  expect(hashesIn('git')).toEqual(packed);
  expect(Object.keys(packed).filter((file) => /secret|\.test\.|fixtures/.test(file))).toEqual([]);
});

for (const from of ['pack', 'git']) {
  test.describe(`installed from ${from}`, () => {
    const place = () => ({ cwd: folderOf(from), encoding: 'utf8', stdio: 'pipe' });
    const keymoot = () => join(folderOf(from), 'node_modules', '.bin', 'keymoot');

    test('keymoot simulate makes a key that verifies', () => {
      const settings = '--parties 3 --threshold 2 --bits 1024 --out key';
      execFileSync(keymoot(), ['simulate', ...settings.split(' ')], place());
      const report = execFileSync(keymoot(), ['verify', 'key/public-key.json'], place());
      expect(report).toContain('All 3 holders signed the key.');
    });

    test('keymoot serve serves the app, with its workers', async ({ page }) => {
      const server = spawn(keymoot(), ['serve', '--port', '0'], place());
      try {
        const [line] = await once(server.stdout, 'data');
        await page.goto(/http:\S+/.exec(line)[0]);
        const sample = join(root, 'fixtures', 'v1', 'public-key.json');
        await page.getByLabel('Not sure what a file is?').setInputFiles(sample);
        await expect(page.getByText('All 3 holders signed the key.')).toBeVisible();
      } finally {
        server.kill();
      }
    });
  });
}

test.describe('the library', () => {
  const cwd = () => folderOf('pack');
  const run = (program, args) => execFileSync(program, args, { cwd: cwd(), encoding: 'utf8' });
  test.beforeAll(() => cpSync(join(import.meta.dirname, 'consumer'), cwd(), { recursive: true }));

  test('compiles strictly, runs in Node, and lets the process end', () => {
    const tsc = join(root, 'node_modules', '.bin', 'tsc');
    run(tsc, '--strict --target es2022 --module nodenext --outDir out sum.ts'.split(' '));
    const script = "console.log(await (await import('./out/sum.js')).sum())";
    const printed = run(process.execPath, ['--input-type=module', '-e', script]);
    expect(JSON.parse(printed)).toMatchObject(RESULT);
  });

  const vite = () => ({ root: cwd(), configFile: false, logLevel: 'error' });
  const address = { host: '127.0.0.1', port: 0 };
  const servers = {
    build: () => build(vite()).then(() => preview({ ...vite(), preview: address })),
    'development server': async () => (await createServer({ ...vite(), server: address })).listen(),
  };
  for (const [name, start] of Object.entries(servers)) {
    test(`runs from a Vite ${name} with no configuration, in workers`, async ({ page }) => {
      const server = await start();
      try {
        await page.goto(server.resolvedUrls.local[0]);
        await expect(page.locator('output')).not.toBeEmpty();
        const result = JSON.parse(await page.locator('output').textContent());
        expect(result).toEqual({ ...RESULT, workers: true });
      } finally {
        await server.close();
      }
    });
  }
});
