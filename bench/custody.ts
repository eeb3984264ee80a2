// Refresh and reshare against one ceremony, with every party on one thread, in processor time.

import { settingsFor } from '../src/ceremony/choice.ts';
import type { Plan } from '../src/ceremony/custody/plan.ts';
import { at } from '../src/codec/lists.ts';
import { shareFile } from '../src/formats/save.ts';
import type { KeyShare } from '../src/keys/group-key.ts';
import { searchShape } from '../src/keys/search-shape.ts';
import { bitLength } from '../src/math/integers.ts';
import { planReshare } from '../src/services/custody/rehearsal.ts';
import { changed } from '../src/testing/custody.ts';
import { makeKey } from '../src/testing/parties.ts';
import { cpuSeconds } from './cpu.ts';

const CHANGES = 10;

function sizeOf(shares: readonly KeyShare[]): object {
  const share = at(shares, 0);
  return {
    shareBits: bitLength(share.secret),
    boundBits: bitLength(share.key.shareBound),
    fileBytes: shareFile(share).size,
  };
}

/** A search's length is luck, so its time is scaled to the mean number of candidates. */
async function ceremony(
  parties: number,
  bits: number,
): Promise<{ shares: KeyShare[]; seconds: number; run: object }> {
  const marks = new Map<string, number>();
  let opened = 0;
  const started = cpuSeconds();
  const outcomes = await makeKey({
    ...settingsFor({ parties, bits }),
    alter: (seat) => ({
      ...seat,
      onProgress({ stage, funnel }) {
        if (!marks.has(stage)) marks.set(stage, cpuSeconds());
        opened = funnel.opened;
      },
    }),
  });
  const search = (marks.get('certificate') ?? 0) - (marks.get('search') ?? 0);
  const meanSearch = (search * searchShape(parties, bits).meanCandidates) / opened;
  return {
    shares: outcomes.map(({ share }) => share),
    seconds: cpuSeconds() - started - search + meanSearch,
    run: { candidates: opened, cpuSeconds: cpuSeconds() - started },
  };
}

export async function benchCustody({
  parties,
  bits,
}: {
  parties: number;
  bits: number;
}): Promise<object> {
  const made = await ceremony(parties, bits);
  const { threshold } = at(made.shares, 0).key;

  async function repeat(planFor: (shares: KeyShare[]) => Plan): Promise<object> {
    let { shares } = made;
    const seconds: number[] = [];
    while (seconds.length < CHANGES) {
      const started = cpuSeconds();
      shares = await changed(shares, planFor(shares));
      seconds.push(cpuSeconds() - started);
    }
    const [first, tenth] = [at(seconds, 0), at(seconds, CHANGES - 1)];
    return {
      cpuSeconds: first,
      firstOverCeremony: first / made.seconds,
      tenthOverCeremony: tenth / made.seconds,
      afterTen: sizeOf(shares),
    };
  }

  return {
    ceremony: { ...made.run, meanCpuSeconds: made.seconds, ...sizeOf(made.shares) },
    refresh: await repeat(() => ({ kind: 'refresh' })),
    reshare: await repeat((shares) => planReshare(shares.slice(0, threshold), parties, threshold)),
  };
}
