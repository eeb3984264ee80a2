import { describe, expect, test } from 'vitest';
import { hash } from '../codec/hash.ts';
import { Rng } from '../math/rng.ts';
import { combineFiles } from '../services/decrypt/actions.ts';
import { inspect } from '../services/inspect/inspect.ts';
import { testEngine } from '../testing/parties.ts';
import { refusal, sample, sampleJson, sampleText, sampleWith } from '../testing/samples.ts';
import { loadKey, loadOne, loadRequest, loadShare } from './load.ts';

const engine = await testEngine();
const key = sample('public-key.json');

/** Uses a request or a part as it would be used, and throws whatever stands in the way. */
async function combine(request, ...parts) {
  const result = await combineFiles(engine, key, request, parts);
  const bad = result.parts.find(({ status }) => status === 'bad');
  if (bad) throw Object.assign(new Error(bad.message), { name: 'KeymootError' });
}

const USES = {
  'public-key.json': loadKey,
  'share-2.secret.json': (file) => loadShare(engine, file),
  'transcript.json': (file) => inspect(engine, file),
  'ciphertext.json': (file) => combine(file, sample('ciphertext-part-1.json')),
  'list.json': (file) => combine(file, sample('list-part-1.json')),
  'list-part-2.json': (file) => combine(sample('list.json'), file),
};

/** The path of every field. Of each list it takes the first and last items. */
function pathsIn(value, path = []) {
  if (typeof value !== 'object') return [];
  const names = Array.isArray(value) ? new Set([0, value.length - 1]) : Object.keys(value);
  return [...names].flatMap((name) => [[...path, name], ...pathsIn(value[name], [...path, name])]);
}

/** Another value of the same shape, so that more than the schema must catch it. */
function altered(value) {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1;
  if (Array.isArray(value)) return [...value, value[0]];
  if (typeof value === 'object') return { ...value, extra: 1 };
  if (value === 'general') return 'tallies';
  const place = value.length >> 1;
  return value.slice(0, place) + (value[place] === '7' ? '8' : '7') + value.slice(place + 1);
}

const CHANGES = {
  altered: (parent, name) => {
    parent[name] = altered(parent[name]);
  },
  removed: (parent, name) => (Array.isArray(parent) ? parent.splice(name, 1) : delete parent[name]),
  null: (parent, name) => {
    parent[name] = null;
  },
};

const { share, signingSecret } = sampleJson('share-2.secret.json');

/** Whether any eight characters in a row of a secret show in the text. */
function quotesSecret(text) {
  return [...text].some((_, i) => {
    const piece = text.slice(i, i + 8);
    return piece.length === 8 && (share.includes(piece) || signingSecret.includes(piece));
  });
}

describe.each(Object.entries(USES))('%s', (name, use) => {
  test('is accepted as it is', async () => {
    await expect(use(sample(name)).then(() => 'accepted')).resolves.toBe('accepted');
  });

  test.each(Object.entries(CHANGES))('is refused with any one field %s', async (_, change) => {
    const paths = pathsIn(sampleJson(name));
    expect(paths.length).toBeGreaterThan(5);
    for (const path of paths) {
      const json = sampleJson(name);
      change(
        path.slice(0, -1).reduce((parent, step) => parent[step], json),
        path.at(-1),
      );
      const error = await use(new File([JSON.stringify(json)], name)).catch((thrown) => thrown);
      expect(error?.name, path.join('.')).toBe('KeymootError');
      expect(error.message, path.join('.')).toMatch(/^[\w.-]+\.json: .+\.$/);
      expect(quotesSecret(error.message), path.join('.')).toBe(false);
    }
  });

  test('is refused from a newer version, whatever its fields', async () => {
    const { message } = await refusal(use(sampleWith(name, { version: 99, novelty: true })));
    expect(message).toMatch(/newer version of Keymoot/);
  });

  test('is refused with a field that does not belong, or cut short', async () => {
    expect((await refusal(use(sampleWith(name, { extra: 1 })))).message).toMatch(/not belong/);
    const cut = new File([sampleText(name).slice(0, 300)], name);
    expect((await refusal(use(cut))).message).toMatch(/cut short/);
  });
});

test('a key with a signature missing cannot be used, and says whose', async () => {
  const { signatures } = sampleJson('public-key.json');
  const unsigned = sampleWith('public-key.json', { signatures: signatures.slice(0, 2) });
  expect((await refusal(loadKey(unsigned))).message).toMatch(/signature from Holder 3\.$/);
  const bare = sampleWith('public-key.json', { signatures: [] });
  expect((await refusal(loadKey(bare))).message).toMatch(/must not be used/);
});

test('a share with one byte changed is refused, blaming nobody and quoting no secret', async () => {
  const text = sampleText('share-2.secret.json');
  const original = await loadShare(engine, sample('share-2.secret.json'));
  const rng = new Rng(hash('test', 'one byte'));
  const below = (limit) => Number(rng.below(BigInt(limit)));
  // The certificate is most of the file, so the secrets and the signatures get their own draws.
  const regions = [
    [0, text.length],
    [0, text.indexOf('"publicKey"')],
    [text.indexOf('"signatures"'), text.length],
  ];
  for (const [start, end] of regions) {
    for (let i = 0; i < 80; i++) {
      const bytes = Buffer.from(text);
      const place = start + below(end - start);
      // A low bit mostly leaves a digit a digit, which only the arithmetic can catch.
      bytes[place] ^= i % 2 === 0 ? 1 : 1 + below(255);
      const result = await loadShare(engine, new File([bytes], 'share')).catch((error) => error);
      if (result instanceof Error) {
        expect(result).toMatchObject({ name: 'KeymootError', culprit: undefined });
        expect(result.message).not.toMatch(/Holder \d/);
        expect(quotesSecret(result.message)).toBe(false);
      } else {
        // One kind of white space has become another.
        expect(text[place]).toMatch(/\s/);
        expect(result).toEqual(original);
      }
    }
  }
});

test('a share given in place of any other file is called secret, and not quoted', async () => {
  for (const load of [loadKey, loadRequest, (file) => loadOne(file, 'decryption-share')]) {
    const { message } = await refusal(load(sample('share-2.secret.json')));
    expect(message).toMatch(/this is a secret key share/);
    expect(quotesSecret(message)).toBe(false);
  }
});

test.each([{ index: 4 }, { values: ['0'] }])(
  'a part with %j does not fit its key, even without its request',
  async (fields) => {
    const part = sampleWith('ciphertext-part-1.json', fields);
    expect((await refusal(inspect(engine, part, await loadKey(key)))).message).toMatch(/not fit/);
  },
);
