// `keymoot simulate` stays under 2 GB with 12 and 16 holders, who all broadcast ring elements.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { builtCli } from '../scripts/paths.mjs';
import { scratchFolder } from './processes.ts';

const MAX_MEGABYTES = 2000;
const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

for (const parties of [12, 16]) {
  const settings = ['--parties', `${parties}`, '--threshold', `${parties / 2 + 1}`];
  const command = [
    builtCli,
    'simulate',
    ...settings,
    '--multiplier',
    'lattice',
    '--json',
    '--out',
    scratchFolder(),
  ];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', REPORT_PEAK, ...command],
    { encoding: 'utf8' },
  );
  assert.equal(status, 0, stderr);
  const [figures = '', kibibytes] = stdout.split('\n');
  const peak = Math.round((Number(kibibytes) * 1024) / 1e6);
  console.log(`${parties} holders, ${JSON.parse(figures).candidates} candidates: peak ${peak} MB.`);
  assert(peak < MAX_MEGABYTES);
}
