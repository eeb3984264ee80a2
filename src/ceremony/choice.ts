import { PURPOSES } from '../keys/purposes.ts';
import { searchShape } from '../keys/search-shape.ts';
import {
  DEFAULT_SETTINGS,
  DEFAULT_TEST,
  isCoordinated,
  keySizes,
  MULTIPLIER_NAMES,
  type MultiplierName,
  SERVES,
  type Settings,
  type TestName,
} from '../keys/terms.ts';
import { weakness } from '../keys/trust.ts';

/** What a search of average length costs one holder. It is an estimate, for choosing and warning. */
export interface Cost {
  readonly megabytes: number;
  readonly seconds: number;
}

/** What a multiplier spends on each bit of the moduli that it multiplies in. */
interface Rates {
  /** Bytes to each other holder. */
  readonly bytes: number;
  /** Microseconds of computing: alone, and for each other holder. */
  readonly alone: number;
  readonly perPeer: number;
  /** Whether a large prime has to go through Lift. */
  readonly lifts: boolean;
}

/** The bytes follow from the messages. The times are rough: traffic decides every choice. */
const RATES: Readonly<Record<MultiplierName, Rates>> = {
  shamir: { bytes: 0.375, alone: 0.05, perPeer: 0.03, lifts: false },
  replicated: { bytes: 0.125, alone: 0.05, perPeer: 0.03, lifts: false },
  ot: { bytes: 6.3, alone: 0.1, perPeer: 0.6, lifts: true },
  lattice: { bytes: 6.5, alone: 0.2, perPeer: 0.05, lifts: true },
};

const LATTICE_PROOF_MEGABYTES = 66;
/** What the winner's checks send on each link of a mesh, for each holder and bit. Fitted to measurements. */
const CHECK_BYTES = 70;

/** A modest home connection: 20 Mbit/s. */
const UPLOAD_MEGABYTES_PER_SECOND = 2.5;
/** Of the candidates, the part that trial division leaves to be tested. */
const TESTED = 0.24;
/** At 2048 bits, the computing for a candidate that is the same under every multiplier. */
const SECONDS_PER_CANDIDATE = 0.0005;

export function costOf(settings: Settings): Cost {
  const { parties, bits, multiplier, test = DEFAULT_TEST } = settings;
  const { bytes, alone, perPeer, lifts } = RATES[multiplier];
  const width = (length: number): number => (lifts ? 2 * length + 140 : length);
  const trial: Readonly<Record<TestName, number>> = {
    'boneh-franklin': 0,
    'miller-rabin': (parties - 1) * width(bits) + (2 * parties + 3) * width(bits / 2),
    'miller-rabin-constant-round': 3 * parties * width(bits) + (10 * parties - 5) * width(bits / 2),
    'miller-rabin-preprocessed':
      Math.ceil(Math.log2(parties)) * parties * width(bits) + 4 * width(bits / 2),
  };
  // The sieve and the opening each take half of N's length, and the sieve draws a little extra.
  const multiplied = 1.1 * bits + TESTED * trial[test];
  const peers = multiplier === 'lattice' && isCoordinated(settings) ? 1 : parties - 1;
  const { meanCandidates } = searchShape(parties, bits, test);

  const searching = (meanCandidates * (bytes * multiplied + (TESTED * bits) / 8)) / 1e6;
  const checking = isCoordinated(settings) ? 0 : (CHECK_BYTES * parties * bits) / 1e6;
  const proving = multiplier === 'lattice' ? LATTICE_PROOF_MEGABYTES : 0;
  const megabytes = peers * (searching + checking + proving);
  const computing =
    SECONDS_PER_CANDIDATE * (bits / 2048) ** 3 + (multiplied * (alone + perPeer * peers)) / 1e6;
  return {
    megabytes,
    seconds: meanCandidates * computing + megabytes / UPLOAD_MEGABYTES_PER_SECOND,
  };
}

/**
 * The multipliers that serve these holders and resist k − 1 of them, cheapest first. A mesh takes
 * `lattice` last: `ot` sends less, and the argument for its safety is simpler.
 */
export function fittingMultipliers(settings: Settings): MultiplierName[] {
  const seconds = (multiplier: MultiplierName): number =>
    multiplier === 'lattice' && !isCoordinated(settings)
      ? Number.POSITIVE_INFINITY
      : costOf({ ...settings, multiplier }).seconds;
  return MULTIPLIER_NAMES.filter((multiplier) => {
    const [least, most] = SERVES[multiplier];
    const serves = settings.parties >= least && settings.parties <= most;
    const isCarried = multiplier !== 'ot' || !isCoordinated(settings);
    return serves && isCarried && !weakness({ ...settings, multiplier });
  }).sort((a, b) => seconds(a) - seconds(b));
}

/**
 * Fills in what was not chosen: above all, the cheapest multiplier that makes the threshold mean
 * what it says. The result has yet to pass `checkSettings`.
 */
export function settingsFor(chosen: Partial<Settings>): Settings {
  const { parties, bits, purpose } = DEFAULT_SETTINGS;
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  const basics = { parties, bits, purpose, ...(Object.fromEntries(given) as Partial<Settings>) };
  const settings = {
    threshold: usualThreshold(basics),
    multiplier: DEFAULT_SETTINGS.multiplier,
    ...basics,
  };
  if (chosen.multiplier || !keySizes(true).includes(settings.bits)) return settings;
  return { ...settings, multiplier: fittingMultipliers(settings)[0] ?? settings.multiplier };
}

/** A modulus has no shares to lose. */
function usualThreshold({ parties, purpose }: Pick<Settings, 'parties' | 'purpose'>): number {
  return PURPOSES[purpose].hasShares ? suggestedThreshold(parties) : parties;
}

/**
 * More than half, so that any two groups who can decrypt have a holder in common. For an even number
 * of holders that is more than Shamir's multiplier resists, so they get `ot`. A reshare
 * gives the key's `present` threshold, which it does not lower unasked.
 */
export function suggestedThreshold(parties: number, present = 2): number {
  return Math.max(present, Math.floor(parties / 2) + 1);
}

/** What a threshold at either end of its range puts at risk. */
export function describeThreshold({
  parties,
  threshold,
}: Pick<Settings, 'parties' | 'threshold'>): string | undefined {
  if (threshold === parties)
    return 'With everyone needed, one lost share file loses the key for good.';
  if (threshold >= suggestedThreshold(parties)) return undefined;
  return 'With half or fewer, two groups of holders can each decrypt without the other knowing.';
}

/** Such as "about 20 seconds, and each holder sends about 60 MB". */
export function describeCost(settings: Settings): string {
  const { megabytes, seconds } = costOf(settings);
  // All of the holders' traffic crosses a coordinator's one line, which then sets the pace.
  const carried = isCoordinated(settings) ? settings.parties * megabytes : 0;
  const time = roughTime(Math.max(seconds, carried / UPLOAD_MEGABYTES_PER_SECOND));
  return `about ${time}, and each holder sends about ${roughSize(megabytes)}`;
}

export function describeCoordinatorCost(settings: Settings): string {
  const traffic = roughSize(settings.parties * costOf(settings).megabytes);
  return `about ${traffic} each way, so a fast line there shortens the wait`;
}

function rough(value: number): string {
  return Number(value.toPrecision(value < 100 ? 1 : 2)).toLocaleString('en');
}

function roughTime(seconds: number): string {
  return seconds < 95 ? `${rough(Math.max(2, seconds))} seconds` : `${rough(seconds / 60)} minutes`;
}

function roughSize(megabytes: number): string {
  return megabytes < 995 ? `${rough(megabytes)} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
}
