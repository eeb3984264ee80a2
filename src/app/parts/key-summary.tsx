import type { ReactNode } from 'react';
import { describeAudit } from '../../ceremony/blame/wording.ts';
import { plural } from '../../codec/text.ts';
import { describeEpoch, type KeyFacts } from '../../files/facts.ts';
import { CodeFact, Fact, Facts } from './facts.tsx';
import { ManyNames } from './many-names.tsx';
import { Notice } from './notice.tsx';

interface KeySummaryProps {
  facts: KeyFacts;
  /** More facts, to stand first. */
  children?: ReactNode;
}

export function KeySummary({ facts, children }: KeySummaryProps): ReactNode {
  const { fingerprint, holders, threshold, colluders, bits, rehearsal } = facts;
  return (
    <>
      <Facts>
        {children}
        <CodeFact name="Fingerprint">{fingerprint}</CodeFact>
        <Fact name="Who can decrypt">
          Any {threshold} of <ManyNames names={holders} />
        </Fact>
        <Fact name="Strength">
          {bits} bits. {describeColluders(colluders)}.
        </Fact>
        {facts.purpose === 'tallies' && <Fact name="Made for">Polls and sums only</Fact>}
        {facts.audit && <Fact name="Audit">{describeAudit(facts.audit)}</Fact>}
        {facts.renewed && (
          <Fact name="Renewed">
            {plural(facts.renewed.epoch, 'time')}: this is epoch {describeEpoch(facts)}
          </Fact>
        )}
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

export function describeColluders(colluders: number): string {
  return colluders === 1
    ? 'One holder alone learns nothing'
    : `Up to ${colluders} holders working together learn nothing`;
}
