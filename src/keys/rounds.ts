// What a transcript shows of protocol 2's checks. See "Checking a transcript" in docs/protocol/cheaters.md.
import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import type { GroupKey } from './group-key.ts';
import type { MultiplierName } from './terms.ts';
import type { Chains } from './transcript.ts';

const sealed = (tag: string): string[] => [`${tag}: seal`, `${tag}: unseal`];

const BEFORE_SEARCH = [
  ...sealed('pad key'),
  ...sealed('pads'),
  'bit proof: masks',
  ...sealed('bit proof'),
  'bit proof: respond',
];
const OPENING = ['search: root', 'search: open'];
const PRODUCT_CHECK = [
  'leaf',
  ...['multiply pads', 'decrypt product'].flatMap((tag) => [...sealed(tag), `${tag}: respond`]),
];
const OF_MULTIPLIER: Readonly<Partial<Record<MultiplierName, readonly string[]>>> = {
  ot: ['invert: challenge', 'invert: columns'],
  lattice: [...sealed('lattice: slots'), ...sealed('lattice: challenge')],
};

/** An outsider cannot repeat the checks, but can see that the last winner went through their rounds. */
export function checkRounds(
  { chains, omitted }: Chains,
  { ceremony, multiplier }: Pick<GroupKey, 'ceremony' | 'multiplier'>,
): void {
  if (omitted) return;
  const due = [
    ...BEFORE_SEARCH,
    ...OPENING,
    ...PRODUCT_CHECK,
    ...(OF_MULTIPLIER[multiplier] ?? []),
    ...sealed('invert'),
    'certificate',
  ];
  const isShown = chains.every((chain) => {
    const tags = chain
      .filter((entry) => equalBytes(entry.ceremony, ceremony))
      .map(({ tag }) => tag);
    const last = tags.slice(tags.lastIndexOf('pad key: seal'));
    const shown = last.reduce((count, tag) => count + Number(tag === due[count]), 0);
    return shown === due.length && last.indexOf('leaf') === last.lastIndexOf('leaf');
  });
  if (!isShown) {
    throw new KeymootError(
      'The transcript does not show the checks for cheating that protocol 2 has.',
    );
  }
}
