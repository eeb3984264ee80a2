import { expect, test } from 'vitest';
import { loadKey, loadOne } from '../formats/load.ts';
import { verifySignature } from '../identity/signing.ts';
import { sharesId } from '../keys/group-key.ts';
import { memoryDatabases } from '../testing/databases.ts';
import { testEngine } from '../testing/parties.ts';
import { sample } from '../testing/samples.ts';
import { AppService } from './app-service.ts';

test('a seat signs with one key across a reload, and not once it is left', async () => {
  const databases = memoryDatabases();
  const { seat, publicKey } = await new AppService(databases, testEngine).takeSeat(true);
  const reloaded = new AppService(databases, testEngine);
  expect((await reloaded.takeSeat(true, seat)).publicKey).toEqual(publicKey);
  const message = Uint8Array.of(1, 2, 3);
  expect(await verifySignature(publicKey, message, await reloaded.sign(seat, message))).toBe(true);
  await reloaded.leaveSeat(seat);
  expect(() => reloaded.sign(seat, message)).toThrow('has been left');
  expect(await databases.names()).toEqual([]);
});

test('a seat that is taken with a share stores nothing of it', async () => {
  const databases = memoryDatabases();
  const file = sample('share-2.secret.json');
  const { publicKey } = await new AppService(databases, testEngine).takeSeat(true, undefined, file);
  expect(publicKey).toEqual((await loadOne(file, 'key-share')).key.roster[1].signingKey);
  expect(await databases.names()).toEqual([]);
});

test("only the holder's own share counts as saved", async () => {
  const app = new AppService(memoryDatabases(), testEngine);
  const expected = { keyId: sharesId(await loadKey(sample('public-key.json'))), index: 1 };
  const check = (name) => app.checkSavedShare(sample(name), expected);
  await expect(check('share-1.secret.json')).resolves.toBeUndefined();
  await expect(check('share-2.secret.json')).rejects.toThrow('not yours');
  await expect(check('../tallies-key/share-1.secret.json')).rejects.toThrow('another key');
});
