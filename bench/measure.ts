// Runs the chosen benchmarks, one at a time, and prints their figures.
import { BENCHMARKS, readArguments } from './benchmarks.ts';

function rounded(_: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isInteger(value)
    ? Number(value.toPrecision(4))
    : value;
}

function lines(value: unknown, indent: string): string[] {
  return Object.entries(value as object).flatMap(([name, inner]) =>
    typeof inner === 'object' && inner !== null
      ? [`${indent}${name}`, ...lines(inner, `${indent}  `)]
      : [`${`${indent}${name}`.padEnd(36)}${rounded(name, inner)}`],
  );
}

const { names, json, options } = readArguments();
const reports: Record<string, unknown> = {};
for (const name of names) {
  console.error(`Measuring ${name}…`);
  reports[name] = await BENCHMARKS[name]?.measure(options);
}
const only = names.length === 1 ? Object.values(reports)[0] : reports;
console.log(json ? JSON.stringify(only, rounded) : lines(reports, '').join('\n'));
