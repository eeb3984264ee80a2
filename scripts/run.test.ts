import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const module = JSON.stringify(new URL('./run.mjs', import.meta.url).href);

test("an installer's words stay out of standard output", () => {
  const script = `
    import { run, runInstaller } from ${module};
    await runInstaller([process.execPath, '-p', '1']);
    await run([process.execPath, '-p', '2']);`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  expect(stdout.trim()).toBe('2');
  expect(stderr).toMatch(/^1$/m);
});
