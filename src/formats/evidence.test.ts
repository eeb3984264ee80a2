import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { fromBase64url, toBase64url } from '../codec/bytes.ts';
import { Identity } from '../identity/signing.ts';
import { headerHash } from '../keys/group-key.ts';
import { headsOf, readyHash } from '../keys/transcript.ts';
import { transcriptHash } from '../mpc/envelope.ts';
import { inspect } from '../services/inspect/inspect.ts';
import { testEngine } from '../testing/parties.ts';
import { python } from '../testing/python.ts';
import { refusal } from '../testing/samples.ts';
import { transcriptFormat } from './keys.ts';
import { parse } from './load.ts';

const engine = await testEngine();
const folder = mkdtempSync(join(tmpdir(), 'keymoot-transcripts-'));
afterAll(() => rmSync(folder, { recursive: true }));

const pathOf = (name) => join(root, 'fixtures', name);
const read = (name) => JSON.parse(readFileSync(pathOf(name), 'utf8'));
const examine = (json) => inspect(engine, new File([JSON.stringify(json)], 'file.json'));

/** Copies, each with one value changed or gone, or one item or field too many. Lists give their ends. */
function* alterations(value, path = '') {
  if (typeof value === 'boolean') yield [path, !value];
  else if (typeof value === 'number') yield [path, value + 1];
  else if (typeof value === 'string') yield [path, (value[0] === '7' ? '8' : '7') + value.slice(1)];
  else if (Array.isArray(value) && value.length > 0) {
    yield [`${path} shortened`, value.slice(0, -1)];
    yield [`${path} lengthened`, [...value, value[0]]];
    for (const i of new Set([0, value.length - 1])) {
      for (const [where, item] of alterations(value[i], `${path}[${i}]`))
        yield [where, value.with(i, item)];
    }
  } else if (!Array.isArray(value)) {
    yield [`${path} extended`, { ...value, extra: 1 }];
    for (const [name, field] of Object.entries(value)) {
      yield [`${path}.${name} removed`, { ...value, [name]: undefined }];
      for (const [where, item] of alterations(field, `${path}.${name}`))
        yield [where, { ...value, [name]: item }];
    }
  }
}

describe('evidence', () => {
  const evidence = read('cheaters/evidence.json');

  // If one fails, what a party sends has changed: keep the old steps for it, and add a new sample.
  test.each([
    ['cheaters/evidence', 'Cy (holder 3)', '28 ("trial decryption")'],
    ['cheaters/evidence-audited', 'Cy (holder 3)', '68 ("trial decryption")'],
    ['cheaters/evidence-replicated-miller-rabin', 'Cy (holder 3)', '67 ("trial decryption")'],
    ['cheaters/evidence-ot', 'Ben (holder 2)', '34 ("trial decryption")'],
    ['cheaters/evidence-lattice', 'Ben (holder 2)', '29 ("trial decryption")'],
    ['cheaters/evidence-modulus', 'Eli (holder 5)', '34 ("certificate")'],
    ['protocol-2/evidence', 'Cy (holder 3)', '("trial decryption")'],
    ['dropped/evidence', 'Cy (holder 3)', '("bit proof: respond")'],
  ])('in %s replays to the same verdict', async (name, culprit, round) => {
    const { title, checked, secret } = await examine(read(`${name}.json`));
    expect([title, secret]).toEqual([`Evidence against ${culprit}`, false]);
    expect(checked.at(-1)).toContain(round);
  });

  test('is refused if anything that its holders signed is altered', async () => {
    // The offending message stands in the testimonies too, so its own copy can be spared.
    const { messages, ...signed } = evidence;
    for (const [where, altered] of alterations(signed)) {
      await expect(examine({ ...altered, messages }), where).rejects.toMatchObject({
        name: 'KeymootError',
      });
    }
  });

  test('of a later version is not judged, and none is judged by the steps of another', async () => {
    const causeOf = async (json) => (await refusal(examine(json))).message;
    expect(await causeOf({ ...evidence, replay: 3 })).toContain('later version');
    expect(await causeOf({ ...read('protocol-2/evidence.json'), replay: 1 })).toContain(
      'proves nothing',
    );
  });
});

