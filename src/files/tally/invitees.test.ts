import { expect, test } from 'vitest';
import { inviteesIn } from './invitees.ts';

const read = (content) => inviteesIn(new File([content], 'names.csv'));

test.each([
  'Doe, Jo\nZoë',
  'Name\r\n"Doe, Jo"\r\n\r\n Zoë ;\r\n',
  'sep=;\nThe board\n\nname\nDoe, Jo\nZoë',
  'The board\nRole;NAME\nChair;Doe, Jo\n;Zoë',
  'Name,Email\n"Doe, Jo",jo@example.org\nZoë,',
  '"Doe,\r\nJo";\r\nZoë',
  'Name,Role\n"Doe,\nJo",Chair\nZoë,',
  Buffer.from('\ufeffDoe, Jo\r\nZoë', 'utf16le'),
  Buffer.from('Doe, Jo\r\nZoë', 'latin1'),
])('list %# gives the same names', async (content) => {
  expect(await read(content)).toEqual(['Doe, Jo', 'Zoë']);
});

test('a quote that is never closed joins no lines', async () => {
  expect(await read('"Ben ""B"" Bell"\n"Ada\nCy')).toEqual(['Ben "B" Bell', '"Ada', 'Cy']);
});

test('a row without a name, and a workbook, are refused', async () => {
  await expect(read('Name,Role\nAda,Chair\n,Clerk')).rejects.toThrow(
    'names.csv: Row 3 has no name.',
  );
  await expect(read('PK\x03\x04\0\0')).rejects.toThrow(/Save it as CSV/);
});
