import unhomoglyph from 'unhomoglyph';

/** A seat, or someone who asks for one. */
export interface Named {
  readonly name: string;
}

/** What a reader passes over: spaces, punctuation, accents, and characters that draw nothing. */
const OVERLOOKED = /[\s\p{P}\p{Default_Ignorable_Code_Point}\u2800]|[\u0300-\u036f]/gu;

/** A crowd's names are compared on every event. */
const known = new WeakMap<Named, readonly string[]>();

/** The skeleton of Unicode's UTS 39, with case left out too. */
function skeleton(name: string): string {
  const plain = unhomoglyph(name.normalize('NFKD').replace(OVERLOOKED, '')).toLowerCase();
  // A capital I reads as an l, and so a small one must too.
  return unhomoglyph(plain).replace(OVERLOOKED, '').replaceAll('i', 'l');
}

/** As typed and in capitals, since a letter may look like another in one case only. */
function looksOf(one: Named): readonly string[] {
  const looks = known.get(one) ?? [skeleton(one.name), skeleton(one.name.toUpperCase())];
  known.set(one, looks);
  return looks;
}

/** The first of `others` whose name a reader could take for this one's. */
export function namesakeIn<T extends Named>(others: readonly T[], one: Named): T | undefined {
  const looks = looksOf(one);
  return others.find((other) => looksOf(other).some((look) => looks.includes(look)));
}

/**
 * Of the seats whose holders have been away too long, those that newcomers need. One that a
 * namesake asks for is never among them, since only a person can tell who that is.
 */
export function seatsToFree<T extends Named>(
  lapsed: readonly T[],
  unseated: readonly Named[],
  shortfall: number,
): T[] {
  return lapsed.filter((seat) => !namesakeIn(unseated, seat)).slice(0, Math.max(0, shortfall));
}
