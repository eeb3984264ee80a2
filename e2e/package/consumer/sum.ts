import { type Encrypted, generatePrivateKey, KeymootError, startEngine } from 'keymoot';

export async function sum(): Promise<string> {
  const owner = await generatePrivateKey();
  const [a, b]: Encrypted[] = await Promise.all([
    owner.publicKey.encrypt('-80.10'),
    owner.publicKey.encrypt('30.20'),
  ]);
  const saved = await owner.save({ passphrase: 'too short' }).catch((error) => error);
  const { values } = await owner.decrypt(await a.add(b));
  const { kernel, workers } = await startEngine();
  return JSON.stringify({ values, kernel, workers, refused: saved instanceof KeymootError });
}

// @ts-expect-error: the types are real, and not `any`.
export const misuse = (encrypted: Encrypted) => encrypted.add(1);
