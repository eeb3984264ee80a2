// What a checklist says of how a key was made.
import { plural } from '../codec/text.ts';
import { holderLabel } from '../identity/roster.ts';
import { keptRun, restartCount } from '../keys/audit-record.ts';
import { keyAt } from '../keys/epochs.ts';
import type { GroupKey } from '../keys/group-key.ts';
import type { Transcript } from '../keys/transcript.ts';

/** No refresh or reshare helps, since N stays the same. */
export const MADE_ON_TRUST =
  'It is secret only if no holder cheated while it was made. A new key needs no such trust.';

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

const CHECKS_SHOWN = 'The messages show the rounds that check for cheating, in their order.';

/** The lines of a checklist on the messages of a transcript that has passed. */
export function messageFindings({ key, omitted }: Transcript): string[] {
  const audit = omitted
    ? 'The messages show a fair toss and a round of seeds. The runs, and that the toss fell on this key, rest on the holders’ signatures.'
    : 'The messages show each run, a fair toss, and a round of seeds.';
  return [
    ...(key.audit && key.epoch === 0 ? [audit] : []),
    ...(key.protocol && key.epoch === 0 && !omitted ? [CHECKS_SHOWN] : []),
    omitted
      ? `Every holder signed this record of the messages. It was too long for a file, so one hash for each holder stands for the first ${omitted.rounds} rounds.`
      : 'Every holder signed this record of the messages.',
  ];
}

/** What no transcript proves. */
export function transcriptLimits({ protocol, audit, colluders }: GroupKey): string {
  const limits = `None of this shows that at most ${plural(colluders, 'holder')} colluded, or that the holders still have their shares.`;
  if (protocol) {
    return `${limits} That the primes are large and secret rests on checks that each holder made before signing.`;
  }
  const trust = audit
    ? 'The seeds of the audit are not in this file, so the replays rest on the word of at least one honest holder.'
    : 'There was no audit, so secrecy assumes that every holder ran the published software.';
  return `${limits} Nor does it show that the primes are large or secret. ${trust}`;
}
