import { useCallback } from 'react';
import {
  CONNECTING,
  type TakeFile,
  type TransferHost,
  type TransferHostView,
} from '../../net/transfer-host.ts';
import { openTransferHost } from '../../platform/browser/transfer-sessions.ts';
import type { Organised } from '../../services/tally/organiser-service.ts';
import { useKeptOpen } from './use-kept-open.ts';

export interface OpenTransferHost extends TransferHostView {
  readonly host: TransferHost | undefined;
}

/** Keeps a host open for as long as the component is shown. `take` must be memoised. */
export function useTransferHost(
  organised: Organised,
  occasion: 'post' | 'hold',
  take: TakeFile,
): OpenTransferHost {
  const open = useCallback(
    () => openTransferHost(organised, occasion, take),
    [organised, occasion, take],
  );
  const [host, view] = useKeptOpen<TransferHost, TransferHostView>(open, CONNECTING);
  return { ...view, link: view.link || location.href, host };
}
