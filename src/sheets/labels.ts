// What a row's label says about whether it is a summary.

/**
 * - `total`: the whole label is a word for a total.
 * - `total or name`: so it is, but people are called that too, or the row has other text.
 * - `hint`: such a word, or one for another statistic, is part of the label.
 */
export const LABELS = ['none', 'other', 'hint', 'total or name', 'total'] as const;
export type Label = (typeof LABELS)[number];

const MAX_LABEL_LENGTH = 80;
const TOTALS = [
  '(?:(?:sub|grand|gran|sous|sotto)[ -]?)?tota(?:ls?|le[sn]?|al|ux|lt|is)(?: g[eé]n[eé]rale?| geral)?',
  '(?:gesamt|zwischen|end)?(?:summe|ergebnis)|gesamt|insgesamt|eindtotaal|delsumma',
  'razem|ogółem|celkem|součet|spolu|ukupno|skupaj|összesen|yhteensä|kokku|kopā|iš viso|i alt',
  '(?:genel |ara )?toplam|jumlah|tổng(?: cộng)?|σύνολο|итого?|всего|разом|усього|всього|общо',
  'المجموع|الإجمالي|סה"כ|סך הכל|कुल|รวม|합계|소계|총계|[σ∑]',
].join('|');
/** These are written with no space around them. */
const UNSPACED = '合計|合计|总计|總計|総計|小計|小计';
const NAMES = 'sum(?:s|a|ma)?|somm[ae]|soma';
const STATISTICS =
  'gesamt\\p{L}+|overall|average|avg|mean|median|durchschnitt|mittelwert|moyenne|promedio|среднее|平均';

const WHOLE_TOTAL = new RegExp(`^[^\\p{L}\\d]*(?:${TOTALS}|${UNSPACED})[^\\p{L}\\d]*$`, 'iu');
const WHOLE_NAME = new RegExp(`^[^\\p{L}\\d]*(?:${NAMES})[^\\p{L}\\d]*$`, 'iu');
const PART = new RegExp(
  `(?<!\\p{L})(?:${TOTALS}|${NAMES}|${STATISTICS})(?!\\p{L})|${UNSPACED}`,
  'iu',
);

/** From the texts beside a row's figures. */
export function labelOf(texts: readonly string[]): Label {
  if (texts.length === 0) return 'none';
  if (!texts.some((text) => text.length <= MAX_LABEL_LENGTH && PART.test(text))) return 'other';
  const [whole = '', ...others] = texts.filter((text) => !/^[-+\d.,' ]{1,40}$/.test(text));
  if (WHOLE_TOTAL.test(whole)) return others.length === 0 ? 'total' : 'total or name';
  return others.length === 0 && WHOLE_NAME.test(whole) ? 'total or name' : 'hint';
}
