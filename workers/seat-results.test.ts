import { expect, test } from 'vitest';
import { termsOf } from '../src/ceremony/key-checks.ts';
import { memoryStore } from '../src/files/store.ts';
import { Vault } from '../src/files/vault.ts';
import { Identity } from '../src/identity/signing.ts';
import { makeKey } from '../src/testing/parties.ts';
import { finishStored } from './seat-results.ts';

test('a seat signs only for the holder whose share it has stored', async () => {
  const [ada, ben] = await makeKey();
  const key = { ...ada.share.key, signatures: [] };
  const vault = new Vault(memoryStore());
  await vault.keep({ ...ada.share, key });
  await vault.lastStep.begin(termsOf(key), { ...ada.transcript, key, ready: [] }, {});
  const finishAs = ({ share }) =>
    finishStored(
      vault,
      new Identity(share.signingSecret),
      termsOf(key),
      ada.transcript.attempt,
      [],
    );
  expect(await finishAs(ben)).toBeUndefined();
  expect(await finishAs(ada)).toMatchObject({ endorsements: [{ holder: 1 }] });
});
