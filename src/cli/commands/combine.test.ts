import { writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { LIST_VALUES, sampleJson, sampleText } from '../../testing/samples.ts';
import { expectSentence, Workspace, withoutProgress } from '../testing/run.ts';

const cli = new Workspace();
const COMBINE = 'combine --key public-key.json';

describe.concurrent('with a 2-of-3 key', () => {
  test('prints each value on its own line, or as JSON', async () => {
    const args = `${COMBINE} list.json list-part-3.json list-part-1.json`;
    expect(await cli.run(args)).toMatchObject({ status: 0, stdout: `${LIST_VALUES.join('\n')}\n` });
    expect(JSON.parse((await cli.run(`${args} --json`)).stdout)).toEqual({ values: LIST_VALUES });
  });

  test('a repeat counts once, a part for another request is named, and no number shows early', async () => {
    const args = `${COMBINE} ciphertext.json ciphertext-part-1.json ciphertext-part-1.json list-part-2.json`;
    const named =
      'Holder 1 has already been counted.\nlist-part-2.json: The part from Holder 2 answers another request.\n';
    const early = await cli.run(`${args} --json`);
    expect(early).toMatchObject({ status: 1, stdout: '' });
    expect(withoutProgress(early.stderr).replace(named, '')).toMatch(
      /^Good .* one more needed\.\n$/,
    );

    const late = await cli.run(`${args} ciphertext-part-3.json`);
    expect(late).toMatchObject({ status: 0, stdout: '73\n' });
    expect(withoutProgress(late.stderr)).toBe(named);
  });

  test('altered and unreadable parts are named, and do not stop the good ones', async () => {
    const { values } = sampleJson('ciphertext-part-1.json');
    const altered = { ...sampleJson('ciphertext-part-2.json'), values };
    writeFileSync(cli.path('altered'), JSON.stringify(altered));
    const parts = 'altered lost ciphertext-part-2.json ciphertext-part-3.json';
    expect(await cli.run(`${COMBINE} ciphertext.json ${parts}`)).toEqual({
      status: 0,
      stdout: '73\n',
      stderr: expect.stringMatching(/altered: .*Holder 2 fails its proof.*\nlost: .*not exist/),
    });
  });
});

describe.concurrent('with a 3-of-5 key and inputs 14, 0 and 27', () => {
  beforeAll(async () => {
    const made = await cli.shell(`set -e
      keymoot simulate --parties 5 --threshold 3 --bits 1024 --out five; cd five
      for v in 14 0 27; do keymoot encrypt --key public-key.json $v > c$v; done
      keymoot add --key public-key.json c14 c0 c27 > sum
      for j in 1 2 3 4 5; do keymoot share --share share-$j.secret.json --yes sum > $j; done`);
    expect(made.status, made.stderr).toBe(0);
  });

  const combine = (holders) =>
    cli.run(`combine --key five/public-key.json five/sum${holders.replace(/./g, ' five/$&')}`);

  test.each(['123', '421', '512', '143', '351', '541', '234', '532', '425', '543'])(
    'holders %s reveal 41',
    async (holders) => expect(await combine(holders)).toMatchObject({ status: 0, stdout: '41\n' }),
  );

  test('a pair sees that one more is needed', async () => {
    expectSentence(await combine('52'), 1, /one more needed/);
  });

  test('a share of another key, a damaged share and a public key each get their own message', async () => {
    const { share } = sampleJson('share-1.secret.json');
    const changed = share.slice(0, -1) + (Number(share.at(-1)) ^ 1);
    writeFileSync(cli.path('changed'), sampleText('share-1.secret.json').replace(share, changed));
    for (const [name, cause] of [
      [
        'five/share-1.secret.json',
        /^five\/share-1\.secret\.json: This share belongs to another key/,
      ],
      ['changed', /^changed: The share is damaged/],
      [
        'public-key.json',
        /^public-key\.json: A key share is needed here, but this is a public key/,
      ],
    ]) {
      const outcome = await cli.run(`share --share ${name} --yes ciphertext.json`);
      expectSentence(outcome, 1, cause);
      expect(outcome.stderr).not.toMatch(/Holder \d|\d{8}/);
    }
  });

  test.each(['sum', '1', 'share-2.secret.json'])('%s fails against another key', async (name) => {
    expectSentence(await cli.run(`verify --key public-key.json five/${name}`), 1, /another key/);
  });
});
