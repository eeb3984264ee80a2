import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from './paths.mjs';

const REFUSED = [
  ['src/codec', '../math/x.ts'],
  ['src/math/deep', '../../paillier/x.ts'],
  ['src/mpc', '../paillier/x.ts'],
  ['src/ceremony', 'simple-peer/simplepeer.min.js'],
  ['src/ceremony', '../testing/x.ts'],
  ['src/files', '../index.ts'],
  ['src/room', '../../workers/x.ts'],
  ['src/room', '../../signaling-server/server.ts'],
  ['src/room', 'react'],
  ['workers', '../src/app/x.ts'],
  ['src/app', '../cli/x.ts'],
  ['src/cli', '../app/x.ts'],
  ['signaling-server', '../src/codec/x.ts'],
];
const ALLOWED = [
  ['src/math', '../codec/x.ts'],
  ['src/mpc/deep', '../x.ts'],
  ['src/room', '../../signaling-server/messages.ts'],
  ['src/cli', '../../signaling-server/server.ts'],
  ['src/app', 'react'],
  ['src/testing', '../ceremony/x.ts'],
  ['bench', '../src/testing/x.ts'],
];

const project = mkdtempSync(join(tmpdir(), 'keymoot-lint-'));
const fileFor = (folder, target) => `${folder}/${target.replace(/\W/g, '_')}.ts`;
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
  for (const [folder, target] of [...REFUSED, ...ALLOWED]) {
    write(fileFor(folder, target), `export { x } from '${target}';\n`);
  }
  write('src/codec/up.test.ts', "export { x } from '../testing/x.ts';\n");
  write('src/math/a.ts', "import { b } from './b.ts';\nexport const a = () => b;\n");
  write('src/math/b.ts', "import { a } from './a.ts';\nexport const b = () => a;\n");
  write('src/math/floating.ts', 'async function work() {}\nwork();\n');

  const biome = join(root, 'node_modules/@biomejs/biome/bin/biome');
  const { stdout } = spawnSync(process.execPath, [biome, 'lint', '--reporter=github'], {
    cwd: project,
    encoding: 'utf8',
  });
  findings = stdout
    .replaceAll('\\', '/')
    .split('\n')
    .filter((line) => line.startsWith('::error'));
});

afterAll(() => rmSync(project, { recursive: true }));

test.each(REFUSED)('%s may not import %s', (folder, target) => {
  expect(rulesBrokenBy(fileFor(folder, target))).toEqual(['noRestrictedImports']);
});

test.each(ALLOWED)('%s may import %s', (folder, target) => {
  expect(rulesBrokenBy(fileFor(folder, target))).toEqual([]);
});

test('a test may import any layer', () => {
  expect(rulesBrokenBy('src/codec/up.test.ts')).toEqual([]);
});

test('an import cycle is refused', () => {
  expect(rulesBrokenBy('src/math/a.ts')).toEqual(['noImportCycles']);
});

test('a floating promise is refused', () => {
  expect(rulesBrokenBy('src/math/floating.ts')).toEqual(['noFloatingPromises']);
});
