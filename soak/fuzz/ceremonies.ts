import assert from 'node:assert/strict';
import type { Outcome } from '../../src/ceremony/ceremony.ts';
import { DEFAULT_TEST, MULTIPLIER_NAMES, SERVES, TEST_NAMES } from '../../src/ceremony/terms.ts';
import { isRefusal } from '../../src/codec/error.ts';
import type { Channel } from '../../src/mpc/channel.ts';
import { meddle, type Rewrite } from '../../src/testing/meddling.ts';
import { attemptCeremony, type TableOptions } from '../../src/testing/parties.ts';
import { attemptStarCeremony, seatStar } from '../../src/testing/star.ts';
import type { Attempt, Target } from './dice.ts';
import { mutateMessage } from './mutate.ts';

// A message's body is read by the step that expects it, so only a running ceremony reaches those
// parsers. One holder damages one round's message before signing it, or a frame is damaged on its way.

type Run = (options: TableOptions, rewrite: Rewrite) => Promise<PromiseSettledResult<Outcome>[]>;

const MEDDLER = 2;
/** Ends the wait for a holder who has been cut off. */
const PATIENCE_MS = 20_000;

const inMesh: Run = (options, rewrite) =>
  attemptCeremony({
    ...options,
    alter(seat, index) {
      if (index === MEDDLER) meddle(seat.channel, rewrite);
      return seat;
    },
  });

const inStar: Run = (options, rewrite) => {
  const star = seatStar(options);
  meddle(star.channels[MEDDLER - 1] as Channel, rewrite);
  return attemptStarCeremony(star);
};

/** Everyone else ends with a refusal or with one and the same key. */
function judge(results: readonly PromiseSettledResult<Outcome>[]): boolean {
  const moduli = new Set<bigint>();
  for (const result of results.toSpliced(MEDDLER - 1, 1)) {
    if (result.status === 'fulfilled') moduli.add(result.value.share.key.n);
    else if (!isRefusal(result.reason)) throw result.reason;
  }
  assert(moduli.size <= 1, 'The holders made different keys.');
  return moduli.size === 1;
}

async function prepareBodies(run: Run, chosen: TableOptions): Promise<Attempt> {
  const options = { ...chosen, patienceMs: PATIENCE_MS };
  const tags = new Set<string>();
  const clean = await run(options, (tag, body) => {
    tags.add(tag);
    return body;
  });
  assert(judge(clean), 'The ceremony fails with nobody meddling.');
  return async (dice) => {
    const target = dice.pick([...tags]);
    let left = 1;
    const rewrite: Rewrite = (tag, body, to) =>
      tag === target && to !== MEDDLER && left-- > 0 ? mutateMessage(body, dice) : body;
    return judge(await run(options, rewrite));
  };
}

/** The good frame follows the damaged one, as it would over a rebuilt link. */
function prepareFrames(run: Run, options: TableOptions): Attempt {
  return async (dice) => {
    let ahead = dice.below(60);
    const wire: TableOptions['wire'] = (_from, _to, frame, pass) => {
      if (ahead-- === 0) pass(mutateMessage(frame, dice));
      pass(frame);
    };
    return judge(await run({ ...options, wire, patienceMs: PATIENCE_MS }, (_, body) => body));
  };
}

function target(name: string, cases: number, prepare: Target['prepare']): Target {
  return { name: `ceremony ${name}`, cases, isSlow: true, prepare };
}

const seed = 's1';

export const ceremonyTargets: Target[] = [
  ...MULTIPLIER_NAMES.map((multiplier) => {
    const [parties] = SERVES[multiplier];
    return target(multiplier, 30, () => prepareBodies(inMesh, { seed, multiplier, parties }));
  }),
  ...TEST_NAMES.filter((test) => test !== DEFAULT_TEST).map((test) =>
    target(test, 30, () => prepareBodies(inMesh, { seed, test })),
  ),
  target('frames', 40, () => prepareFrames(inMesh, { seed })),
  target('star', 30, () => prepareBodies(inStar, { seed })),
  target('star frames', 40, () => prepareFrames(inStar, { seed })),
];
