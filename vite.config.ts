import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { defineConfig } from 'vitest/config';
import { browserLibraryBuild, buildTypes } from './scripts/library-build.ts';
import { nodeBuild } from './scripts/node-build.ts';
import { dist } from './scripts/paths.mjs';
import { singleFileBuild } from './scripts/single-file.ts';
import { staticHost } from './scripts/static-host.ts';

const MINUTE = 60_000;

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
      await buildTypes();
    },
  },
  test: {
    include: ['**/*.test.ts'],
    exclude: ['e2e/**', '**/node_modules/**', '**/dist/**'],
    environment: 'node',
    maxWorkers: '100%',
    // Tests run real ceremonies, whose length is a matter of luck.
    testTimeout: 10 * MINUTE,
    hookTimeout: 10 * MINUTE,
  },
}));
