// A coordinator room over real WebRTC: `keymoot host` and 24 `keymoot join`s, each a command of its
// own, make a 2048-bit key, and the last k of them decrypt. KEYMOOT_SEATS sets another number.
// Each seat takes about a third of a gigabyte.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf, processFile } from '../scripts/children.ts';
import { requirePrivateNetwork } from '../scripts/namespace.ts';
import { builtCli } from '../scripts/paths.mjs';
import { oneTo } from '../src/codec/lists.ts';
import { type Daemon, daemon, listensOn, scratchFolder } from './processes.ts';

const SEATS = Number(process.env.KEYMOOT_SEATS ?? 24);
const THRESHOLD = Math.floor(SEATS / 2) + 1;
const PORT = 8080;
/** One machine does every holder's work, and a search is a matter of luck. */
const LIMIT_MS = 90 * 60_000;
const REPORT_MS = 30_000;
const SECRET = '20240229';

requirePrivateNetwork();
const folder = scratchFolder();
const home = { KEYMOOT_HOME: join(folder, 'home') };
const keymoot = (...words: string[]): string[] => [process.execPath, builtCli, ...words];
const seat = (name: string): string[] => ['--name', name, '--out', join(folder, name), '--yes'];
const found = (one: Daemon, pattern: RegExp): string | undefined => pattern.exec(one.output())?.[1];
const lastLine = (one: Daemon): string | undefined => one.output().trim().split('\n').at(-1);

function run(...words: string[]): string {
  const env = { ...process.env, ...home };
  const options = { cwd: folder, env, stdio: 'pipe' } as const;
  return execFileSync(process.execPath, [builtCli, ...words], options).toString();
}

type Usage = Record<'megabytes' | 'cpuSeconds', number>;

/** The latest figures of each command's processes, by their ids, since they go when one ends. */
const usage = new Map<Daemon, Map<number, Usage>>();

function usageOf(pid: number): Usage | undefined {
  const peak = /VmHWM:\s*(\d+)/.exec(processFile(pid, 'status'))?.[1];
  const [user, system] = processFile(pid, 'stat').split(' ').slice(13, 15).map(Number);
  if (!peak || user === undefined || system === undefined) return undefined;
  return { megabytes: Number(peak) / 1000, cpuSeconds: (user + system) / 100 };
}

/** Says whether it is still running. */
function sample(one: Daemon): boolean {
  const known = usage.get(one) ?? new Map<number, Usage>();
  usage.set(one, known);
  const [own] = [one.pid, ...childrenOf(one.pid)].map((pid) => {
    const latest = usageOf(pid);
    if (latest) known.set(pid, latest);
    return latest;
  });
  return own !== undefined;
}

/** All that this namespace has sent, packet headers included. */
function megabytesCarried(): number {
  const devices = processFile(process.pid, 'net/dev').trim().split('\n').slice(2);
  return devices.reduce((total, line) => total + Number(line.trim().split(/[:\s]+/)[9]) / 1e6, 0);
}

/** A second would make a key too, and so hide a fault. */
function attempts(): number {
  return hub.output().split('Everyone has accepted').length - 1;
}

/** Waits until everyone has said this, and gives the seconds that it took. */
async function untilAllSay(pattern: RegExp): Promise<number> {
  const started = performance.now();
  for (let reported = started; ; await sleep(250)) {
    const ended = everyone.filter((one) => !sample(one));
    const silent = everyone.filter((one) => !pattern.test(one.output()));
    const now = performance.now();
    if (silent.length === 0) return (now - started) / 1000;
    const failed = silent.find((one) => ended.includes(one));
    assert(attempts() <= 1, `The first attempt failed:\n${hub.output()}`);
    if (failed) await sleep(1000);
    if (failed) assert.match(failed.output(), pattern);
    assert(now - started < LIMIT_MS, `The time is up:\n${hub.output()}`);
    if (now - reported < REPORT_MS) continue;
    reported = now;
    console.error(`${Math.round((now - started) / 1000)} s: ${lastLine(hub)}`);
  }
}

await daemon(keymoot('serve', '--port', `${PORT}`), listensOn('127.0.0.1', PORT));
const settings = [
  '--parties',
  `${SEATS}`,
  '--threshold',
  `${THRESHOLD}`,
  '--multiplier',
  'lattice',
];
const hub = await daemon(
  keymoot('host', `127.0.0.1:${PORT}`, ...settings, '--coordinate', ...seat('Hub')),
  (output) => /#\/crowd\/\S+\n/.test(output),
  home,
);
const link = found(hub, /(http\S+)/) as string;
const opened = performance.now();
const holders: Daemon[] = [];
for (const j of oneTo(SEATS)) {
  const isSeated = (output: string): boolean => output.includes('Holders, ');
  holders.push(await daemon(keymoot('join', link, ...seat(`Seat-${j}`)), isSeated, home));
}
const everyone = [hub, ...holders];

await untilAllSay(/Everyone has accepted/);
const lobbySeconds = (performance.now() - opened) / 1000;
const seconds = await untilAllSay(/Made the key[\s\S]*Key fingerprint/);
const carried = megabytesCarried();
for (const shared of [/Safety words +(.+)/, /Key fingerprint +(.+)/]) {
  assert.deepEqual(
    everyone.map((one) => found(one, shared)),
    everyone.map(() => found(hub, shared) ?? 'missing'),
  );
}
await untilAllSay(/Everyone has saved|Do not rely/);
assert.match(hub.output(), /Everyone has saved/);

const key = join('Hub', 'public-key.json');
writeFileSync(join(folder, 'number.json'), run('encrypt', '--key', key, SECRET));
const answers = oneTo(SEATS)
  .slice(-THRESHOLD)
  .map((j) => {
    const share = join(`Seat-${j}`, `share-${j}.secret.json`);
    const answer = run('share', '--share', share, '--yes', 'number.json');
    writeFileSync(join(folder, `answer-${j}.json`), answer);
    return `answer-${j}.json`;
  });
assert.equal(run('combine', '--key', key, 'number.json', ...answers).trim(), SECRET);

const used = (one: Daemon, figure: keyof Usage): number =>
  [...(usage.get(one)?.values() ?? [])].reduce((total, part) => total + part[figure], 0);
const most = (people: Daemon[], figure: keyof Usage): number =>
  Math.round(Math.max(...people.map((one) => used(one, figure))));
const sum = (figure: keyof Usage): number =>
  everyone.reduce((total, one) => total + used(one, figure), 0);
const tried = [...hub.output().matchAll(/([\d,]+) candidates? tried/g)].at(-1)?.[1] ?? 'uncounted';
console.log(`${THRESHOLD} of ${SEATS} at 2048 bits, over WebRTC, and ${THRESHOLD} decrypt.`);
console.table({
  'Seconds to fill the lobby, one by one': Math.round(lobbySeconds),
  'Seconds to make the key': Math.round(seconds),
  'Candidates, at the last report': tried,
  'MB on the wire for each holder, both ways': Math.round(carried / SEATS),
  'Everyone, CPU seconds': Math.round(sum('cpuSeconds')),
  'Everyone, sum of peak MB': Math.round(sum('megabytes')),
  'Coordinator, CPU seconds': most([hub], 'cpuSeconds'),
  'Coordinator, peak MB': most([hub], 'megabytes'),
  'Busiest holder, CPU seconds': most(holders, 'cpuSeconds'),
  'Largest holder, peak MB': most(holders, 'megabytes'),
});
process.exit();
