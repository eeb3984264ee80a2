import { abs } from '../math/integers.ts';

/** The number digits·10^exponent. */
export interface Exact {
  readonly digits: bigint;
  readonly exponent: number;
}

export type DecimalMark = 'point' | 'comma';

/** A figure as it was written, with what it means under each decimal mark that it allows. */
export interface Written {
  readonly point: Exact | undefined;
  readonly comma: Exact | undefined;
  readonly percent: boolean;
  readonly currency: string | undefined;
  /** Whether it is like 1.23E+11, which is how a spreadsheet shortens what does not fit. */
  readonly shortened: boolean;
}

const MAX_LENGTH = 120;
/** A spreadsheet shows this many digits of a binary float, and the rest is noise. */
const FLOAT_DIGITS = 15;
export const CURRENCY = new RegExp(
  `(?:[A-Z]{1,2}(?=[$¥]))?(?!¢)\\p{Sc}(?:[A-Z]{2}\\b)?|${Intl.supportedValuesOf('currency').join('|')}|kr\\.?|Fr\\.|zł|Kč|Ft|Rs\\.?|円|元`,
  'u',
);

/** Thousands come in threes, or in India in twos and a last three. */
function grammar(mark: string, other: string): RegExp {
  const threes = `[1-9]\\d{0,2}(?<gap>[${other} '])\\d{3}(?:\\k<gap>\\d{3})*`;
  const lakhs = other === ',' ? '|[1-9]\\d?(?:,\\d\\d)+,\\d{3}' : '';
  return new RegExp(
    `^(?=[${mark}]?\\d)(?<whole>\\d*|${threes}${lakhs})(?:[${mark}](?<fraction>\\d*))?(?:[eE](?<power>[+-]?\\d{1,3}))?$`,
  );
}

const GRAMMARS = { point: grammar('.', ','), comma: grammar(',', '.') };

function exactOf(text: string, mark: DecimalMark, negative: boolean): Exact | undefined {
  const parts = GRAMMARS[mark].exec(text)?.groups;
  if (!parts) return undefined;
  const { whole = '', fraction = '', power = '0', gap } = parts;
  if (gap && parts.power) return undefined;
  const size = BigInt(whole.replace(/\D/g, '') + fraction);
  return { digits: negative ? -size : size, exponent: Number(power) - fraction.length };
}

/** Nothing if it is not a figure. */
export function parseWritten(raw: string): Written | undefined {
  if (raw.length > MAX_LENGTH) return undefined;
  const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d\d?))?$/.exec(raw) ?? [];
  // Most figures are this plain, and a table may have millions.
  if (whole) {
    const point = { digits: BigInt(whole + fraction), exponent: -fraction.length };
    const comma = fraction ? undefined : point;
    return { point, comma, percent: false, currency: undefined, shortened: false };
  }
  const text = raw
    // Not NFKC as a whole, which would turn a footnote's ¹ into a digit.
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[\u00a0\u2007\u2009\u202f]/g, ' ')
    .replace(/[−–‒‐‑]/g, '-')
    .replace(/’/g, "'")
    .replace(/^'|^="(.*)"$/, '$1')
    // "12.-" is twelve and no cents.
    .replace(/(?<=\d)[.,]-{1,2}(?=$| )/, '');
  const currency = CURRENCY.exec(text)?.[0];
  const [, before = '', body = '', after = ''] =
    /^([ (+-]*)([\d.,](?:.*[\d.,])?)([ )%-]*)$/.exec(text.replace(CURRENCY, ' ')) ?? [];
  const signs = `${before}#${after}`.replace(/ /g, '');
  const percent = signs.includes('%');
  const sign = signs.replace('%', '');
  if (!['#', '+#', '-#', '#-', '(#)'].includes(sign)) return undefined;
  const negative = !['#', '+#'].includes(sign);
  const [point, comma] = [exactOf(body, 'point', negative), exactOf(body, 'comma', negative)];
  const either = point ?? comma;
  if (!either) return undefined;
  return { point, comma, percent, currency, shortened: body.includes('E+') && either.exponent > 0 };
}

/** A workbook's number, less the noise of binary floats: 0.30000000000000004 is 0.3. */
export function parseStored(text: string, places: number): Exact | undefined {
  const signed = (decimal: string): Exact | undefined =>
    exactOf(decimal.replace(/^-/, ''), 'point', decimal.startsWith('-'));
  const float = Number(text);
  if (text.length > MAX_LENGTH || !Number.isFinite(float) || !signed(text)) return undefined;
  if (/^-?\d+$/.test(text)) return signed(text);
  const noiseIsBelowPlaces = Math.abs(float) < 10 ** (FLOAT_DIGITS - places - 1);
  return signed(noiseIsBelowPlaces ? float.toPrecision(FLOAT_DIGITS) : String(float));
}

export function shifted({ digits, exponent }: Exact, by: number): Exact {
  return { digits, exponent: exponent + by };
}

/** In units of the last place. If that is not exact, halves round away from zero, as in a spreadsheet. */
export function scaledFigure(
  { digits, exponent }: Exact,
  places: number,
): { readonly value: bigint; readonly exact: boolean } {
  const shift = exponent + places;
  if (shift >= 0) return { value: digits * 10n ** BigInt(shift), exact: true };
  const unit = 10n ** BigInt(-shift);
  const size = (abs(digits) + unit / 2n) / unit;
  return { value: digits < 0n ? -size : size, exact: digits % unit === 0n };
}