describe('a transcript', () => {
  const audited = read('cheaters/transcript.json');

  const inPython = (paths) => python('verify_transcript.py', ...paths);

  test('gives a checklist, which says what it does not prove', async () => {
    const { checked, unchecked } = await examine(audited);
    expect(checked.join('\n')).toMatch(
      /were Ada, Ben and Cy.*signed the key.*certificate.*commitments.*ran 2 ceremonies.*Restart 1: “Cy.*fair toss/s,
    );
    expect(unchecked).toContain('primes are large or secret');
    const made = await examine(read('protocol-2/transcript.json'));
    expect([made.key.madeOnTrust, made.checked.join()]).toEqual([
      false,
      expect.stringContaining('check for cheating'),
    ]);
    expect((await examine(read('v1/transcript.json'))).unchecked).toContain('There was no audit');
  });

  test.each([
    'v1/transcript.json',
    'cheaters/transcript.json',
    'custody/transcript.json',
    'protocol-2/transcript.json',
    'dropped/transcript.json',
  ])('%s passes the second verifier', async (name) => {
    const { code, output } = await inPython([pathOf(name)]);
    expect([code, output]).toEqual([
      0,
      expect.stringContaining((await examine(read(name))).key.fingerprint),
    ]);
  });

  async function expectRefusedByBoth(files) {
    const paths = [];
    for (const [where, altered] of files) {
      await expect(examine(altered), where).rejects.toMatchObject({ name: 'KeymootError' });
      paths.push(join(folder, `${where}.json`));
      writeFileSync(paths.at(-1), JSON.stringify(altered));
    }
    const { code, output } = await inPython(paths);
    const lines = output.trim().split('\n');
    expect(lines.filter((line) => !line.includes('REFUSED'))).toEqual([]);
    expect([code, lines.length]).toEqual([1, paths.length]);
  }

  test('is refused by both verifiers if any field is altered', () =>
    expectRefusedByBoth(alterations(audited)));

  test('is refused by both if its protocol is added, removed or changed', () => {
    const stating = (name, protocol) => {
      const file = read(`${name}/transcript.json`);
      return [`${name} as ${protocol}`, { ...file, publicKey: { ...file.publicKey, protocol } }];
    };
    return expectRefusedByBoth([
      ...[2, 1, 0].map((protocol) => stating('v1', protocol)),
      stating('custody', 2),
      ...[undefined, 1, 3].map((protocol) => stating('protocol-2', protocol)),
    ]);
  });

  test('lists who was dropped, and is refused by both if the list is altered', async () => {
    const file = read('dropped/transcript.json');
    const { dropped } = file.publicKey;
    expect((await examine(file)).key.dropped).toEqual([
      { name: 'Eve', cause: 'silent' },
      { name: 'Dee', cause: 'cheated' },
    ]);
    const lists = [...alterations(dropped, 'dropped'), ['none', undefined], ['empty', []]];
    await expectRefusedByBoth(
      lists.map(([where, list]) => [
        where,
        { ...file, publicKey: { ...file.publicKey, dropped: list } },
      ]),
    );
  });

  /** The sample of a folder with a change that all its holders have signed. */
  async function signedAgain(name, change) {
    const load = async (file, kind) =>
      (await parse(new File([readFileSync(pathOf(`${name}/${file}.json`))], file), [kind])).value;
    const signers = [];
    for (const j of [1, 2, 3]) {
      signers.push(new Identity((await load(`share-${j}.secret`, 'key-share')).signingSecret));
    }
    const signAll = (message) => Promise.all(signers.map((signer) => signer.sign(message)));
    const changed = change(await load('transcript', 'transcript'));
    const key = { ...changed.key, transcript: transcriptHash(headsOf(changed)) };
    const signed = { ...key, signatures: await signAll(headerHash(key)) };
    return transcriptFormat.write({
      ...changed,
      key: signed,
      ready: await signAll(readyHash(key)),
    });
  }

  test('is refused by both if all holders sign a protocol that it does not bear out', async () => {
    const withKey = (change) => (file) => ({ ...file, key: { ...file.key, ...change(file.key) } });
    const withChain = (change) => (file) => ({
      ...file,
      chains: file.chains.with(2, change(file.chains[2])),
    });
    const without = (tag) => withChain((chain) => chain.filter((entry) => entry.tag !== tag));
    const unchanged = await signedAgain('protocol-2', (same) => same);
    expect((await examine(unchanged)).key.madeOnTrust).toBe(false);
    const changes = [
      ['upgraded', 'v1', withKey(() => ({ protocol: 2 }))],
      ['downgraded', 'protocol-2', withKey(() => ({ protocol: undefined }))],
      ['long F', 'protocol-2', withKey(({ scale, n }) => ({ scale: scale + 6n * n }))],
      [
        'holder dropped',
        'protocol-2',
        withKey(({ roster }) => ({ dropped: [{ ...roster[0], cause: 'silent' }] })),
      ],
      ['no bit proof', 'protocol-2', without('bit proof: respond')],
      ['no seal', 'protocol-2', without('invert: seal')],
      [
        'two leaves',
        'protocol-2',
        withChain((chain) => [...chain, chain.find(({ tag }) => tag === 'leaf')]),
      ],
    ];
    await expectRefusedByBoth(
      await Promise.all(
        changes.map(async ([what, name, change]) => [what, await signedAgain(name, change)]),
      ),
    );
  });

  test('of a modulus alone states its protocol, under the signatures', async () => {
    const made = read('protocol-2/modulus-transcript.json');
    expect((await examine(made)).unchecked).not.toContain('on trust');
    expect((await examine(read('modulus/transcript.json'))).unchecked).toContain('made on trust');
    const removed = { ...made, modulus: { ...made.modulus, protocol: undefined } };
    expect((await refusal(examine(removed))).message).toContain('altered');
  });

  test('of a reshare is refused by both if a link of its chain is altered', () => {
    const reshared = read('custody/transcript.json');
    const { publicKey } = reshared;
    const { history, handOver } = publicKey;
    const links = [
      ...[...alterations(handOver, 'handOver')].map(([where, to]) => [where, { handOver: to }]),
      ...[...alterations(history[1], 'history')].map(([where, to]) => [
        where,
        { history: history.with(1, to) },
      ]),
    ];
    return expectRefusedByBoth(
      links.map(([where, change]) => [
        where,
        { ...reshared, publicKey: { ...publicKey, ...change } },
      ]),
    );
  });

  test('is refused by both if a number is spelt with a leading zero byte', () => {
    const padded = (text) => toBase64url(Uint8Array.of(0, ...fromBase64url(text)));
    const { n, certificate } = audited.publicKey;
    const withKey = (change) => ({ ...audited, publicKey: { ...audited.publicKey, ...change } });
    return expectRefusedByBoth([
      ['n', withKey({ n: padded(n) })],
      ...Object.entries(certificate).map(([name, roots]) => [
        name,
        withKey({ certificate: { ...certificate, [name]: roots.with(0, padded(roots[0])) } }),
      ]),
    ]);
  });

  test('that is abridged passes both, but not if it is altered or was short enough to be whole', async () => {
    const long = read('cheaters/abridged-transcript.json');
    expect((await examine(long)).title).toContain('transcript');
    expect((await inPython([pathOf('cheaters/abridged-transcript.json')])).code).toBe(0);
    const { omitted } = long;
    const { value } = await parse(new File([JSON.stringify(audited)], 'whole'), ['transcript']);
    const rounds = value.chains[0].length - 4;
    const heads = headsOf({
      ...value,
      chains: value.chains.map((chain) => chain.slice(0, rounds)),
    });
    const cut = {
      chains: audited.chains.map((chain) => chain.slice(rounds)),
      omitted: { rounds, heads: heads.map(toBase64url) },
    };
    await expectRefusedByBoth([
      ['cut', { ...audited, ...cut }],
      ...[...alterations({ omitted })].map(([where, change]) => [
        where,
        { ...long, omitted: undefined, ...change },
      ]),
    ]);
  });
});
