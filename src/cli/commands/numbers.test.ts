import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sampleJson } from '../../testing/samples.ts';
import { expectSentence, Workspace } from '../testing/run.ts';

const cli = new Workspace();
const KEY = '--key public-key.json';

const reveal = (name) => `set -e
  for j in 1 2; do keymoot share --share share-$j.secret.json --yes ${name} > ${name}-$j; done
  keymoot combine ${KEY} ${name} ${name}-1 ${name}-2`;

describe.concurrent('encrypt and add', () => {
  test('a list long enough for every core keeps its order', async () => {
    const values = Array.from({ length: 80 }, (_, i) => 7 * i - 100);
    const { stdout } = await cli.shell(`keymoot encrypt ${KEY} -- ${values.join(' ')} > long
      keymoot add ${KEY} --allow-repeats long long > doubled; ${reveal('doubled')}`);
    expect(stdout).toBe(values.map((value) => `${2 * value}\n`).join(''));
  });

  test('files show nothing of how their numbers were written', async () => {
    const shown = async (value) => {
      const { c, ...fields } = JSON.parse((await cli.run(`encrypt ${KEY} ${value}`)).stdout);
      return fields;
    };
    const [whole, ...others] = await Promise.all(['5', '0.5', '12.345'].map(shown));
    expect(others).toEqual([whole, whole]);
  });

  test('a copy of a ciphertext is refused', async () => {
    const outcome = await cli.shell(`cp list.json copy; keymoot add ${KEY} list.json copy`);
    expectSentence(outcome, 1, /^copy: It repeats a ciphertext of list\.json/);
  });

  test.each([
    ['1,234', /comma could mark thousands or decimals/],
    ['1 two', /^Number 2: /],
    ['9'.repeat(700), /too large for this key/],
  ])('bad value %# is refused', async (values, cause) => {
    expectSentence(await cli.run(`encrypt ${KEY} ${values}`), 1, cause);
  });
});

// The arithmetic here follows python-paillier, and uses none of Keymoot's.
describe.concurrent("python-paillier's fields", () => {
  const key = sampleJson('public-key.json');
  const n = BigInt(`0x${Buffer.from(key.n, 'base64url').toString('hex')}`);
  const square = n * n;

  function pow(base, exponent) {
    let result = 1n;
    for (const bit of exponent.toString(2)) {
      result = (result * result * (bit === '1' ? base : 1n)) % square;
    }
    return result;
  }

  test('the public key has them', () => {
    expect(key).toMatchObject({ kty: 'DAJ', alg: 'PAI-GN1', key_ops: ['encrypt'] });
    expect(key).toMatchObject({ kid: expect.any(String), n: expect.stringMatching(/^[\w-]+$/) });
    expect(n.toString(2)).toHaveLength(2048);
  });

  test('a ciphertext can be scaled and added to through `v` and `n` alone', async () => {
    const ours = JSON.parse((await cli.run(`encrypt ${KEY} --places 0 -45`)).stdout);
    expect(ours).toMatchObject({ v: expect.stringMatching(/^\d+$/), e: 0 });
    const theirs = (pow(n + 1n, n - 310n) * pow(987654321n, n)) % square;
    const v = (pow(BigInt(ours.v), 3n) * theirs) % square;
    writeFileSync(cli.path('mixed'), JSON.stringify({ ...ours, v: `${v}` }));
    expect((await cli.shell(reveal('mixed'))).stdout).toBe('-445\n');
  });
});
