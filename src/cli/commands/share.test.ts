import { describe, expect, test } from 'vitest';
import { expectSentence, hasTerminal, Workspace } from '../testing/run.ts';

const cli = new Workspace();
const SHARE = 'share --share share-2.secret.json';

describe.concurrent('share', () => {
  test('shows what is asked, apart from the result', async () => {
    const { status, stdout, stderr } = await cli.run(`${SHARE} --yes ciphertext.json`);
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      format: 'keymoot/decryption-share',
      version: 1,
      index: 2,
      values: [expect.stringMatching(/^\d+$/)],
    });
    for (const fact of [
      '607H-7VY8-2G3J-H744-MGFZ-HGDX-TJWZ-S47F',
      'Holder 2',
      'rehearsal key',
      'APBH-9SW1-58HE-3XNT-VYFD-FAZ9',
      '1 number',
      'Nothing proves that a request is a total',
    ]) {
      expect(stderr).toContain(fact);
    }
  });

  test('with no terminal and no --yes, refuses without waiting for input', async () => {
    expectSentence(await cli.run(`${SHARE} ciphertext.json`), 2, /no terminal .* --yes/);
  });

  test.skipIf(!hasTerminal).each([
    ['y\n', 0, /keymoot\/decryption-share/],
    ['no\n', 1, /did not agree/],
    ['\n', 1, /did not agree/],
    ['\x04', 1, /did not agree/],
    ['\x03', 130, /Interrupted/],
  ])('on a terminal, asks first: %j ends with %i', async (typed, status, shown) => {
    const { child, shows, ended } = cli.startOnTerminal(`${SHARE} list.json`);
    expect(await shows('stdout', /\[y\/N\] $/)).toContain('4 numbers');
    child.stdin.write(typed);
    const outcome = await ended;
    expect(outcome).toMatchObject({ status, stdout: expect.stringMatching(shown) });
    expect(outcome.stdout.includes('"proof"')).toBe(status === 0);
  });
});
