import type { ReactNode } from 'react';
import type { Settings } from '../../ceremony/terms.ts';
import { colludersResisted } from '../../ceremony/trust.ts';
import { plural } from '../../codec/text.ts';
import { Card } from '../parts/page.tsx';

/** What a key with these settings does and does not protect, for reading before anyone commits. */
export function Promises({ settings }: { settings: Settings }): ReactNode {
  const { parties, threshold, bits } = settings;
  const colluders = colludersResisted(settings);
  const spare = parties - threshold;
  return (
    <Card title={`What a ${threshold}-of-${parties} key of ${bits} bits means`}>
      <dl className="promises">
        <dt>Who can decrypt</dt>
        <dd>
          Any {threshold} of the {parties} holders together, without asking the rest. They can open
          anything that is encrypted with this key, not only totals.
        </dd>
        <dt>How many files may be lost</dt>
        <dd>
          {plural(spare, 'share file')}. If {spare + 1} are lost, nothing can ever be decrypted, and
          nobody can restore them.
        </dd>
        <dt>How many colluders it resists</dt>
        <dd>
          {colluders === 1
            ? 'One holder alone learns'
            : `Up to ${colluders} holders working together learn`}{' '}
          nothing, provided that everyone runs this page unaltered while the key is made.
        </dd>
        <dt>What the server can see</dt>
        <dd>
          Who connects from which network address, and when. It sees no names, shares or numbers.
          The holders see one another's network addresses.
        </dd>
      </dl>
    </Card>
  );
}
