import type { ReactNode } from 'react';
import type { NamedText } from '../../codec/source.ts';
import { fileOf } from '../files.ts';
import { DownloadAction } from '../parts/download-button.tsx';
import { Card } from '../parts/page.tsx';

/** The proof that a holder cheated in the last attempt. */
export function EvidenceCard({ evidence }: { evidence: NamedText }): ReactNode {
  return (
    <Card title="There is evidence of what went wrong">
      <p>
        That key is abandoned, and nothing was encrypted with it. Anyone can check the evidence on
        the home page, or with “keymoot verify”. It cannot tell cheating from a faulty computer. To
        go on without that holder, press Remove beside their name and invite someone else.
      </p>
      <DownloadAction file={fileOf(evidence)}>Download the evidence</DownloadAction>
    </Card>
  );
}
