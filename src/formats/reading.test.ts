import { describe, expect, test } from 'vitest';
import { refusal, sample, sampleJson, sampleText, sampleWith } from '../testing/samples.ts';
import { MAX_VALUES } from './fields.ts';
import { formatJson, parseJson } from './json.ts';
import { KINDS, loadKey, loadRequest, parse, withoutMessage } from './load.ts';

const utf16 = (text) => Buffer.from(text, 'utf16le');
const reversed = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

const RESAVED = {
  'with a byte-order mark': (text) => `\ufeff${text}`,
  'as UTF-16LE with a mark': (text) => utf16(`\ufeff${text}`),
  'as UTF-16BE with a mark': (text) => utf16(`\ufeff${text}`).swap16(),
  'as UTF-16LE': (text) => utf16(text),
  'as UTF-16BE': (text) => utf16(text).swap16(),
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'between blank lines': (text) => `\n \n${text}\n\n`,
  'in a Markdown fence': (text) => `# Our key {v2}\n\n\`\`\`json\n${text}\`\`\`\n\nThanks!\n`,
  'above a signature': (text) => `${text}\n-- \nAda :-}`,
  'quoted in a reply': (text) =>
    `Thanks.\r\n\r\nAda wrote:\r\n${text.replace(/^/gm, '> > ').replaceAll('\n', '\r\n')}`,
  'in a message that wraps its lines': (text) => `Hello,\n${text.replace(/.{72}(?=.)/g, '$&\n')}`,
  'in a saved message': (text) => `Subject: Key\r\n\r\n${text.replace(/.{75}(?=.)/g, '$&=\r\n')}`,
  'on one line': (text) => JSON.stringify(JSON.parse(text)),
  'with tabs and its fields reordered': (text) => JSON.stringify(JSON.parse(text), reversed, '\t'),
};

describe.each([
  'public-key.json',
  'share-1.secret.json',
  'transcript.json',
  'ciphertext.json',
  'list.json',
  'list-part-1.json',
])('%s reads the same', (name) => {
  test.each(Object.entries(RESAVED))('%s', async (_, resave) => {
    const resaved = new File([resave(sampleText(name))], name);
    expect(await parse(resaved, KINDS)).toEqual(await parse(sample(name), KINDS));
  });
});

test('names in any script are written as ASCII, and come back whole', () => {
  const json = { name: 'Zoë 李 🗝' };
  expect(formatJson(json)).toMatch(/^[\n -~]+$/);
  expect(parseJson(Buffer.from(formatJson(json)))).toEqual(json);
});

test.each([
  ['nothing', '', /is empty/],
  ['white space', ' \r\n', /is empty/],
  ['a table', 'a,b\n1,2\n', /not a Keymoot file/],
  ['a picture', Uint8Array.of(0xff, 0xd8, 0xff, 0xe0, 0), /not a Keymoot file/],
  ['a list', '[{"format": "keymoot/ciphertext"}]', /not a Keymoot file/],
  ['a page with a script', '<script>f({"a": b})</script>', /not a Keymoot file/],
  ['two files in one', sampleText('ciphertext.json').repeat(2), /more than one file/],
  ['a share without its first lines', sampleText('share-1.secret.json').slice(9), /damaged/],
  ['a message that is cut short', `Hello,\n${sampleText('list.json').slice(0, 900)}`, /cut short/],
  ['other JSON', '{"name": "keymoot"}', /not a Keymoot file/],
  ['a kind from the future', '{"format": "keymoot/novelty", "version": 1}', /newer version/],
  ['deep nesting', `{"a": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`, /not a Keymoot file/],
])('%s is refused by name', async (_, content, cause) => {
  const { message } = await refusal(loadRequest(new File([content], 'odd.json')));
  expect(message).toMatch(/^odd\.json: /);
  expect(message).toMatch(cause);
});

test('the message around a file is not passed on with it', async () => {
  const text = sampleText('ciphertext.json');
  const bare = await withoutMessage(new File([`Between us:\n${text}Ada`], 'mail'));
  expect(JSON.parse(await bare.text())).toEqual(JSON.parse(text));
});

test('a file name cannot carry control characters into a message', async () => {
  const { message } = await refusal(loadKey(new File([''], 'a\x1b[2J\n\u202eb')));
  expect(message).toBe('a\ufffd[2J\ufffd\ufffdb: The file is empty.');
});

describe('limits', () => {
  test('an oversized file is refused unread', async () => {
    const arrayBuffer = () => Promise.reject(new Error('read'));
    const sized = (size) => ({ name: 'big', size, arrayBuffer });
    expect((await refusal(loadKey(sized(4 * 2 ** 20 + 1)))).message).toMatch(/limit is 4 MiB/);
    expect((await refusal(loadRequest(sized(64 * 2 ** 20 + 1)))).message).toMatch(/64 MiB/);
    expect((await refusal(loadKey(sized(10)))).message).toMatch(/cannot be read/);
  });

  test('each kind has its own', async () => {
    const padded = new File([sampleText('ciphertext.json'), ' '.repeat(2 ** 16)], 'padded');
    expect((await refusal(loadRequest(padded))).message).toMatch(/limit is 64 KiB/);
  });

  test('a list holds so many numbers and no more', async () => {
    const listOf = (count) =>
      sampleWith('list.json', { values: Array(count).fill({ v: '2', e: 0, bound: '1' }) });
    expect(await loadRequest(listOf(MAX_VALUES))).toHaveLength(MAX_VALUES);
    for (const count of [0, MAX_VALUES + 1]) {
      expect((await refusal(loadRequest(listOf(count)))).message).toMatch(/"values" field/);
    }
  });

  test('millions of tiny values are refused before they fill the memory', async () => {
    const crowded = new File([`{"values": [${'{},'.repeat(4_000_000)}{}]}`], 'crowded');
    expect((await refusal(loadRequest(crowded))).message).toMatch(/more items than any/);
  });

  const { v } = sampleJson('ciphertext.json');
  test.each([
    ['a bare number', 12345],
    ['nothing', ''],
    ['a leading zero', `0${v}`],
    ['a sign', `-${v}`],
    ['a space', ` ${v}`],
    ['hexadecimal', '0x1f'],
    ['an exponent', '1e+600'],
    ['too many digits', '1'.repeat(20_001)],
  ])('an integer has one spelling, and it is not %s', async (_, spelled) => {
    const { message } = await refusal(loadRequest(sampleWith('ciphertext.json', { v: spelled })));
    expect(message).toMatch(/"v" field/);
  });
});
