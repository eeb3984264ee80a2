import { InvalidArgumentError, Option } from 'commander';

export function wholeNumber(typed: string): number {
  if (!/^\d{1,9}$/.test(typed)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(typed);
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function keyOption(): Option {
  return new Option('--key <PUBLIC>', 'the public key file').makeOptionMandatory();
}
