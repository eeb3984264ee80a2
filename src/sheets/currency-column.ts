import type { Findings } from './findings.ts';
import { addressOf, type Line, quoted } from './grid.ts';

const SAME_CURRENCY: Readonly<Record<string, string>> = { EUR: '€', GBP: '£', US$: '$', USD: '$' };
const HEADER =
  /^(currency( code)?|curr?\.?|ccy|währung|devise|moneda|moeda|valuta|waluta|měna|通貨|币种)$/iu;

/** One spelling for a currency's sign and its code. */
export function currencyOf(written: string): string {
  return SAME_CURRENCY[written] ?? written;
}

/** A column that names each row's currency, which the figures themselves then do not show. */
export class CurrencyColumn {
  readonly #place: number | undefined;
  #first: string | undefined;

  constructor(header: Line) {
    this.#place = [...header.cells].find(([, { text }]) => HEADER.test(text.trim()))?.[0];
  }

  /** For each row that counts. */
  check(line: Line, findings: Findings): void {
    if (this.#place === undefined) return;
    const text = line.cells.get(this.#place)?.text.trim().toUpperCase();
    if (!text) return;
    this.#first ??= text;
    if (currencyOf(text) === currencyOf(this.#first)) return;
    const fault = `names the currency ${quoted(text)}, but the figures further up are in ${quoted(this.#first)}. If they are all in one currency, delete this column`;
    findings.problem(addressOf(line, this.#place), fault, 'currency');
  }
}
