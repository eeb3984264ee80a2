import type { ReactNode } from 'react';
import type { Success } from '../../room/seat-worker.ts';
import { fileOf } from '../files.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { CodeFact, Fact, Facts } from '../parts/facts.tsx';
import { describeStrength } from '../parts/key-summary.tsx';
import { ManyNames } from '../parts/many-names.tsx';
import { Notice } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';

/** The end of a ceremony for a modulus alone, which leaves no share to save. */
export function ModulusMade({ result }: { result: Success }): ReactNode {
  const { fingerprint, holders, rehearsal } = result.key;
  return (
    <Page
      title={rehearsal ? 'Your rehearsal modulus is made' : 'The modulus is made'}
      lead="Nobody kept a share of its factors, so there is no secret to look after."
    >
      <Card title="The modulus">
        <Facts>
          <CodeFact name="Fingerprint">{fingerprint}</CodeFact>
          <Fact name="Signed by">
            <ManyNames names={holders} />
          </Fact>
          <Fact name="Strength">{describeStrength(result.key)} of its factors</Fact>
        </Facts>
        {rehearsal && (
          <Notice tone="warning">
            <strong>This is a rehearsal.</strong> One computer could have kept the factors, so use
            it for practice only.
          </Notice>
        )}
        <div className="actions">
          <DownloadButton kind="primary" file={fileOf(result.publicKey)}>
            Download the modulus
          </DownloadButton>
          <DownloadButton file={fileOf(result.transcript)}>Download the transcript</DownloadButton>
        </div>
        <p className="hint">
          Download it before you leave, since this page keeps no copy. The file holds N in decimal,
          its certificate and everyone's signature, and anyone can check it on the home page.
        </p>
      </Card>
    </Page>
  );
}
