// The real python-paillier, which `npm test` installs, and the real paillier-bigint.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { PublicKey } from 'paillier-bigint';
import { describe, expect, test } from 'vitest';
import { testPython } from '../../../scripts/python.ts';
import { sampleJson } from '../../testing/samples.ts';
import { Workspace } from '../testing/run.ts';

const cli = new Workspace();
const KEY = '--key public-key.json';

/** Runs a script that stops at its first failure. `reveal FILE` has holders 1 and 3 decrypt it. */
function script(lines) {
  return cli.shell(`set -e
    pheutil() { '${testPython.program('pheutil')}' "$@"; }
    python() { '${testPython.program('python')}' "$@"; }
    reveal() {
      for j in 1 3; do keymoot share --share share-$j.secret.json --yes $1 > $1-$j; done
      keymoot combine ${KEY} $1 $1-1 $1-3
    }
    ${lines}`);
}

describe.concurrent('other tools', () => {
  test('310 from python-paillier and 45 from paillier-bigint add up to 355', async () => {
    const n = BigInt(
      `0x${Buffer.from(sampleJson('public-key.json').n, 'base64url').toString('hex')}`,
    );
    const v = `${new PublicKey(n, n + 1n).encrypt(45n)}`;
    writeFileSync(cli.path('45'), JSON.stringify({ v, e: 0 }));
    const outcome = await script(`pheutil encrypt public-key.json 310 > 310
      keymoot add ${KEY} 310 45 > 355; reveal 355`);
    expect(outcome).toMatchObject({ status: 0, stdout: '355\n' });
    expect(outcome.stderr).toMatch(/no size bound/);
  });

  test("the holders decrypt pheutil's sum of its own float and our ciphertext", async () => {
    const outcome = await script(`pheutil encrypt public-key.json -- -3.14 > float
      pheutil addenc public-key.json float ciphertext.json > mixed; reveal mixed
      keymoot combine ${KEY} --exact --json mixed mixed-1 mixed-3`);
    expect(outcome.stdout).toBe(
      '69.86\n{"values":["69.859999999999999875655021241982467472553253173828125"]}\n',
    );
    expect(outcome.stderr).toMatch(/--exact prints every digit/);
  });

  test("each reads the other's keys, ciphertexts and lists, and pheutil cannot misread a decimal", async () => {
    writeFileSync(
      cli.path('read.py'),
      `import json, phe, phe.util as u
key = json.load(open('ours/private-key.secret.json'))
given = json.load(open('exported'))
public = phe.PaillierPublicKey(given['public_key']['n'])
private = phe.PaillierPrivateKey(public, u.base64_to_int(key['p']), u.base64_to_int(key['q']))
print([private.decrypt(phe.EncryptedNumber(public, int(v), e)) for v, e in given['values']])`,
    );
    const outcome = await script(`keymoot keygen --out ours >&2
      O='--key ours/public-key.json'; SECRET=ours/private-key.secret.json
      keymoot encrypt $O --places 0 -- -45 > a; pheutil decrypt $SECRET a
      keymoot encrypt $O --places 0 -- 1 -2 > b; keymoot export $O b > exported; python read.py
      keymoot encrypt $O 19.99 > c; pheutil decrypt $SECRET c || echo unread
      pheutil genpkey --keysize 1024 theirs; pheutil extract theirs theirs.pub
      pheutil encrypt theirs.pub 2.5 > d; keymoot decrypt --private theirs d
      keymoot multiply --key theirs.pub --places 0 d -3 > e; pheutil decrypt theirs e`);
    expect(outcome).toMatchObject({ status: 0, stdout: '-45\n[1, -2]\nunread\n2.5\n-7.5\n' });
    expect(statSync(cli.path('ours/private-key.secret.json')).mode & 0o777).toBe(0o600);
    expect(JSON.parse(readFileSync(cli.path('c'), 'utf8'))).not.toHaveProperty('v');
  });
});
