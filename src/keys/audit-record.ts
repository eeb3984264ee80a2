// What a key of protocol 1 records of audited mode, in which all ceremonies but one were replayed.
import * as z from 'zod/mini';
import { equalBytes } from '../codec/bytes.ts';
import { digest, hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { isPlainText } from '../codec/text.ts';
import { hashBelow } from '../math/hash-to.ts';
import type { ChainEntry } from '../mpc/envelope.ts';

export const MAX_RESTARTS = 32;
const MAX_RUNS = 20;
const MAX_RESTART_LENGTH = 200;

const AUDIT_TAGS = {
  promise: 'audit: promise',
  coin: 'audit: coin',
  seeds: 'audit: seeds',
  restarts: 'audit: restarts',
} as const;

export interface Audit {
  /** J: how many ceremonies were run. All but this key's were opened and replayed. */
  readonly runs: number;
  /** Each holder's part of the toss that chose which to keep. */
  readonly coins: readonly Uint8Array[];
  /** For each holder, why each of their earlier attempts in that room ended, in their own words. */
  readonly restarts: readonly (readonly string[])[];
}

export const restartSchema = z
  .string()
  .check(z.maxLength(MAX_RESTART_LENGTH), z.refine(isPlainText));

/** `last` is the id of the last run, which no coin can have been promised before. */
function coinPromise(last: Uint8Array, holder: number, coin: Uint8Array): Uint8Array {
  return hash('audit promise', last, holder, coin);
}

export function isAuditOf({ runs, coins, restarts }: Audit, parties: number): boolean {
  return runs >= 2 && runs <= MAX_RUNS && coins.length === parties && restarts.length === parties;
}

/** Which run is kept, counted from 0. */
export function keptRun({ runs, coins }: Pick<Audit, 'runs' | 'coins'>): number {
  return Number(hashBelow(BigInt(runs), 'audit toss', coins));
}

export function restartCount({ restarts }: Audit): number {
  return Math.max(...restarts.map(({ length }) => length));
}

/** Whether a holder's messages show J runs, of which the toss fell on `ceremony`. */
export function showsRuns(
  chain: readonly ChainEntry[],
  audit: Audit,
  ceremony: Uint8Array,
): boolean {
  const ids = chain.filter(({ tag }) => tag === 'exchange key').map((entry) => entry.ceremony);
  return (
    ids.length === audit.runs &&
    equalBytes(at(ids, keptRun(audit)), ceremony) &&
    chain.slice(-4).every((entry) => equalBytes(entry.ceremony, at(ids, audit.runs - 1)))
  );
}

/** Whether they end with a fair toss, and then seeds. Those rounds carry the last run's id. */
export async function showsToss(
  chain: readonly ChainEntry[],
  holder: number,
  audit: Audit,
): Promise<boolean> {
  const ending = chain.slice(-4);
  const coin = audit.coins[holder - 1];
  const tags = ending.map(({ tag }) => tag).join();
  if (!coin || tags !== Object.values(AUDIT_TAGS).join()) return false;
  const sent = async (round: number, body: Uint8Array): Promise<boolean> =>
    equalBytes(at(at(ending, round).digests, 0), await digest(body));
  return (await sent(0, coinPromise(at(ending, 0).ceremony, holder, coin))) && sent(1, coin);
}
