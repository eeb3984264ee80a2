import { expect, test } from 'vitest';
import { hash } from '../codec/hash.ts';
import { Rng } from '../math/rng.ts';
import { refusal, sample, sampleText } from '../testing/samples.ts';
import { KINDS, loadRequest, namesKind, parse } from './load.ts';
import { Survey } from './survey.ts';

const MIB = 2 ** 20;
const bytesOf = (text) => new TextEncoder().encode(text);
const filled = (text) => Buffer.alloc(2 ** 16, text);
const RECORD = '{"format": "keymoot/tally-record", "version": 1, "parts": ';

/** 290 MB that exist only as they are streamed. */
function junk(start, piece) {
  const source = {
    name: 'junk',
    size: 290e6,
    streamed: 0,
    arrayBuffer: () => expect.fail('It was read whole.'),
    stream() {
      let sent = 0;
      return new ReadableStream({
        start: (stream) => start && stream.enqueue(bytesOf(start)),
        pull(stream) {
          sent += piece.length;
          source.streamed = Math.max(source.streamed, sent);
          if (sent > source.size) stream.close();
          else stream.enqueue(piece);
        },
      });
    },
  };
  return source;
}

test.each([
  ['zeros', '', filled('\0'), /too large/, 1],
  ['random bytes', '', new Rng(hash('test', 'junk')).bytes(2 ** 16), /too large/, 65],
  ['text', '', filled('Dear all, '), /too large/, 1],
  ['other JSON', '{"rows": [', filled('{"a": 1}'.padEnd(127, ' ').concat(',')), /too large/, 65],
  ['a record with an endless string', `${RECORD}"`, filled('a'), /damaged/, 65],
  ['a record with an endless list', `${RECORD}[`, filled('0,'), /more items/, 7],
  ['a record with junk after it', `${RECORD}[]}`, filled('\0'), /damaged/, 1],
])('290 MB of %s are refused early', async (_, start, piece, cause, mostMib) => {
  const source = junk(start, piece);
  expect((await refusal(parse(source, KINDS))).message).toMatch(cause);
  expect(await namesKind(source, 'tally-request')).toBe(false);
  expect(source.streamed).toBeLessThan(mostMib * MIB);
});

test('a large file opens, in UTF-16 and in a message too', async () => {
  const padded = sampleText('list.json').replace('{', `{${' '.repeat(5 * MIB)}`);
  for (const content of [padded, Buffer.from(padded, 'utf16le'), `Here:\n${padded}\nAda`]) {
    const file = new File([content], 'large');
    expect(await loadRequest(file)).toEqual(await loadRequest(sample('list.json')));
    expect(await namesKind(file, 'ciphertext-list')).toBe(true);
  }
});

test('a survey finds the same wherever the pieces are cut', () => {
  const bytes = bytesOf('{"title": "a \\\\\\" } \\\\", "format": "keymoot/tally", "x": [{}]}');
  for (let cut = 1; cut < bytes.length; cut++) {
    const [whole, short] = [new Survey(), new Survey()];
    for (const survey of [whole, short]) survey.read(bytes.subarray(0, cut));
    whole.read(bytes.subarray(cut));
    for (const survey of [whole, short]) survey.end();
    expect([whole.flaw, [...whole.kinds]]).toEqual([undefined, ['tally']]);
    expect(short.flaw).toBeDefined();
  }
});
