import { type ReactNode, useState } from 'react';
import { Action } from '../parts/button.tsx';
import { Notice } from '../parts/notice.tsx';

interface LongListProps<T> {
  items: readonly T[];
  className: string;
  /** How many to show until asked for all. */
  first: number;
  children(item: T): ReactNode;
}

export function LongList<T>({ items, className, first, children }: LongListProps<T>): ReactNode {
  const [whole, setWhole] = useState(false);
  if (items.length === 0) return null;
  return (
    <>
      <ul className={className}>
        {[...items.slice(0, whole ? undefined : first).entries()].map(([place, item]) => (
          <li key={place}>{children(item)}</li>
        ))}
      </ul>
      {!whole && items.length > first && (
        <Action kind="small" onClick={() => setWhole(true)}>
          Show all {items.length.toLocaleString('en')}
        </Action>
      )}
    </>
  );
}

export function Names({ names }: { names: readonly string[] }): ReactNode {
  return (
    <LongList items={names} className="names" first={60}>
      {(name) => <bdi>{name}</bdi>}
    </LongList>
  );
}

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning" stacked>
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Notice>
  );
}
