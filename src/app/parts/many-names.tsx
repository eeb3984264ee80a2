import type { ReactNode } from 'react';
import { listed, plural } from '../../codec/text.ts';
import { MAX_MESH_PARTIES } from '../../keys/terms.ts';

/** The end of a sentence that names holders. A crowd's names are folded away. */
export function ManyNames({ names }: { names: readonly string[] }): ReactNode {
  if (names.length <= MAX_MESH_PARTIES) return listed(names);
  return (
    <>
      {plural(names.length, 'holder')}
      <details>
        <summary>Show their names</summary>
        {listed(names)}
      </details>
    </>
  );
}
