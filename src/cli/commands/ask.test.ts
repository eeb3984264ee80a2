import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SAMPLES, sampleText } from '../../testing/samples.ts';
import { expectSentence, Workspace } from '../testing/run.ts';

const cli = new Workspace();
const KEY = '--key public-key.json';
const ROUND = `set -e; round() {
  for j in 1 3; do keymoot share --share share-$j.secret.json --yes $1 > $1-$j; done
  keymoot combine ${KEY} $1 $1-3 $1-1
}`;

describe.concurrent('ask', () => {
  test('two holders multiply 73 by -0.5 in two rounds, and nothing shows until they reveal it', async () => {
    const { stdout, stderr } = await cli.shell(`${ROUND}
      keymoot encrypt ${KEY} -- -0.5 > y
      keymoot ask product ${KEY} --holders 3,1 ciphertext.json y > first
      round first > second; round second > product; round product`);
    expect(stdout).toBe('-36.50\n');
    expect(stderr).toMatch(/round 1 of 2.*Multiplies +1 pair.*round 2 of 2.*Reveals +1 number/s);
  });

  test('recovered randomness proves the number to someone without the key file', async () => {
    const { stdout } = await cli.shell(`${ROUND}
      keymoot ask randomness ${KEY} ciphertext.json > asked
      round asked > proof; keymoot verify proof`);
    expect(stdout).toMatch(/APBH-9SW1-58HE-3XNT-VYFD-FAZ9.*\nIt proves:\n73\n$/s);
  });

  test('holders of a tallies key refuse both, and imported ciphertexts too', async () => {
    cpSync(join(SAMPLES, '../tallies-key'), cli.path('strict'), { recursive: true });
    const { kid } = JSON.parse(readFileSync(cli.path('strict/public-key.json'), 'utf8'));
    const requests = [
      'numbers/product-request',
      'numbers/masked-product',
      'numbers/randomness-request',
      'interop/phe/42',
    ];
    for (const name of requests) {
      const text = sampleText(`../${name}.json`).replace(/"kid": "[^"]+"/g, `"kid": "${kid}"`);
      writeFileSync(cli.path('strict/request'), text);
      const outcome = await cli.run(
        'share --share strict/share-1.secret.json --yes strict/request',
      );
      expectSentence(outcome, 1, /for tallies only/);
    }
  });

  test.each([
    ['--holders 1 ciphertext.json ciphertext.json', 1, /exactly 2 different holders/],
    ['--holders one,two ciphertext.json ciphertext.json', 2, /whole number/],
    ['--holders 1,2 ciphertext.json list.json', 1, /^list\.json: It holds 4 numbers/],
  ])('product %s is refused', async (args, status, cause) => {
    expectSentence(await cli.run(`ask product ${KEY} ${args}`), status, cause);
  });
});
