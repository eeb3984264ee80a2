import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keyFacts } from '../keys/facts.ts';
import { describeOther } from '../services/inspect/inspect.ts';
import { invitationRows } from '../sheets/invitees/invitations.ts';
import { resultTables } from '../sheets/results/tables.ts';
import { stacked, template, toCsv } from '../sheets/write.ts';
import { refusal, SAMPLES, sample, sampleText } from '../testing/samples.ts';
import { oneSheet } from '../testing/tables.ts';
import { safeSheet } from '../wording/safe-sheet.ts';
import { isLocked } from './age.ts';
import { loadKey, loadOne } from './load.ts';
import { fragmentFor } from './tally/links.ts';

const fixture = (path) => readFileSync(join(SAMPLES, '..', path));
const fileOf = (content) => new File([content], 'dropped');
const tally = await loadOne(fileOf(fixture('tally/tally.json')), 'tally');
async function resultIn(path) {
  const { request, result } = await loadOne(fileOf(fixture(path)), 'tally-record');
  return stacked(resultTables(request.tally.definition, result));
}
const personal = fragmentFor(tally, { name: 'Ada', secret: new Uint8Array(32) });
const { title, lead } = safeSheet(
  keyFacts(await loadKey(sample('public-key.json'))),
  1,
  new Date(),
);
const sheet = `${title}\n${lead}\n`;
const columns = [{ name: 'Pay' }, { name: 'Hours' }];
const crowd = Array.from({ length: 1000 }, (_, i) => ({ name: `Ada ${i}`, fragment: personal }));

const TABLES = [
  [await resultIn('tally/record.json'), /tally's result/, false],
  [await resultIn('tally/groups-record.json'), /tally's result/, false],
  [await resultIn('tally-compact/election-record.json'), /tally's result/, false],
  [invitationRows([{ name: 'Ada', fragment: personal }], 'http://localhost/'), /personal/, true],
  [invitationRows(crowd, 'http://localhost/'), /personal/, true],
];

test.each([
  ...TABLES.flatMap(([rows, ...rest]) => [toCsv, oneSheet].map((write) => [write(rows), ...rest])),
  [toCsv(await resultIn('tally-compact/study-record.json')), /tally's result/, false],
  ['{"kind":"study","count":5}', /tally's result/, false],
  [fixture('../examples/study/definition.yaml'), /definition of a tally/, false],
  [toCsv(template({ columns })), /template/, false],
  [toCsv(template({ columns, groups: ['North', 'South'] })), /template/, false],
  [oneSheet(template({ columns })), /template/, true],
  [fixture('tally/entries.zip'), /copy of a tally/, true],
  [fixture('tally/copy.secret.zip'), /copy of a tally/, true],
  [`Your link: http://localhost/${personal}\n${sampleText('public-key.json')}`, /personal/, true],
  [`http://localhost/${fragmentFor(tally)}\n`, /saved Keymoot link/, true],
  [`http://localhost/#/room/${'A'.repeat(43)}\n`, /saved Keymoot link/, true],
  [sheet, /sheet that goes with/, false],
  ['41\n', /plain numbers/, true],
  [Buffer.from('\ufeff-49.90\r\n7\r\n', 'utf16le'), /plain numbers/, true],
  ['{"values":["41"]}\n', /plain numbers/, true],
  ['{"count":3,"totals":{"Soup":"3"},"abstentions":0}\n', /tally's result/, false],
  ['Keymoot 0.1.0\nBrowser: Chrome/140, 2 cores\n', /report on a connection/, false],
])('download %# is named', async (content, title, secret) => {
  expect(await describeOther(fileOf(content))).toMatchObject({
    title: expect.stringMatching(title),
    secret,
  });
});

test.each([
  '',
  'Dear all,\r\n',
  'name,pay\r\nAda,5\r\n',
  'PK\x03\x04 and nothing more',
  `${'7'.repeat(1200)}\n`,
  sampleText('list.json'),
  sheet + sampleText('share-1.secret.json'),
  sheet + fixture('locked/share-1.secret.json.age'),
  `Join at http://localhost/${fragmentFor(tally)}\n${sampleText('public-key.json')}`,
])('file %# is none of them', async (content) => {
  expect(await describeOther(fileOf(content))).toBeUndefined();
});

test('one in the wrong place is named there too', async () => {
  expect((await refusal(loadKey(fileOf('41\n')))).message).toMatch(/but this is a list of plain/);
});

test("text that only mentions age's first line is not under a passphrase", async () => {
  const program = 'const start = "-----BEGIN AGE ENCRYPTED FILE-----", end = "-----END";';
  expect(await isLocked(fileOf(program))).toBe(false);
});
