import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, normalize } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from './paths.mjs';

const FOLDERS =
  'bench deploy docs e2e examples fixtures scripts signaling-server soak src workers'.split(' ');
const files = [
  ...readdirSync(root),
  ...FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  ),
];
const pages = files.filter((file) => file.endsWith('.md'));

const read = (file) => readFileSync(join(root, file), 'utf8');
const exists = (file) => existsSync(join(root, file));
const prose = (text) => text.replace(/^```.*?^```/gms, '');

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  return [...prose(read(page)).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksIn(page, text) {
  return [...prose(text).matchAll(/\[([^[\]]*)\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(
    ([whole, label, path, anchor]) => {
      return { whole, label, anchor, target: path ? normalize(join(dirname(page), path)) : page };
    },
  );
}

/** A label in code type must be the file's own name, or a word in that file. */
function leadsSomewhere({ label, target, anchor }) {
  if (!exists(target)) return false;
  if (anchor) return anchorsOf(target).includes(anchor);
  if (!target.endsWith('.ts') || !statSync(join(root, target)).isFile()) return true;
  const words = read(target).split(/\W+/);
  return [...label.matchAll(/`(\w+)`/g)].every(([, name]) => words.includes(name));
}

function flawsIn(page, text) {
  const paths = text.match(new RegExp(`(?<![\\w./-])(${FOLDERS.join('|')})/[\\w./-]*`, 'g')) ?? [];
  const names = [...text.matchAll(/`([\w./-]+\.tsx?)`/g)].map(([, name]) => name);
  return [
    ...linksIn(page, text).flatMap((link) => (leadsSomewhere(link) ? [] : link.whole)),
    ...paths.filter((path) => !exists(path.replace(/\.$/, ''))),
    ...names.filter((name) => !files.some((file) => `/${file}`.endsWith(normalize(`/${name}`)))),
  ];
}

test.each(pages)('every link and path in %s leads somewhere', (page) => {
  expect(flawsIn(page, read(page))).toEqual([]);
});

test.each([
  '[a page](gone.md)',
  '[a heading](../README.md#gone)',
  '[`gone`](../src/index.ts)',
  'see src/gone/ for it',
  '`gone.ts`',
])('%s would be noticed', (text) => {
  expect(flawsIn('docs/reference/cli.md', text)).toHaveLength(1);
});

test('the README leads to every page of the docs', () => {
  const linked = linksIn('README.md', read('README.md')).map(({ target }) => target);
  expect(pages.filter((page) => page.startsWith('docs') && !linked.includes(page))).toEqual([]);
});

test('every page that the code names exists', () => {
  const code = files.filter((file) => /\.(tsx?|py|conf|env|service)$/.test(file));
  const named = code.flatMap((file) => read(file).match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named.filter((page) => !exists(page))).toEqual([]);
});

test("the files that the README's commands leave in a clone do not fail the linter", () => {
  const clone = mkdtempSync(join(tmpdir(), 'keymoot-clone-'));
  onTestFinished(() => rmSync(clone, { recursive: true }));
  for (const file of ['biome.json', '.gitignore']) cpSync(join(root, file), join(clone, file));
  cpSync(join(root, 'fixtures/v1'), join(clone, 'demo'), { recursive: true });
  // A holder in a terminal saves this too.
  writeFileSync(join(clone, 'demo/keymoot-offline.html'), ' '.repeat(2 ** 21));
  const biome = join(root, 'node_modules/@biomejs/biome/bin/biome');
  expect(
    spawnSync(process.execPath, [biome, 'check', '--error-on-warnings'], { cwd: clone }).status,
  ).toBe(0);
});
