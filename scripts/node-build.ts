import { chmodSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { EnvironmentOptions, Plugin } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { builtCli, dist, root } from './paths.mjs';

const outDir = join(dist, 'node');

/** The command, the library and each Node worker, by the name of its built file. */
function entries(): Record<string, string> {
  const workers = join(root, 'workers');
  const all = [
    ['keymoot', join(root, 'src/cli/main.ts')] as const,
    ['index', join(root, 'src/index.ts')] as const,
    ...(existsSync(workers) ? readdirSync(workers) : [])
      .filter((file) => file.endsWith('.node.ts'))
      .map((file) => [file.slice(0, -'.ts'.length), join(workers, file)] as const),
  ];
  return Object.fromEntries(all.filter(([, source]) => existsSync(source)));
}

const runnable: Plugin = {
  name: 'keymoot:runnable',
  generateBundle(_options, bundle) {
    const cli = bundle['keymoot.js'];
    if (cli?.type === 'chunk' && !cli.code.startsWith('#!')) {
      cli.code = `#!/usr/bin/env node\n${cli.code}`;
    }
  },
  writeBundle() {
    if (existsSync(builtCli)) chmodSync(builtCli, 0o755);
    // Outside the checkout, Node would find neither the module type nor the dependencies.
    if (!outDir.startsWith(root + sep)) {
      writeFileSync(join(outDir, 'package.json'), '{ "type": "module" }\n');
      symlinkSync(join(root, 'node_modules'), join(outDir, 'node_modules'), 'junction');
    }
  },
};

/** Loading these file by file would take a third of a short command's time. */
const BUNDLED =
  /^(@msgpack|@noble|@scure|age-encryption|comlink|commander|fflate|papaparse|saxes|tweetnacl|unhomoglyph|yaml|zod)(\/|$)/;

export const nodeBuild: EnvironmentOptions = {
  consumer: 'server',
  // Whatever an installed copy would not have beside it is bundled too.
  resolve: {
    external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.test(name)),
    noExternal: true,
  },
  build: {
    outDir,
    emptyOutDir: true,
    copyPublicDir: false,
    target: 'node20',
    minify: false,
    rolldownOptions: {
      input: entries(),
      plugins: [runnable],
      // Flat, so that any chunk finds a worker at `new URL('./name.node.js', import.meta.url)`.
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
};
