import { plural } from '../codec/text.ts';
import { holderLabel } from '../identity/roster.ts';
import { keptRun, restartCount } from '../keys/audit-record.ts';
import { keyAt } from '../keys/epochs.ts';
import type { GroupKey } from '../keys/group-key.ts';
import type { Transcript } from '../keys/transcript.ts';

/** What a choice of J, or of no audit, promises. */
export function describeOdds(runs: number | undefined): string {
  return runs
    ? `${runs} ceremonies are run, and every holder replays all but one. Cheating goes unseen 1 time in ${runs} for each attempt, and the key records every restart.`
    : 'A holder who makes a check fail is named, but one who cheats within the checks goes unseen.';
}

/** Such as "1 of 3 ceremonies kept, after 2 restarts". */
export function describeAudit({ runs, restarts }: { runs: number; restarts: number }): string {
  const after = restarts > 0 ? `after ${plural(restarts, 'restart')}` : 'with no restarts';
  return `1 of ${runs} ceremonies kept, ${after}`;
}

/** The lines of a checklist on the audit that a key records. */
export function auditFindings(key: GroupKey): string[] {
  const { audit } = key;
  if (!audit) return [];
  const { roster } = keyAt(key, 0);
  const tries = restartCount(audit) + 1;
  const odds =
    tries < audit.runs ? `at most ${tries} in ${audit.runs}` : 'high, with so many restarts';
  // Honest holders mostly agree, so each account is shown once, under the first who gave it.
  const accounts = new Map<string, number>();
  audit.restarts.forEach((lines, i) => {
    lines.forEach((line, r) => {
      const account = `Restart ${r + 1}: “${line}”`;
      if (!accounts.has(account)) accounts.set(account, i + 1);
    });
  });
  return [
    `The holders signed that they ran ${audit.runs} ceremonies, kept number ${keptRun(audit) + 1} by a toss, and replayed the rest. If anyone cheated, the chance that it went unseen is ${odds}.`,
    ...[...accounts].map(([account, j]) => `${account} So says ${holderLabel(roster, j)}.`),
  ];
}

/** The lines of a checklist on the messages of a transcript that has passed. */
export function messageFindings({ key, omitted }: Transcript): string[] {
  const audit = omitted
    ? 'The messages show a fair toss and a round of seeds. The runs, and that the toss fell on this key, rest on the holders’ signatures.'
    : 'The messages show each run, a fair toss, and a round of seeds.';
  return [
    ...(key.audit && key.epoch === 0 ? [audit] : []),
    omitted
      ? `Every holder signed this record of the messages. It was too long for a file, so one hash for each holder stands for the first ${omitted.rounds} rounds.`
      : 'Every holder signed this record of the messages.',
  ];
}

/** What no transcript proves. */
export function transcriptLimits({ audit, colluders }: GroupKey): string {
  return [
    `None of this shows that the primes are large or secret, that at most ${plural(colluders, 'holder')} colluded, or that the holders still have their shares.`,
    audit
      ? 'The seeds of the audit are not in this file, so the replays rest on the word of at least one honest holder. Attempts in other rooms are not counted.'
      : 'There was no audit, so secrecy assumes that every holder ran the published software.',
  ].join(' ');
}
