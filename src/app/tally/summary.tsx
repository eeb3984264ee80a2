import type { ReactNode } from 'react';
import { listed } from '../../codec/text.ts';
import type { TallyFacts } from '../../files/tally/facts.ts';
import { Code } from '../parts/key-summary.tsx';
import { Notice } from '../parts/notice.tsx';

/** What a tally reveals and who can reveal it. */
export function TallySummary({ tally }: { tally: TallyFacts }): ReactNode {
  const { key, reveals, invited, code } = tally;
  return (
    <>
      <dl className="facts">
        <dt>What is revealed</dt>
        <dd>{reveals}</dd>
        <dt>The holders</dt>
        <dd>
          Any {key.threshold} of {listed(key.holders)}
          <span className="hint">
            If {key.threshold} of them agreed to cheat, they could read a single entry.
          </span>
        </dd>
        <dt>Fingerprint</dt>
        <dd>
          <Code label="fingerprint">{key.fingerprint}</Code>
          <span className="hint">
            Anyone can make a key under those names, so confirm this with one of the holders.
          </span>
        </dd>
        <dt>Who may enter</dt>
        <dd>
          {invited > 0 ? `${invited.toLocaleString('en')} invited people` : 'Anyone with the link'}
        </dd>
        <dt>Tally code</dt>
        <dd>
          <Code label="tally code">{code}</Code>
          <span className="hint">Everyone who takes part should see the same code.</span>
        </dd>
      </dl>
      {key.rehearsal && (
        <Notice tone="warning">
          <strong>This is a rehearsal.</strong> One computer made the whole key, so enter nothing
          that is really secret.
        </Notice>
      )}
    </>
  );
}
