import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { defineConfig, type TestProjectConfiguration } from 'vitest/config';
import { browserLibraryBuild, buildTypes } from './scripts/library-build.ts';
import { nodeBuild } from './scripts/node-build.ts';
import { dist } from './scripts/paths.mjs';
import { precompress } from './scripts/precompress.ts';
import { singleFileBuild } from './scripts/single-file.ts';
import { staticHost } from './scripts/static-host.ts';

const MINUTE = 60_000;

/** Tests that run the build, another program or Python, or that replace a module. */
const BUILT_TESTS = [
  'src/cli/commands/*.test.ts',
  'src/cli/{main,passphrase}.test.ts',
  'src/formats/evidence.test.ts',
  'src/kernel/index.test.ts',
  'src/library/file-store.test.ts',
  'src/platform/node/{deadlock,simulate}.test.ts',
  'src/services/signing/openssl.test.ts',
  '{examples,scripts}/*.test.ts',
  'signaling-server/deployment.test.ts',
];

/** Real searches, staged deviations and fuzzing. */
const PROTOCOL_TESTS = [
  'src/ceremony/{blame,custody,protocol-1}/**/*.test.ts',
  'src/ceremony/deviations-*.test.ts',
  'src/ceremony/miller-rabin-variants.test.ts',
  'src/ceremony/{ceremony,certify,coordinated,crowd,dealing,miller-rabin,search}.test.ts',
  'src/cli/seat/evidence.test.ts',
  'src/services/tally/backing.test.ts',
  'src/mpc/{conformance,lattice/lattice,lattice/deviations}.test.ts',
  'src/room/**/*.test.ts',
  'src/services/seat/{results,warm-up}.test.ts',
  '{soak,src/platform}/**/*.test.ts',
];

function tier(name: string, include: string[], exclude: string[] = []): TestProjectConfiguration {
  // The other tiers must pass with no build, so they are shown none.
  const env = name === 'built' ? {} : { KEYMOOT_DIST: 'no-build' };
  return { extends: true, test: { name, include, exclude, env } };
}

export default defineConfig(({ command }) => ({
  // Relative, so that the app can sit under any path of any static host.
  base: './',
  plugins: [react(), staticHost(process.env.KEYMOOT_SERVER)],
  worker: { format: 'es' },
  build: {
    outDir: join(dist, 'app'),
    emptyOutDir: true,
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
  ...(command === 'build' && { environments: { node: nodeBuild } }),
  builder: {
    async buildApp(builder) {
      const { client, node } = builder.environments;
      for (const environment of [client, node]) if (environment) await builder.build(environment);
      const { logLevel } = builder.config;
      for (const config of [singleFileBuild, browserLibraryBuild])
        await build({ ...config, logLevel });
      await Promise.all([precompress(join(dist, 'app')), buildTypes()]);
    },
  },
  test: {
    projects: [
      tier('unit', ['**/*.test.ts'], [...PROTOCOL_TESTS, ...BUILT_TESTS]),
      tier('protocol', PROTOCOL_TESTS, BUILT_TESTS),
      tier('built', BUILT_TESTS),
    ],
    exclude: ['e2e/**', '**/node_modules/**', '**/dist/**'],
    environment: 'node',
    setupFiles: 'src/testing/setup.ts',
    maxWorkers: '100%',
    // Files that share a process load the modules and compile the kernels once.
    isolate: false,
    // Tests run real ceremonies, whose length is a matter of luck.
    testTimeout: 10 * MINUTE,
    hookTimeout: 10 * MINUTE,
  },
}));
