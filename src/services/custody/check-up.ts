import {
  answerCheckUp,
  answersTo,
  checkUpHash,
  newCheckUp,
} from '../../ceremony/custody/check-up.ts';
import { refusalIn } from '../../codec/error.ts';
import { type Source, withFileName } from '../../codec/source.ts';
import { plural } from '../../codec/text.ts';
import { checkUpAnswerFormat, checkUpFormat } from '../../formats/check-up.ts';
import { loadKey, loadOne, loadShare } from '../../formats/load.ts';
import { toFile } from '../../formats/save.ts';
import { type KeyFacts, keyFacts } from '../../keys/facts.ts';
import type { Engine } from '../../math/engine.ts';
import { requestCode } from '../../paillier/reveal.ts';

// A check-up, from files to files. The page and the command line both call these.

function nameFor(date: string, request: Uint8Array): string {
  return `check-up-${date}-${requestCode(request).slice(0, 4)}`;
}

export async function askCheckUp(keyFile: Source, now = new Date()): Promise<File> {
  const checkUp = newCheckUp(await loadKey(keyFile), now);
  return toFile(checkUpFormat, checkUp, nameFor(checkUp.date, checkUpHash(checkUp)));
}

/** It decrypts nothing, so it takes no approval, and holders of a key for tallies answer too. */
export async function answerCheckUpFile(
  engine: Engine,
  shareFile: Source,
  request: Source,
): Promise<File> {
  const share = await loadShare(engine, shareFile);
  const checkUp = await loadOne(request, 'check-up');
  const answer = await withFileName(shareFile, () => answerCheckUp(engine, share, checkUp));
  return toFile(
    checkUpAnswerFormat,
    answer,
    `${nameFor(checkUp.date, answer.request)}-answer-${share.index}`,
  );
}

export interface CheckUpReport {
  readonly key: KeyFacts;
  readonly date: string;
  /** Whether holder j, at index j − 1, has proved a working share. */
  readonly answered: readonly boolean[];
  /** How many of the proved shares could still be lost. Below 0, too few are proved to decrypt. */
  readonly spare: number;
  readonly verdict: string;
  /** Why each answer that does not count was left out. */
  readonly problems: readonly string[];
}

/** A bad answer is reported and left out. Only a bad key or check-up is an error. */
export async function reportOnCheckUp(
  engine: Engine,
  keyFile: Source,
  request: Source,
  files: readonly Source[],
): Promise<CheckUpReport> {
  const key = await loadKey(keyFile);
  const checkUp = await loadOne(request, 'check-up');
  const answers = await withFileName(keyFile, () => answersTo(engine, key, checkUp));
  const answered = key.roster.map(() => false);
  const problems: string[] = [];
  for (const file of files) {
    try {
      const answer = await loadOne(file, 'check-up-answer');
      await withFileName(file, () => answers.add(answer));
      answered[answer.index - 1] = true;
    } catch (error) {
      problems.push(refusalIn(error).message);
    }
  }
  const proved = answered.filter(Boolean).length;
  const verdict = `${proved} of ${key.parties} holders ${proved === 1 ? 'has' : 'have'} proved a working share, and it takes ${key.threshold} to decrypt. ${outlook(proved - key.threshold)}`;
  return {
    key: keyFacts(key),
    date: checkUp.date,
    answered,
    spare: proved - key.threshold,
    verdict,
    problems,
  };
}

function outlook(spare: number): string {
  if (spare < 0)
    return `Until ${-spare} more ${spare === -1 ? 'answers' : 'answer'}, nothing shows that the key still works.`;
  if (spare === 0) return 'The key works, but it cannot take the loss of any of these shares.';
  return `The key can take the loss of ${plural(spare, 'more share')}.`;
}
