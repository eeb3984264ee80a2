import type { ReactNode } from 'react';
import type { KernelName } from '../../math/engine.ts';
import type { Success } from '../../room/seat-worker.ts';
import { changeBench } from '../bench.ts';
import { fileOf, load } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { KeySummary } from '../parts/key-summary.tsx';
import { Problem } from '../parts/notice.tsx';
import { Card } from '../parts/page.tsx';
import { go } from '../router.ts';

const KERNELS: Readonly<Record<KernelName, string>> = {
  fma: 'WebAssembly with FMA',
  extmul: 'WebAssembly SIMD',
  bigint: 'plain JavaScript',
};

export function KeyMade({ result }: { result: Success }): ReactNode {
  const { key, progress, seconds, bytesSent, kernel } = result;
  const figures = {
    seconds,
    bytesSent,
    kernel,
    searchSeconds: progress.searchSeconds,
    candidates: progress.funnel.opened,
  };
  return (
    <Card title="The key">
      <KeySummary facts={key} />
      <div className="actions">
        <DownloadButton file={fileOf(result.publicKey)}>Download the public key</DownloadButton>
        <DownloadButton file={fileOf(result.transcript)}>Download the transcript</DownloadButton>
      </div>
      <p className="hint" data-figures={JSON.stringify(figures)}>
        Neither file is secret. The key passed a trial decryption and is signed by every holder. It
        took {seconds.toFixed(1)} seconds
        {!key.renewed && ` and ${figures.candidates.toLocaleString('en')} candidates`}, on{' '}
        {KERNELS[kernel]}, and this holder sent {(bytesSent / 1e6).toFixed(1)} MB.
      </p>
    </Card>
  );
}

export function EncryptWithIt({ result }: { result: Success }): ReactNode {
  const task = useTask();
  const open = async (): Promise<void> => {
    const key = await load(fileOf(result.publicKey));
    changeBench(() => ({ key }));
    go('encrypt');
  };
  return (
    <div className="actions">
      <button type="button" className="primary" onClick={() => task.run(open)}>
        Encrypt numbers with this key
      </button>
      <Problem>{task.problem}</Problem>
    </div>
  );
}
