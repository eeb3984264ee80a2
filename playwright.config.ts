import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { shellLaunchOptions } from './scripts/browser.ts';
import { builtCli, dist } from './scripts/paths.mjs';

// Not 8080: where there are no namespaces, `npm start` may be running beside the tests.
const PORT = 8417;
const baseURL = `http://127.0.0.1:${PORT}`;

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  outputDir: join(dist, 'test-results'),
  reporter: 'list',
  // A test alone leaves a core idle, except in a ceremony, which fills however many there are.
  workers: 2,
  fullyParallel: true,
  // A ceremony's length is a matter of luck.
  timeout: 10 * 60_000,
  // These cost nothing when all is well, and a busy machine can be ten times slower.
  expect: { timeout: 120_000 },
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  use: {
    baseURL,
    acceptDownloads: true,
    actionTimeout: 120_000,
    screenshot: 'only-on-failure',
    launchOptions: shellLaunchOptions(),
  },
  webServer: {
    command: `node "${builtCli}" serve --host 127.0.0.1 --port ${PORT}`,
    url: `${baseURL}/healthz`,
  },
});
