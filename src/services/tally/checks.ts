import { KeymootError } from '../../codec/error.ts';
import { resultField } from '../../formats/tally/fields.ts';
import type { TallyRecord } from '../../formats/tally/formats.ts';
import type { GroupKey } from '../../keys/group-key.ts';
import { checkKey, checkKeyProofs } from '../../keys/key-checks.ts';
import { checkEndorsement } from '../../tally/endorsement.ts';
import { type CheckedList, checkList } from '../../tally/list.ts';
import type { Result } from '../../tally/result.ts';
import { type ClosedTally, checkKeyOf, openBatch, resultOf, stageOf } from '../../tally/stages.ts';
import { checkTally } from '../../tally/tally.ts';
import type { Work } from '../../tally/work.ts';

/** Checks the tally, every entry and every endorsement. */
export async function checkClosed(
  work: Work,
  { tally, entries, endorsements }: ClosedTally,
  key?: GroupKey,
): Promise<CheckedList> {
  await checkTally(tally);
  if (key) checkKeyOf(tally, key);
  const list = await checkList(work, tally, entries);
  for (const endorsement of endorsements)
    await checkEndorsement(key ?? tally.key, list.hash, endorsement);
  return list;
}

/** Parsing puts the fields in one order. */
function canonical(result: Result | undefined): string {
  return JSON.stringify(result && resultField.parse(result));
}

/** Trusts nothing in the record: the key, the entries, the parts and the result are all redone. */
export async function checkRecord(work: Work, record: TallyRecord): Promise<CheckedList> {
  const { engine } = work;
  const { key, request, parts, result } = record;
  await checkKey(key);
  await checkKeyProofs(engine, key);
  const list = await checkClosed(work, request, key);
  const stage = await stageOf(engine, key, list, request.firstStage);
  const residues = await openBatch(engine, key, stage.batch, parts);
  if (canonical(resultOf(list, stage, residues)) !== canonical(result)) {
    throw new KeymootError(
      'The record has been altered: its result is not what its entries add up to.',
    );
  }
  return list;
}
