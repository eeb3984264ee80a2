// Runs cases in a process of their own, so that a hang or a crash can be seen and survived.
import { writeSync } from 'node:fs';
import { isRefusal } from '../../src/codec/error.ts';
import { MAX_CPU_SECONDS, MAX_MEGABYTES, type Plan, type Report } from './campaign.ts';
import { ceremonyTargets } from './ceremonies.ts';
import { type Attempt, Dice, type Target } from './dice.ts';
import { fileTargets, kindsWithoutSample } from './files.ts';
import { messageTargets } from './messages.ts';
import { roomTargets } from './rooms.ts';
import { sheetTargets } from './sheets.ts';
import { signallingTargets } from './signalling.ts';
import { visitTargets } from './visits.ts';

/** A refusal is a sentence or two, with nothing in it that a terminal would act on. */
const READABLE = /^[^\p{Cc}\p{Cs}\u202a-\u202e]{1,600}$/u;

/** Not buffered, so that the last case is known even if it never returns. */
function report(event: Report): void {
  writeSync(3, `${JSON.stringify(event)}\n`);
}

async function isAccepted(attempt: Attempt, name: string): Promise<boolean> {
  try {
    return await attempt(new Dice(name));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (READABLE.test(error.message)) return false;
    throw new Error(`An unreadable refusal: ${JSON.stringify(error.message.slice(0, 200))}`);
  }
}

async function runCase({ isSlow }: Target, attempt: Attempt, name: string): Promise<void> {
  const before = process.cpuUsage();
  try {
    const accepted = await isAccepted(attempt, name);
    const { user, system } = process.cpuUsage(before);
    const seconds = (user + system) / 1e6;
    if (!isSlow && !plan.isQuick && seconds > MAX_CPU_SECONDS)
      throw new Error(`It took ${seconds} s.`);
    report({ accepted, seconds });
  } catch (error) {
    report({ fault: (error as Error).stack?.slice(0, 1200) ?? String(error) });
  }
  // The heap has a cap of its own, but buffers lie outside it.
  if (process.resourceUsage().maxRSS > MAX_MEGABYTES * 1024) throw new Error('Out of memory.');
}

const plan: Plan = JSON.parse(process.argv[2] as string);
const targets = [
  ...fileTargets,
  ...sheetTargets,
  ...messageTargets,
  ...signallingTargets,
  ...visitTargets,
  ...ceremonyTargets,
  ...roomTargets,
]
  .filter(({ name }) => new RegExp(plan.only ?? '').test(name))
  .filter(({ name }) => !plan.done?.includes(name))
  .filter(({ isSlow }) => !(isSlow && plan.isQuick))
  .map((target) => ({ ...target, cases: Math.floor(target.cases / (plan.isQuick ? 40 : 1)) }))
  .filter(({ cases }) => cases > 0);

report({ kindsWithoutSample });
for (const target of targets) {
  report({ target: target.name, index: -1 });
  const attempt = await target.prepare();
  const first = plan.case ?? 0;
  const count = plan.case === undefined ? target.cases : 1;
  for (let index = first; index < first + count; index++) {
    report({ target: target.name, index });
    await runCase(target, attempt, `${plan.seed} ${target.name} ${index}`);
  }
  report({ finished: target.name });
}
process.exit();
