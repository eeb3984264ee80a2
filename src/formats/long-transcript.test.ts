import { expect, test } from 'vitest';
import { oneTo, times } from '../codec/lists.ts';
import { abridged, checkChains, headsOf, mostRounds } from '../keys/transcript.ts';
import { transcriptHash } from '../mpc/envelope.ts';
import { sample } from '../testing/samples.ts';
import { messageFindings } from '../wording/key-findings.ts';
import { publicKeyFormat, transcriptFormat } from './keys.ts';
import { loadOne } from './load.ts';
import { transcriptFile } from './save.ts';

const transcript = await loadOne(sample('transcript.json'), 'transcript');
const { ceremony } = transcript.key;

/** Every message is private, and has the longest tag. */
function ofSize(parties, rounds) {
  const entry = { ceremony, tag: 'x'.repeat(48), digests: times(parties, () => ceremony) };
  return { ...transcript, chains: times(parties, () => times(rounds, () => entry)) };
}

test('the longest transcript that is written whole can be read, with the largest key', () => {
  for (const parties of oneTo(16)) {
    const [one, two] = [1, 2].map((rounds) => transcriptFile(ofSize(parties, rounds)).size);
    const longest = (two - one) * mostRounds(parties) + 1.1 * publicKeyFormat.maxBytes;
    expect(longest).toBeLessThan(transcriptFormat.maxBytes);
  }
});

test('a longer one is abridged, once, and still leads to the hash that its holders signed', async () => {
  const long = ofSize(16, mostRounds(16) + 1);
  // Only their number decides, and short entries are quicker to hash.
  for (const chain of long.chains) chain.fill({ ceremony, tag: 'x', digests: [ceremony] });
  const file = transcriptFile(long);
  const read = await loadOne(file, 'transcript');
  expect([read.omitted.rounds, read.chains[0].length]).toEqual([mostRounds(16) - 3, 4]);
  expect(abridged(read)).toBe(read);
  checkChains(read, transcriptHash(headsOf(long)));
});

test('the checklist claims the runs of an audit only when the file shows them', () => {
  const key = { audit: {}, epoch: 0 };
  expect(messageFindings({ key })[0]).toMatch(/show each run/);
  expect(messageFindings({ key, omitted: { rounds: 9 } })[0]).toMatch(/runs.*rest on the holders/);
});
