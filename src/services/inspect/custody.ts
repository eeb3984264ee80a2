import { type CheckUp, type CheckUpAnswer, checkAskedOf } from '../../ceremony/custody/check-up.ts';
import { KeymootError } from '../../codec/error.ts';
import { oneTo } from '../../codec/lists.ts';
import { listed } from '../../codec/text.ts';
import type { Roster } from '../../identity/roster.ts';
import { areOfOneLine } from '../../keys/chain.ts';
import { dealersOf, keyAt } from '../../keys/epochs.ts';
import { fingerprint, type GroupKey } from '../../keys/group-key.ts';
import { checkEpoch } from '../../paillier/parts.ts';
import { keyId } from '../../paillier/public-key.ts';
import type { Context, Description } from './inspect.ts';

export const CHECK_UP_DESCRIBERS = {
  'check-up'(checkUp: CheckUp, { key }: Context): Description {
    if (key) checkAskedOf(checkUp, key, 'public key');
    return {
      title: `A check-up of the holders' shares, dated ${checkUp.date}`,
      secrecy: 'It is not secret, and answering it decrypts nothing.',
      use: 'A holder answers it with their share. Whoever asked needs it to check the answers.',
      keyId: checkUp.keyId,
      checked: ['It is well formed.'],
    };
  },
  'check-up-answer'(answer: CheckUpAnswer, { key }: Context): Description {
    if (key && keyId(key) === answer.keyId) checkEpoch(key, answer, 'answer');
    return {
      title: `The answer of holder ${answer.index} to a check-up`,
      secrecy: 'It is not secret: it shows only that its holder had a working share.',
      use: 'Give it to whoever asked for the check-up.',
      keyId: answer.keyId,
      holder: answer.index,
      checked: ['It is well formed.'],
      unchecked: 'Its proof is checked in the report, with the public key and the check-up.',
    };
  },
};

/** A sentence for each link of a checked key's chain, back to the ceremony. */
export function historyOf(key: GroupKey): string[] {
  const names = (roster: Roster): string => listed(roster.map(({ name }) => name));
  const links = oneTo(key.epoch).map((epoch) => {
    const one = keyAt(key, epoch);
    return one.handOver?.kind === 'refresh'
      ? `Epoch ${epoch} is a refresh, which every holder signed.`
      : `Epoch ${epoch} is a reshare: ${names(dealersOf(one))} signed the key over to any ${one.threshold} of ${names(one.roster)}.`;
  });
  const origin = `It goes back to a ceremony whose key had the fingerprint ${fingerprint(keyAt(key, 0))}.`;
  return links.length > 0 ? [origin, ...links] : [];
}

/** Refuses a `thing` of the `given` key unless it is of the same epoch, and says which is stale. */
export function checkNotStale(thing: string, key: GroupKey, given: GroupKey): void {
  if (key.n !== given.n) return;
  if (!areOfOneLine(key, given)) {
    throw new KeymootError(
      `This ${thing} and the given key have the same modulus but different histories, so their shares do not combine.`,
    );
  }
  if (key.epoch === given.epoch) return;
  throw new KeymootError(
    key.epoch < given.epoch
      ? `This ${thing} is stale: it is of epoch ${key.epoch}, and the key is now at epoch ${given.epoch}.`
      : `The given key is stale: it is of epoch ${given.epoch}, and this ${thing} is of epoch ${key.epoch}.`,
  );
}
