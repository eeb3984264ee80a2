import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from './paths.mjs';

const from = (target) => `import { x } from '${target}';`;
const url = (target) => `new URL('${target}', import.meta.url);`;

const REFUSED = [
  ['src/codec', from('../math/x.ts')],
  ['src/math/deep', from('../../paillier/x.ts')],
  ['src/math', "import type { X } from '../keys/x.ts';"],
  ['src/math', "type X = import('../keys/x.ts').X;"],
  ['src/math', "export { x } from '../keys/x.ts';"],
  ['src/math', "export * from '../keys/x.ts';"],
  ['src/math', "await import('../keys/x.ts');"],
  ['src/math', 'await import(`../keys/x.ts`);'],
  ['src/math', url('../keys/x.ts')],
  ['src/mpc', from('../paillier/x.ts')],
  ['src/tally', from('../ceremony/x.ts')],
  ['src/formats', from('../index.ts')],
  ['src/app', from('../cli/x.ts')],
  ['src/app', from('../index.ts')],
  ['src/cli', from('../library/x.ts')],
  ['src/library', from('../app/x.ts')],
  ['src/app', from('../unlisted/x.ts')],
  ['src/app', from('../../scripts/x.ts')],
  ['src/unlisted', ''],
  ['workers', from('../src/app/x.ts')],
  ['src/room', from('../wording/x.ts')],
  ['src/platform', from('../../workers/x.ts')],
  ['src/app', url('../../workers/x.ts')],
  ['src/ceremony', from('../testing/x.ts')],
  ['src/cli', from('./testing/x.ts')],
  ['scripts', from('../src/testing/x.ts')],
  ['signaling-server', from('../src/codec/x.ts')],
  ['src/net', from('../../signaling-server/server.ts')],
  ['src/room', from('../../signaling-server/messages.ts')],
  ['src/room', from('react')],
  ['src/ceremony', from('simple-peer/simplepeer.min.js')],
  ['src/services', from('node:http')],
  ['src/tally', from('node:fs/promises')],
  ['src/math', from('@noble/curves/ed25519.js')],
  ['src/codec', from('@noble/ciphers/aes.js')],
];
const ALLOWED = [
  ['src/math', from('../codec/x.ts')],
  ['src/mpc/deep', from('../x.ts')],
  ['src/library', from('../index.ts')],
  ['src/app', from('../wording/x.ts')],
  ['workers', from('../src/platform/x.ts')],
  ['src/platform', url('../../workers/x.ts')],
  ['src/net', from('../../signaling-server/messages.ts')],
  ['src/cli', from('../../signaling-server/server.ts')],
  ['src/cli', from('../../package.json')],
  ['src/app', from('react')],
  ['src/net', from('simple-peer')],
  ['src/testing', from('../ceremony/x.ts')],
  ['src/cli/testing', from('../../testing/x.ts')],
  ['bench', from('../src/testing/x.ts')],
  ['scripts', from('../src/formats/x.ts')],
];

const project = mkdtempSync(join(tmpdir(), 'keymoot-lint-'));
const fileFor = (folder, code) => `${folder}/_${code.replace(/\W/g, '_')}.ts`;
let layers: SpawnSyncReturns<string>;
let findings: string[];

function write(file, text) {
  mkdirSync(dirname(join(project, file)), { recursive: true });
  writeFileSync(join(project, file), text);
}

const rulesBrokenBy = (file) =>
  findings.filter((line) => line.includes(`${file},`)).map((line) => line.match(/\/(\w+),/)?.[1]);

beforeAll(() => {
  for (const file of ['biome.json', '.gitignore']) {
    copyFileSync(join(root, file), join(project, file));
  }
  for (const [folder, code] of [...REFUSED, ...ALLOWED]) write(fileFor(folder, code), code);
  write('src/codec/up.test.ts', "export { x } from '../testing/x.ts';\n");
  write('src/math/a.ts', "import { b } from './b.ts';\nexport const a = () => b;\n");
  write('src/math/b.ts', "import { a } from './a.ts';\nexport const b = () => a;\n");
  write('src/math/floating.ts', 'async function work() {}\nwork();\n');
  write('src/math/page.ts', 'export const page = document;\n');

  const tsx = join(root, 'node_modules/tsx/dist/cli.mjs');
  layers = spawnSync(process.execPath, [tsx, join(root, 'scripts/layers.ts')], {
    cwd: project,
    encoding: 'utf8',
  });

  const biome = join(root, 'node_modules/@biomejs/biome/bin/biome');
  const { stdout } = spawnSync(
    process.execPath,
    [biome, 'lint', '--reporter=github', '--max-diagnostics=none'],
    {
      cwd: project,
      encoding: 'utf8',
    },
  );
  findings = stdout
    .replaceAll('\\', '/')
    .split('\n')
    .filter((line) => line.startsWith('::error'));
});

afterAll(() => rmSync(project, { recursive: true }));

const violationsIn = (file) =>
  layers.stdout.split('\n').filter((line) => line.startsWith(`${file}:`));

test.each(REFUSED)('%s may not hold: %s', (folder, code) => {
  expect(violationsIn(fileFor(folder, code))).toHaveLength(1);
});

test.each(ALLOWED)('%s may hold: %s', (folder, code) => {
  expect(violationsIn(fileFor(folder, code))).toEqual([]);
});

test('a violation fails the check', () => {
  expect([layers.status, layers.stderr]).toEqual([1, '']);
});

test('a test may import any layer', () => {
  expect(violationsIn('src/codec/up.test.ts')).toEqual([]);
});

test('a lower layer may not use the page', () => {
  expect(rulesBrokenBy('src/math/page.ts')).toEqual(['noRestrictedGlobals']);
});

test('an import cycle is refused', () => {
  expect(rulesBrokenBy('src/math/a.ts')).toEqual(['noImportCycles']);
});

test('a floating promise is refused', () => {
  expect(rulesBrokenBy('src/math/floating.ts')).toEqual(['noFloatingPromises']);
});
