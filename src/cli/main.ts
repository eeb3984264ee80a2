import { readdir } from 'node:fs/promises';
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { preventDeadlock } from '../platform/node/deadlock.ts';
import { fail, guardProcess } from './exit.ts';
import { homeFolder, SEATS } from './home.ts';
import { printText } from './terminal.ts';

/** Gives a command its arguments, options and action. */
type Define = (command: Command) => void;

/** Only the command that was asked for is loaded, which keeps start-up quick. */
const COMMANDS: Readonly<Record<string, () => Promise<Define>>> = {
  serve: async () => (await import('./commands/serve.ts')).serve,
  box: async () => (await import('./commands/box.ts')).box,
  host: async () => (await import('./commands/room.ts')).host,
  join: async () => (await import('./commands/room.ts')).join,
  refresh: async () => (await import('./commands/change.ts')).refresh,
  reshare: async () => (await import('./commands/change.ts')).reshare,
  rescue: async () => (await import('./commands/rescue.ts')).rescue,
  simulate: async () => (await import('./commands/simulate.ts')).simulateCommand,
  encrypt: async () => (await import('./commands/numbers.ts')).encryptCommand,
  add: async () => (await import('./commands/numbers.ts')).addCommand,
  multiply: async () => (await import('./commands/numbers.ts')).multiplyCommand,
  share: async () => (await import('./commands/share.ts')).share,
  combine: async () => (await import('./commands/combine.ts')).combineCommand,
  ask: async () => (await import('./commands/ask.ts')).ask,
  keygen: async () => (await import('./commands/owner.ts')).keygen,
  decrypt: async () => (await import('./commands/owner.ts')).decrypt,
  export: async () => (await import('./commands/numbers.ts')).exportList,
  tally: async () => (await import('./commands/tally.ts')).tally,
  sign: async () => (await import('./commands/sign.ts')).sign,
  'check-up': async () => (await import('./commands/check-up.ts')).checkUp,
  verify: async () => (await import('./commands/verify.ts')).verifyCommand,
  'public-key': async () => (await import('./commands/public-key.ts')).publicKey,
};

function commandsNeededFor([first = '']: readonly string[]): [string, () => Promise<Define>][] {
  if (first === '--version') return [];
  const all = Object.entries(COMMANDS);
  const named = all.filter(([name]) => name === first);
  return named.length > 0 ? named : all;
}

/** Any command does this, since whoever was killed in a room may never enter another. */
async function eraseExpiredSeats(): Promise<void> {
  if ((await readdir(homeFolder(SEATS))).length === 0) return;
  await (await import('./seat/seats.ts')).SeatFolder.releaseExpired();
}

async function main(args: readonly string[]): Promise<void> {
  const program = new Command('keymoot')
    .description(
      'Make a threshold key with no dealer. Add encrypted numbers and reveal only the total, or sign.',
    )
    .version(manifest.version, '--version', 'print the version')
    // Commander's errors go to `fail`, which makes them plain text and sets the exit status.
    .configureOutput({ writeOut: printText, outputError: () => {} })
    .exitOverride();
  for (const [name, load] of commandsNeededFor(args)) (await load())(program.command(name));
  // Only now, since Node's own modules load more slowly once a flag has changed.
  preventDeadlock();
  // A home that is absent or read-only is for the commands that need it to report.
  await eraseExpiredSeats().catch(() => {});
  await program.parseAsync(args, { from: 'user' });
}

guardProcess();
main(process.argv.slice(2)).catch(fail);
