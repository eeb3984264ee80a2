import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { SAMPLES } from '../../testing/samples.ts';
import { Workspace } from '../testing/run.ts';

const cli = new Workspace();
const KEY = '--key key/public-key.json';
const NEW = `keymoot tally new ${KEY} --min 3`;
/** The sample tallies were defined on this one. */
const GENERAL_KEY = '--key public-key.json';

/** Runs shell lines with state in the folder `home`, and stops at the first that fails. */
function run(home, ...lines) {
  return cli.shell(`export KEYMOOT_HOME=${home}; ${lines.join(' && ')}`);
}

async function succeed(home, ...lines) {
  const outcome = await run(home, ...lines);
  expect(outcome.status, outcome.stderr).toBe(0);
  return outcome;
}

/** On the holder's own word, unless other `steps` are given. */
function share(holder, request, steps) {
  const alone = [1, 2, 3].flatMap((j) => (j === holder ? [] : `--without ${j}`)).join(' ');
  return `keymoot share --share key/share-${holder}.secret.json --yes ${steps ?? `--have-no-record ${alone}`} ${request}`;
}

const write = (name, text) => writeFileSync(cli.path(name), text);
const read = (name) => readFileSync(cli.path(name), 'utf8');

cpSync(join(SAMPLES, '../tally'), cli.path('sample'), { recursive: true });
cpSync(join(SAMPLES, '../tallies-key'), cli.path('key'), { recursive: true });

test('a poll runs from definition to result, and a second total is refused', async () => {
  const vote = (name, choice) => `keymoot tally enter poll --name ${name} ${choice} > ${name}`;
  const closing = await succeed(
    'one',
    `${NEW} --open --options 'Yes, No,__proto__' > poll`,
    vote('ada', '--choice No'),
    vote('ben', '--choice no'),
    vote('cy', '--abstain'),
    vote('dee', '--choice Yes'),
    'keymoot tally close poll ada ben cy dee list.json > four',
  );
  expect(closing.stderr).toMatch(
    /^list.json: A tally entry is needed here.*\nCounting 4 entries\./m,
  );
  const four = JSON.parse(read('four'));
  write('three', JSON.stringify({ ...four, entries: four.entries.slice(0, 3) }));

  expect(await run('first', share(1, 'three', ''))).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(
      /no record.*--have-no-record.*Holder 2 and Holder 3 have not.*--without 2 for Holder 2/s,
    ),
  });
  const asked = await succeed('first', `${share(1, 'three')} > part1`);
  expect(asked.stderr).toMatch(/Entered +ada, ben and cy\n.*Going without +Holder 2 and Holder 3/s);
  const combined = await succeed(
    'third',
    `${share(3, 'three')} > part3`,
    `keymoot combine ${KEY} three part1 part3 --json`,
    `keymoot combine ${KEY} three part1 part3`,
  );
  expect(combined.stdout).toBe(
    '{"count":3,"totals":{"Yes":"0","No":"2","__proto__":"0"},"abstentions":1}\n0\n2\n0\n',
  );

  const checked = await succeed(
    'third',
    `keymoot tally record ${KEY} three part1 part3 > all`,
    'keymoot verify all',
  );
  expect(checked.stdout).toContain(
    'Holder 3 answered without the endorsement of Holder 1 and Holder 2.',
  );

  const mine = '--share key/share-1.secret.json';
  await succeed('first', `keymoot tally export-record ${mine} > moved`);
  const again = await run(
    'moved-to',
    `keymoot tally import-record ${mine} moved`,
    share(1, 'four', ''),
  );
  expect(again).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/total of 3 entries/),
  });

  const racing = await Promise.all(
    ['three', 'four'].map((request) => run('second', share(2, request))),
  );
  expect(racing.filter(({ stdout }) => stdout !== '').length).toBeLessThan(2);
});

