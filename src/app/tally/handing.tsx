import type { ReactNode } from 'react';
import { Invitation } from '../../net/invitation.ts';
import type { Handover } from '../../net/transfer-client.ts';
import { visitHost } from '../../platform/browser/tally-sessions.ts';
import { OFFLINE } from '../offline.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { Busy, Notice } from '../parts/notice.tsx';

/** A file for the organiser, and what has become of it. */
export interface Sent {
  readonly file: File;
  /** `by-file` where there is no link to try. */
  readonly handover: Handover | { readonly state: 'sending' | 'by-file' };
}

/** Takes an entry to the organiser's page, if the link names one and it is open. */
export async function deliver(link: File | string, entry: File): Promise<Sent['handover']> {
  const code =
    typeof link === 'string' ? /#\/tally\/[\w-]+\/([\w-]{43})/.exec(link)?.[1] : undefined;
  if (OFFLINE || !code) return { state: 'by-file' };
  try {
    const { live, end } = await visitHost(Invitation.parse(`#/post/${code}`));
    return await live.hand(entry).finally(end);
  } catch {
    // Whatever stood in the way, the entry is made and can go as a file.
    return { state: 'undelivered' };
  }
}

interface SentNoticeProps {
  sent: Sent;
  noun: 'part' | 'endorsement';
  onRetry(): void;
}

export function SentNotice({ sent, noun, onRetry }: SentNoticeProps): ReactNode {
  const { file, handover } = sent;
  if (handover.state === 'sending') return <Busy>Sending your {noun}…</Busy>;
  if (handover.state === 'delivered') {
    return <Notice tone="good">Delivered. The organiser has checked your {noun}.</Notice>;
  }
  return (
    <>
      {handover.state === 'by-file' && (
        <Notice tone="good">Your {noun} is made. Send this file to the organiser.</Notice>
      )}
      {handover.state === 'undelivered' && (
        <Notice tone="bad">
          Computed, not delivered. Download your {noun} and send it to the organiser yourself.
        </Notice>
      )}
      {handover.state === 'rejected' && (
        <Notice tone="bad">
          The organiser refused your {noun}, saying: {handover.message}
        </Notice>
      )}
      <div className="actions">
        <DownloadButton kind="primary" file={file}>
          Download my {noun}
        </DownloadButton>
        {handover.state === 'undelivered' && (
          <button type="button" onClick={onRetry}>
            Send my {noun} again
          </button>
        )}
      </div>
    </>
  );
}
