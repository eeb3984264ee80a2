import type { ReactNode } from 'react';
import { Icon, type IconName } from './icons.tsx';

export interface Tile {
  readonly page: string;
  readonly icon: IconName;
  readonly title: string;
  readonly text: string;
}

/** Links to pages, each with a sentence on when to choose it. */
export function Tiles({ tiles }: { tiles: readonly Tile[] }): ReactNode {
  return (
    <ul className="tiles">
      {tiles.map(({ page, icon, title, text }) => (
        <li key={page}>
          <a className="card" href={`#/${page}`}>
            <Icon name={icon} />
            <strong>{title}</strong>
            <span>{text}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
