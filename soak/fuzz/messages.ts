import assert from 'node:assert/strict';
import { decode } from '@msgpack/msgpack';
import * as z from 'zod/mini';
import { decodeMessage, encodeMessage } from '../../src/codec/wire.ts';
import { Identity } from '../../src/identity/signing.ts';
import { Chunking } from '../../src/net/chunking.ts';
import { Invitation } from '../../src/net/invitation.ts';
import { openNote, type SignallingMessage, sealNote } from '../../src/net/signalling-messages.ts';
import { parseDecimal } from '../../src/paillier/decimal.ts';
import { type Attempt, Dice, type Target } from './dice.ts';
import { mutateBytes, mutateMessage, mutateText, mutateValue } from './mutate.ts';

const host = new Identity(new Dice('host').bytes(32));
const LINK = `https://keys.example.org/#/room/${'A'.repeat(43)}`;

/** What every message goes through first. Whatever it lets pass, the plain decoder reads alike. */
function prepareWire(): Attempt {
  const message = encodeMessage({
    kind: 'message',
    counts: [0, 200, 70_000, 2 ** 40, -5, 0.5, null, true],
    body: new Uint8Array(300),
    nested: [{ text: 'x'.repeat(40) }, [[[]]]],
  });
  return (dice) => {
    const bytes = mutateMessage(message, dice);
    const read = decodeMessage(z.unknown(), bytes);
    if (read !== undefined) assert.deepEqual(read, decode(bytes));
    return read !== undefined;
  };
}

function prepareChunks(): Attempt {
  const packets: Uint8Array[] = [];
  const write = (packet: Uint8Array): void => void packets.push(packet);
  const writer = new Chunking({ write, onMessage() {}, onBroken() {} });
  writer.send(new Uint8Array(40_000));
  return (dice) => {
    let isWhole = true;
    const onBroken = (): void => {
      isWhole = false;
    };
    const reader = new Chunking({ write() {}, onMessage() {}, onBroken });
    for (const packet of packets) reader.read(dice.oneIn(2) ? mutateBytes(packet, dice) : packet);
    return isWhole;
  };
}

/** From someone who holds the link, and so can seal and sign whatever they like. */
function prepareNotes(): Attempt {
  const invitation = Invitation.parse(LINK);
  const route = { from: 'one-socket', to: 'another-socket' };
  const candidate = { candidate: 'candidate:1 1 udp 1 192.0.2.1 9 typ host', sdpMLineIndex: 0 };
  const notes = [
    { kind: 'hello', name: 'Ada', version: '1', exchangeKey: host.publicKey },
    { kind: 'verdict', verdict: 'full' },
    { kind: 'signal', generation: 1, signal: { type: 'offer', sdp: 'v=0\r\n' } },
    { kind: 'signal', generation: 1, signal: { type: 'candidate', candidate } },
  ];
  return async (dice) => {
    const note = mutateValue(dice.pick(notes), dice) as SignallingMessage;
    const sealed = await sealNote(invitation, host, route, note);
    const sent = dice.oneIn(5) ? mutateText(sealed, dice) : sealed;
    return (await openNote(invitation, route, sent)) !== undefined;
  };
}

function typed(texts: readonly string[], read: (text: string) => unknown): () => Attempt {
  return () => (dice) => {
    const text = dice.pick(texts);
    const damaged = new TextDecoder().decode(mutateBytes(Buffer.from(text), dice));
    return read(dice.oneIn(2) ? damaged : mutateText(text, dice)) !== undefined;
  };
}

export const messageTargets: Target[] = [
  { name: 'wire format', cases: 5000, prepare: prepareWire },
  { name: 'chunks', cases: 1000, prepare: prepareChunks },
  { name: 'notes', cases: 1000, prepare: prepareNotes },
  { name: 'invitation', cases: 1000, prepare: typed([LINK], Invitation.parse) },
  { name: 'typed number', cases: 2000, prepare: typed(['-12.50', '1 000', '3e8'], parseDecimal) },
];
