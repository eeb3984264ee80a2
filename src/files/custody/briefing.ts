import { placeIn } from '../../ceremony/custody/change.ts';
import { proveShares } from '../../ceremony/custody/credentials.ts';
import { type ChangeTerms, checkAsDescribed } from '../../ceremony/custody/hand-over.ts';
import { type GroupKey, headerHash, type KeyShare } from '../../ceremony/group-key.ts';
import { checkKey, checkKeyProofs } from '../../ceremony/key-checks.ts';
import { equalBytes, unshared } from '../../codec/bytes.ts';
import { isRefusal, KeymootError } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import type { Engine } from '../../math/engine.ts';
import { type Channel, collect, fault } from '../../mpc/channel.ts';
import { keyId } from '../../paillier/public-key.ts';
import { type Kind, parse, type ValueOf } from '../load.ts';
import { publicKeyFile } from '../save.ts';
import type { Store } from '../store.ts';
import { Guard } from '../tally/guard.ts';
import { signedRecordFile, signingKeyOf } from '../tally/holder-record.ts';

/** What a party has beside its place in the room. */
export interface Belongings {
  /** The old share, unless they are new. */
  readonly share: KeyShare | undefined;
  /** Where their record of what was revealed is kept. */
  readonly records: Store;
  /** They know that the share is superseded, and have chosen to use it. */
  readonly allowSuperseded?: boolean;
}

/**
 * Before a reshare, the first dealer passes on the public key. Every dealer then proves their share,
 * and passes on their record of what was revealed, or nothing if their device has none. The records
 * are stored before anyone has a new share to decrypt with.
 */
export async function brief(
  engine: Engine,
  channel: Channel,
  terms: ChangeTerms,
  { share, records }: Belongings,
): Promise<GroupKey> {
  const { change, roster } = terms;
  if (share && change.kind === 'refresh') return share.key;
  const numbers = new Map(
    change.holders.flatMap(({ role, signingKey }, i): [number, number][] =>
      role === 'absent' ? [] : [[placeIn(roster, signingKey), i + 1]],
    ),
  );
  const dealers = [...numbers.keys()];
  const first = at(dealers, 0);

  const keys = await pass(
    channel,
    'old key',
    share && channel.self === first && publicKeyFile(share.key),
  );
  const key =
    share?.key ??
    (await read(channel, first, keys, 'public-key', async (sent) => {
      if (!equalBytes(headerHash(sent), change.from)) throw new KeymootError('It is another key.');
      await checkKey(sent);
      await checkKeyProofs(engine, sent);
    }));

  // An inherited note is kept for ever, so only a true holder may give one.
  checkAsDescribed(terms, key);
  await proveShares(engine, channel, key, numbers, share);

  const guard = new Guard(records, keyId(key));
  const hasRecord = share && (await guard.covers(signingKeyOf(share)));
  const own = hasRecord && numbers.has(channel.self) && (await signedRecordFile(share, guard));
  const sent = await pass(channel, 'old records', own);
  for (const [dealer, index] of numbers) {
    const isEmpty = at(sent, dealer - 1).length === 0;
    const record = isEmpty ? undefined : await read(channel, dealer, sent, 'holder-record');
    const content = record && dealer === channel.self ? { notes: [] } : record;
    await guard.inherit({ epoch: key.epoch, index }, content);
  }
  if (!share) await guard.cover(at(roster, channel.self - 1).signingKey);
  return key;
}

async function pass(channel: Channel, tag: string, file?: File | false): Promise<Uint8Array[]> {
  await channel.broadcast(tag, file ? new Uint8Array(await file.arrayBuffer()) : new Uint8Array());
  return collect(channel, tag, 'broadcast', (body) => body);
}

async function read<K extends Kind>(
  channel: Channel,
  from: number,
  bodies: readonly Uint8Array[],
  kind: K,
  check?: (value: ValueOf<K>) => Promise<void>,
): Promise<ValueOf<K>> {
  try {
    const file = new File([unshared(at(bodies, from - 1))], kind);
    const value = (await parse(file, [kind])).value as ValueOf<K>;
    await check?.(value);
    return value;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    throw fault(channel, from, `passed on a bad file. ${error.message.replace(/\.$/, '')}`);
  }
}
