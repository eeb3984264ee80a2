// Runs a command in a network namespace of its own, which ends with the command.
import { namespacePrefix } from './namespace.ts';
import { run } from './run.mjs';

const command = process.argv.slice(2);
if (command.length === 0) {
  console.error('Usage: tsx scripts/isolate.ts COMMAND...');
  process.exit(2);
}
process.exitCode = await run([...namespacePrefix(), ...command]);
