import type { ReactNode } from 'react';
import { describeAudit } from '../../ceremony/blame/wording.ts';
import { plural } from '../../codec/text.ts';
import { describeEpoch, type KeyFacts } from '../../files/facts.ts';
import { CodeFact, Fact, Facts } from './facts.tsx';
import { ManyNames } from './many-names.tsx';
import { Notice } from './notice.tsx';

export function KeySummary({ facts }: { facts: KeyFacts }): ReactNode {
  const { fingerprint, holders, threshold, colluders, bits, rehearsal } = facts;
  return (
    <>
      <Facts>
        <CodeFact name="Fingerprint">{fingerprint}</CodeFact>
        <Fact name="Who can decrypt">
          Any {threshold} of <ManyNames names={holders} />
        </Fact>
        <Fact name="Strength">
          {bits} bits; resists {plural(colluders, 'colluding holder')}
        </Fact>
        {facts.audit && <Fact name="Audit">{describeAudit(facts.audit)}</Fact>}
        {facts.renewed && <Fact name="Epoch">{describeEpoch(facts)}</Fact>}
      </Facts>
      {rehearsal && (
        <Notice tone="warning">
          <strong>This is a rehearsal key.</strong> One computer made all of its shares, so use it
          for practice only.
        </Notice>
      )}
    </>
  );
}
