import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import everyday from '../../playwright.config.ts';
import { dist } from '../../scripts/paths.mjs';

// Run by `npm run test:package`, which installs what these tests use.
export default defineConfig({
  ...everyday,
  testDir: '.',
  testMatch: '*.installed.ts',
  outputDir: join(dist, 'test-results-package'),
  // The tests write to the folders that they share.
  workers: 1,
  webServer: undefined,
});
