// Runs the chosen benchmarks, one at a time, and prints their figures.
import { BENCHMARKS, chosen } from './benchmarks.ts';

function rounded(_: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isInteger(value)
    ? Number(value.toPrecision(4))
    : value;
}

function lines(value: unknown, indent: string): string[] {
  return Object.entries(value as object)
    .filter(([, inner]) => inner !== undefined)
    .flatMap(([name, inner]) =>
      typeof inner === 'object' && inner !== null
        ? [`${indent}${name}`, ...lines(inner, `${indent}  `)]
        : [`${`${indent}${name}`.padEnd(36)}${rounded(name, inner)}`],
    );
}

const { names, json, options } = chosen();
const reports: Record<string, unknown> = {};
for (const name of names) {
  console.error(`Measuring ${name}…`);
  reports[name] = await BENCHMARKS[name]?.measure(options);
  if (!json) console.log(lines({ [name]: reports[name] }, '').join('\n'));
}
const only = names.length === 1 ? Object.values(reports)[0] : reports;
if (json) console.log(JSON.stringify(only, rounded));
