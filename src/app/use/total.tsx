import { type ReactNode, useState } from 'react';
import { plural } from '../../codec/text.ts';
import type { ScaleSettings } from '../../paillier/scale.ts';
import { inAppWorker } from '../../platform/browser/page.ts';
import { type Loaded, setRequest } from '../bench.ts';
import { load } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { Button } from '../parts/button.tsx';
import { DownloadButton } from '../parts/download-button.tsx';
import { Busy, Notice, Problem } from '../parts/notice.tsx';
import { Card } from '../parts/page.tsx';
import { go } from '../router.ts';
import { NumberForm } from './number-form.tsx';
import { ScaleFields } from './scale-fields.tsx';

/** Adds the terms up, and then multiplies the total, or the only term, by a plain number. */
export function TotalCard({
  loadedKey,
  terms,
}: {
  loadedKey: Loaded;
  terms: readonly Loaded[];
}): ReactNode {
  const [last, setLast] = useState<{ of: readonly Loaded[]; total: Loaded }>();
  const task = useTask();
  // A total of another list than the one shown would be a wrong number.
  const total = last?.of === terms ? last.total : undefined;
  const toMultiply = terms.length === 1 ? terms[0] : total;
  const add = async (): Promise<void> => {
    const files = terms.map((term) => term.file);
    const file = await inAppWorker((app) => app.add(loadedKey.file, files));
    setLast({ of: terms, total: await load(file) });
  };
  return (
    <>
      <Card step={3} done={total !== undefined} title="The total">
        {total ? (
          <>
            <Notice tone="good">
              The total of {plural(terms.length, 'file')} is ready, and still encrypted.
            </Notice>
            <Uses
              loadedKey={loadedKey}
              result={total}
              noun="total"
              reveal="Ask the holders to reveal it"
            />
          </>
        ) : (
          <div className="actions">
            <Button disabled={terms.length < 2 || task.busy} onClick={() => task.run(add)}>
              Add them up
            </Button>
            <span className="hint">
              {terms.length < 2 ? 'It takes at least two numbers.' : 'Nothing is decrypted.'}
            </span>
            {task.busy && <Busy>Adding…</Busy>}
          </div>
        )}
        <Problem>{task.problem}</Problem>
      </Card>
      {toMultiply && (
        <Multiply loadedKey={loadedKey} subject={toMultiply} noun={total ? 'total' : 'number'} />
      )}
    </>
  );
}

interface MultiplyProps {
  loadedKey: Loaded;
  subject: Loaded;
  noun: string;
}

function Multiply({ loadedKey, subject, noun }: MultiplyProps): ReactNode {
  const [factor, setFactor] = useState('');
  const [scale, setScale] = useState<ScaleSettings>({});
  const [last, setLast] = useState<{
    of: Loaded;
    factor: string;
    scale: ScaleSettings;
    product: Loaded;
  }>();
  const task = useTask();
  const product =
    last?.of === subject && last.factor === factor && last.scale === scale
      ? last.product
      : undefined;
  const multiply = async (): Promise<void> => {
    const file = await inAppWorker((app) =>
      app.multiply(loadedKey.file, subject.file, factor, scale),
    );
    setLast({ of: subject, factor, scale, product: await load(file) });
  };
  return (
    <Card title="Multiply, if you need to">
      <NumberForm
        label={`Multiply the ${noun} by`}
        value={factor}
        onChange={setFactor}
        onSubmit={() => task.busy || task.run(multiply)}
      >
        <Button type="submit">Multiply</Button>
      </NumberForm>
      {task.busy && <Busy>Multiplying…</Busy>}
      <Problem>{task.problem}</Problem>
      {product ? (
        <>
          <Notice tone="good">
            The {noun} times {factor.trim()} is ready, and still encrypted.
          </Notice>
          <Uses
            loadedKey={loadedKey}
            result={product}
            noun="product"
            reveal="Ask the holders to reveal the product"
          />
        </>
      ) : (
        <p className="hint">Such as 3, -1 or 0.25.</p>
      )}
      <ScaleFields value={scale} onChange={setScale} />
    </Card>
  );
}

interface UsesProps {
  loadedKey: Loaded;
  result: Loaded;
  noun: string;
  /** The label of the way on to the holders. */
  reveal: string;
}

function Uses({ loadedKey, result, noun, reveal }: UsesProps): ReactNode {
  const ask = (): void => {
    setRequest(result);
    go('reveal');
  };
  return (
    <div className="actions">
      <DownloadButton file={result.file}>Download the {noun}</DownloadButton>
      {loadedKey.facts.key ? (
        <Button kind="primary" onClick={ask}>
          {reveal}
        </Button>
      ) : (
        <span className="hint">Send it to the key's owner, who can decrypt it.</span>
      )}
    </div>
  );
}
