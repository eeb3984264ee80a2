import type { ReactNode } from 'react';
import { describeAudit } from '../../ceremony/blame/wording.ts';
import { plural } from '../../codec/text.ts';
import { describeEpoch, type KeyFacts } from '../../files/facts.ts';
import { ManyNames } from './many-names.tsx';
import { Notice } from './notice.tsx';

export function KeySummary({ facts }: { facts: KeyFacts }): ReactNode {
  const { fingerprint, holders, threshold, colluders, bits, rehearsal } = facts;
  return (
    <>
      <dl className="facts">
        <dt>Fingerprint</dt>
        <dd>
          <Code label="fingerprint">{fingerprint}</Code>
        </dd>
        <dt>Who can decrypt</dt>
        <dd>
          Any {threshold} of <ManyNames names={holders} />
        </dd>
        <dt>Strength</dt>
        <dd>
          {bits} bits; resists {plural(colluders, 'colluding holder')}
        </dd>
        {facts.audit && (
          <>
            <dt>Audit</dt>
            <dd>{describeAudit(facts.audit)}</dd>
          </>
        )}
        {facts.renewed && (
          <>
            <dt>Epoch</dt>
            <dd>{describeEpoch(facts)}</dd>
          </>
        )}
      </dl>
      {rehearsal && (
        <Notice tone="warning">
          <strong>This is a rehearsal key.</strong> One computer made all of its shares, so use it
          for practice only.
        </Notice>
      )}
    </>
  );
}

/** Characters to compare by eye or by voice. */
export function Code({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <code className="code" data-testid={label} translate="no">
      {children}
    </code>
  );
}
