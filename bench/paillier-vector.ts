// Encrypts a vector of the given length, saves it, loads it and decrypts it. It prints the
// processor time, and the memory that the results of all those steps hold.
import { times } from '../src/codec/lists.ts';
import { loadRequest } from '../src/formats/load.ts';
import { requestFile } from '../src/formats/save.ts';
import { createEngine } from '../src/kernel/index.ts';
import { enableRelaxedSimd } from '../src/kernel/node.ts';
import { encrypt } from '../src/paillier/ciphertext.ts';
import { fixedBaseMasks } from '../src/paillier/masks.ts';
import { PrivateKey } from '../src/paillier/private-key.ts';

enableRelaxedSimd();
const engine = await createEngine();
const owner = await PrivateKey.generate(engine);
const masks = fixedBaseMasks(engine, owner.publicKey);

function bytesInUse(): number {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function roundTrip(length: number): Promise<{ seconds: number; megabytes: number }> {
  const before = bytesInUse();
  const start = process.cpuUsage();
  const values = times(length, (i) => `${i}.25`);
  const encrypted = await encrypt(engine, owner.publicKey, values, { masks });
  const file = requestFile(encrypted);
  const loaded = await loadRequest(file, owner.publicKey);
  const reading = await owner.decrypt(engine, loaded);
  const { user, system } = process.cpuUsage(start);
  const used = bytesInUse() - before;
  if (reading.values.join() !== values.join() || encrypted.length !== loaded.length || !file.size) {
    throw new Error('The vector came back changed.');
  }
  return { seconds: (user + system) / 1e6, megabytes: used / 1e6 };
}

await roundTrip(100);
console.log(JSON.stringify(await roundTrip(Number(process.argv[2]))));
