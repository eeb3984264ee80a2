import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SAMPLES } from '../../testing/samples.ts';
import { expectSentence, Workspace } from '../testing/run.ts';

const cli = new Workspace();
cpSync(join(SAMPLES, '../numbers'), cli.folder, { recursive: true });
const KEY = '--key owner-key.json';
const DECRYPT = 'decrypt --private private-key.secret.json';

describe.concurrent("a single owner's key", () => {
  test('decimals add and multiply exactly, and the result can be proved', async () => {
    const { stdout } = await cli.shell(`set -e
      for x in -80.10 30.20 0.00; do keymoot encrypt ${KEY} -- $x > term$x; done
      keymoot add ${KEY} term* > sum; keymoot ${DECRYPT} sum
      keymoot multiply ${KEY} sum -- -0.5 > half; keymoot ${DECRYPT} --json half
      keymoot ${DECRYPT} --prove half | keymoot verify ${KEY} - | tail -2`);
    expect(stdout).toBe('-49.90\n{"values":["24.95"]}\nIt proves:\n24.95\n');
  });

  test('a column saved as UTF-16 is packed, weighted and added', async () => {
    const values = Array.from({ length: 300 }, (_, i) => i - 150);
    writeFileSync(cli.path('column'), `\ufeff${values.join('\r\n')}\r\n\r\n`, 'utf16le');
    const { stdout } = await cli.shell(`set -e
      keymoot encrypt ${KEY} --from column --pack 150 --room 4 --fixed-base > packed
      keymoot multiply ${KEY} --limit 3 packed 2 > twice
      keymoot add ${KEY} packed twice | keymoot ${DECRYPT} -`);
    expect(stdout).toBe(values.map((value) => `${3 * value}\n`).join(''));
  });

  test("another tool's number that is as large as the key is printed only on request", async () => {
    const huge = `${10n ** 610n}`;
    const made = await cli.run(`encrypt ${KEY} --limit ${huge} ${huge}`);
    writeFileSync(cli.path('huge'), JSON.stringify({ v: JSON.parse(made.stdout).v, e: 0 }));
    expectSentence(await cli.run(`${DECRYPT} huge`), 1, /^huge: .* another key/);
    expect((await cli.run(`${DECRYPT} --allow-huge huge`)).stdout).toBe(`${huge}\n`);
  });

  writeFileSync(cli.path('gappy'), '1\n\n3\n');
  test.each([
    [`${DECRYPT} ciphertext.json`, 1, /^ciphertext\.json: .* another key/],
    ['decrypt --private owner-key.json decimal.json', 1, /private key is needed here/],
    ['decrypt --private share-1.secret.json decimal.json', 1, /secret key share/],
    [`multiply ${KEY} decimal.json 1,234`, 1, /comma/],
    [`multiply ${KEY} decimal.json ${'9'.repeat(60)}`, 1, /needs a stated limit/],
    [`encrypt ${KEY} --from gappy`, 1, /^Number 2: That is not a number/],
    [`encrypt ${KEY} --places 1 0.25`, 1, /never rounded/],
    [`encrypt ${KEY} --pack 5 1`, 2, /both --pack and --room/],
    ['keygen --out .', 1, /will not be overwritten/],
    ['keygen --out new --bits 1024', 2, /2048/],
  ])('refusal %#', async (args, status, cause) => {
    expectSentence(await cli.run(args), status, cause);
  });
});