test('an invitee enters a spreadsheet by their personal link', async () => {
  write('names', '\ufeffName\r\nAda\r\n=Ben\r\nCy\r\n');
  const sum = '--column pay:-0.1..0.1 --max-rows 2 --invitees names --links links.csv';
  await succeed('org', `${NEW} ${sum} --url https://k.example/a/ > sum`);
  expect(read('links.csv')).toMatch(
    /^\ufeffName,Link\r\nAda,https:\/\/k.example\/a\/#\/tally\/[\w-]+\r\n'=Ben,/,
  );
  expect(statSync(cli.path('links.csv')).mode & 0o077).toBe(0);

  write('link', read('links.csv').match(/https\S+/)[0]);
  write('table', 'Who;PAY\nA;-0,1\nB;');
  const enter = 'keymoot tally enter link --table table';
  expect(await run('org', enter)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/B3.*--blanks zero/s),
  });
  const { stdout, stderr } = await succeed(
    'org',
    `${enter} --blanks zero > entry`,
    'keymoot tally check sum entry',
  );
  const [receipt] = stderr.match(/(?<=Your receipt +)\S+/);
  expect(stdout).toBe(`${receipt}  Ada\nNo entry from =Ben and Cy.\nCounting 1 entry.\n`);
});

test('an endorsement joins those that a request has', async () => {
  const { stdout } = await succeed(
    'endorser',
    'keymoot tally endorse --share share-3.secret.json --yes --have-no-record sample/request.json > yes',
    'keymoot tally attach sample/request.json yes',
  );
  expect(JSON.parse(stdout).endorsements.map(({ index }) => index)).toEqual([2, 3]);
});

test('the two stages of a sum with groups lead to the sample record, and to a spreadsheet', async () => {
  const { request, parts } = JSON.parse(read('sample/groups-record.json'));
  const files = [{ ...request, firstStage: [] }, ...request.firstStage, ...parts];
  for (const [i, json] of files.entries()) write(`stage${i}`, JSON.stringify(json));
  const { stdout } = await succeed(
    'unused',
    `keymoot tally next ${GENERAL_KEY} stage0 stage1 stage2 > next`,
    `keymoot tally record ${GENERAL_KEY} next stage3 stage4 > record`,
    `keymoot combine ${GENERAL_KEY} next stage3 stage4 --json`,
    'keymoot tally results record --csv',
  );
  expect(read('record')).toBe(read('sample/groups-record.json'));
  const [json, csv] = stdout.split('\n\ufeff');
  expect(JSON.parse(json).groups).toEqual({
    x: { count: 3, totals: { margin: '-0.3' }, rows: 4, means: { margin: '-0.075' } },
    y: { count: 1, withheld: true },
  });
  expect(csv).toBe(
    'Group,Column,Total,Mean,Rows,Entries\r\nx,margin,-0.3,-0.075,4,3\r\ny,(Withheld),,,,fewer than 3\r\n',
  );
});

test('a result is written as a workbook, and never over a file', async () => {
  const line = 'keymoot tally results sample/groups-record.json --xlsx result.xlsx';
  await succeed('unused', line);
  const workbook = readFileSync(cli.path('result.xlsx'));
  const sheet = strFromU8(unzipSync(workbook)['xl/worksheets/sheet1.xml']);
  const numbers = [...sheet.matchAll(/(?<!t="str")><v>(.*?)<\/v>/g)].map(([, value]) => value);
  expect(numbers).toEqual(['-0.3', '-0.075', '4', '3']);
  expect(await run('unused', line)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/result.xlsx: The file already exists/),
  });
  expect(readFileSync(cli.path('result.xlsx'))).toEqual(workbook);
});

test.each([
  [`${NEW} --column pay:1-5`, 2, /NAME:LOW\.\.HIGH/],
  [`${NEW} --options a,b`, 2, /--invitees, or --open/],
  [`${NEW} --options a,b --open --invitees x --links y`, 2, /either --invitees, or --open/],
  [`${NEW} --options a,b --open ${GENERAL_KEY}`, 1, /any numbers.*--purpose tallies/],
  [`${NEW} --options a,b --open --min 2`, 1, /minimum number of entries must be from 3/],
  ['keymoot tally results sample/record.json --receipt 0000', 1, /No entry with that receipt/],
])('%s is refused', async (line, status, cause) => {
  expect(await run('unused', line)).toEqual({
    status,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});
