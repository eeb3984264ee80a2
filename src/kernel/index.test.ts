import { execFileSync } from 'node:child_process';
import { afterEach, expect, test, vi } from 'vitest';
import { twoTo } from '../math/integers.ts';
import { createEngine } from './index.ts';
import { enableRelaxedSimd } from './node.ts';

enableRelaxedSimd();

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

const urlOf = (file: string): string => JSON.stringify(new URL(file, import.meta.url).href);

/** Whether a fresh Node with these flags accepts the FMA code, and which kernel it picks. */
function inFreshNode(flags: readonly string[]): unknown {
  const script = `
    import { fma } from ${urlOf('fma.ts')};
    import { generate } from ${urlOf('generate.ts')};
    import { createEngine } from ${urlOf('index.ts')};
    import { enableRelaxedSimd } from ${urlOf('node.ts')};
    import { shapeFor } from ${urlOf('shape.ts')};
    enableRelaxedSimd();
    const validates = WebAssembly.validate(generate(shapeFor(fma, 2048, false)));
    console.log(JSON.stringify({ validates, kernel: (await createEngine()).kernel }));`;
  const args = [...flags, '--import=tsx', '--input-type=module', '--eval', script];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

test('picks FMA by default', () => {
  expect(inFreshNode([])).toEqual({ validates: true, kernel: 'fma' });
});

// Only x86 has processors that do not fuse, and only there can V8 pretend to be on one.
test.runIf(process.arch === 'x64')('refuses FMA that validates but does not fuse', () => {
  expect(inFreshNode(['--no-enable-fma3'])).toEqual({ validates: true, kernel: 'extmul' });
});

test('picks extmul where the FMA kernel does not compile', async () => {
  vi.spyOn(WebAssembly, 'instantiate').mockRejectedValueOnce(new WebAssembly.CompileError());
  expect((await createEngine()).kernel).toBe('extmul');
});

test('picks BigInt where there is no WebAssembly', async () => {
  vi.stubGlobal('WebAssembly', undefined);
  const engine = await createEngine();
  expect(engine.kernel).toBe('bigint');
  expect(await engine.pow([{ base: 2n, exponent: 10n, modulus: 7n, squared: true }])).toEqual([
    44n,
  ]);
});

test.each(['fma', 'extmul', 'bigint'] as const)('goes no higher than %s', async (kernel) => {
  const engine = await createEngine({ kernel });
  expect(engine.kernel).toBe(kernel);
  expect(await engine.trialDivide([twoTo(61) - 1n, twoTo(61) + 1n])).toEqual([true, false]);
});

test.each(['fma', 'extmul'] as const)('%s makes each module once and wipes it', async (kernel) => {
  const engine = await createEngine({ kernel });
  const instantiate = vi.spyOn(WebAssembly, 'instantiate');
  for (const bits of [2047, 2048, 2051]) {
    const power = { base: 3n ** 999n, exponent: 5n ** 99n, modulus: twoTo(bits) - 3n };
    await engine.pow([power, { ...power, squared: true }]);
  }
  expect(instantiate).toHaveBeenCalledTimes(2);
  for (const { value } of instantiate.mock.settledResults) {
    const { instance } = value as WebAssembly.WebAssemblyInstantiatedSource;
    const { buffer } = instance.exports.memory as WebAssembly.Memory;
    expect(new Uint8Array(buffer).every((byte) => byte === 0)).toBe(true);
  }
});
