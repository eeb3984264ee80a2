import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as bigint from 'paillier-bigint';
import { root } from '../scripts/paths.mjs';
import { at, times } from '../src/codec/lists.ts';
import { createEngine } from '../src/kernel/index.ts';
import { enableRelaxedSimd } from '../src/kernel/node.ts';
import type { Engine } from '../src/math/engine.ts';
import { invert } from '../src/math/euclid.ts';
import { twoTo } from '../src/math/integers.ts';
import { Rng } from '../src/math/rng.ts';
import { encrypt } from '../src/paillier/ciphertext.ts';
import { fixedBaseMasks, MaskPool } from '../src/paillier/masks.ts';
import { PrivateKey } from '../src/paillier/private-key.ts';
import { decryptShare } from '../src/paillier/reveal.ts';
import { wholeNumbers } from '../src/testing/readings.ts';
import { askPython } from './python.ts';
import { sampleShare } from './share.ts';
import { timed } from './timed.ts';

const BATCH = 100;
/** The three libraries take turns, and each figure is the best of this many. */
const ROUNDS = 3;

type Figures = Record<string, number>;

function randomValues(count: number): bigint[] {
  return new Rng().manyBelow(twoTo(64), count);
}

function expectSame(found: readonly bigint[], values: readonly bigint[]): void {
  if (found.join() !== values.join()) throw new Error('A batch decrypted to other values.');
}

async function timeKeymoot(engine: Engine, owner: PrivateKey, values: bigint[]): Promise<Figures> {
  const key = owner.publicKey;
  const pool = new MaskPool(owner.masks(engine));
  await pool.fill(values.length);
  const supplies = {
    encrypt: undefined,
    encryptFixedBase: fixedBaseMasks(engine, key),
    encryptAsOwner: owner.masks(engine),
    encryptFromPool: pool,
  };
  // The fixed base and its table are made once for a key, and are timed apart.
  const figures: Figures = {
    fixedBaseSetUp: (await timed(() => supplies.encryptFixedBase.take(1)))[1],
  };
  for (const [name, masks] of Object.entries(supplies)) {
    const [ciphertexts, encrypting] = await timed(() => encrypt(engine, key, values, { masks }));
    const [reading, decrypting] = await timed(() => owner.decrypt(engine, ciphertexts));
    expectSame(wholeNumbers(reading), values);
    figures[name] = encrypting;
    if (!masks) figures.decrypt = decrypting;
  }
  return figures;
}

async function timePaillierBigint(owner: PrivateKey, values: bigint[]): Promise<Figures> {
  const [{ n }, { p, q }] = [owner.publicKey, owner.factors()];
  const phi = (p - 1n) * (q - 1n);
  const publicKey = new bigint.PublicKey(n, n + 1n);
  const privateKey = new bigint.PrivateKey(phi, invert(phi, n), publicKey, p, q);
  const [ciphertexts, encrypting] = await timed(() => values.map((m) => publicKey.encrypt(m)));
  const [found, decrypting] = await timed(() => ciphertexts.map((c) => privateKey.decrypt(c)));
  expectSame(found, values);
  return { encrypt: encrypting, decrypt: decrypting };
}

async function compare(engine: Engine, owner: PrivateKey): Promise<object> {
  const ours: Figures[] = [];
  const js: Figures[] = [];
  const py: Figures[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const values = randomValues(BATCH);
    ours.push(await timeKeymoot(engine, owner, values));
    js.push(await timePaillierBigint(owner, values));
    py.push(askPython('phe_speed.py', { ...owner.factors(), values }));
  }
  const best = (rounds: Figures[], name: string): number =>
    Math.min(...rounds.map((figures) => figures[name] ?? Number.NaN)) / BATCH;
  const row = (name: string, theirs: string): Figures => ({
    ms: best(ours, name),
    paillierBigintMs: best(js, theirs),
    pythonPaillierMs: best(py, theirs),
    timesPaillierBigint: best(js, theirs) / best(ours, name),
    timesPythonPaillier: best(py, theirs) / best(ours, name),
  });
  return {
    encrypt: row('encrypt', 'encrypt'),
    encryptFixedBase: {
      ...row('encryptFixedBase', 'encrypt'),
      setUpMs: at(ours, 0).fixedBaseSetUp,
    },
    decrypt: row('decrypt', 'decrypt'),
    encryptAsOwnerMs: best(ours, 'encryptAsOwner'),
    encryptFromPoolMs: best(ours, 'encryptFromPool'),
  };
}

/** Decryption shares a second, proof included, under the sample 2-of-3 key. */
async function shareRates(engine: Engine): Promise<Figures> {
  const share = await sampleShare(engine);
  const masks = fixedBaseMasks(engine, share.key);
  const rate = async (size: number, repeats: number): Promise<number> => {
    const request = await encrypt(engine, share.key, randomValues(size), { masks });
    const [, ms] = await timed(async () => {
      for (const _ of times(repeats, Number)) await decryptShare(engine, share.key, share, request);
    });
    return (1000 * size * repeats) / ms;
  };
  return { batchOf1: await rate(1, 20), batchOf1000: await rate(1000, 1) };
}

/** A vector's whole way, from numbers through its files to numbers, in a process of its own. */
function growth(): object {
  const run = (size: number): Figures => {
    const script = join(root, 'bench', 'paillier-vector.ts');
    const args = [...process.execArgv, '--expose-gc', script, `${size}`];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Figures;
  };
  const [small, large] = [run(1000), run(10_000)];
  const ratio = (name: string): number => (large[name] ?? 0) / (small[name] ?? 0);
  return {
    of1000: small,
    of10000: large,
    timeRatio: ratio('seconds'),
    memoryRatio: ratio('megabytes'),
  };
}

/** 2048 bits on one thread, in milliseconds for each value of a batch. */
export async function benchPaillier(): Promise<object> {
  enableRelaxedSimd();
  const engine = await createEngine();
  const owner = await PrivateKey.generate(engine);
  return {
    kernel: engine.kernel,
    ...(await compare(engine, owner)),
    sharesPerSecond: await shareRates(engine),
    growth: growth(),
  };
}
