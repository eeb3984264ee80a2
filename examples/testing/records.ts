// Makes the records of whole tallies, honest or not, with none of Keymoot's checks in the way.

import { hash } from '../../src/codec/hash.ts';
import { times } from '../../src/codec/lists.ts';
import { recordFormat } from '../../src/formats/tally/closed.ts';
import { entryFormat } from '../../src/formats/tally/formats.ts';
import { Identity } from '../../src/identity/signing.ts';
import { headerOf } from '../../src/keys/group-key.ts';
import { combinePartials } from '../../src/paillier/threshold.ts';
import { signFinalList } from '../../src/tally/box/box.ts';
import { approve, claimerFor, codeFor } from '../../src/tally/claims/invitations.ts';
import { deviceCode, rulingParts } from '../../src/tally/claims/rulings.ts';
import { forPublishing } from '../../src/tally/closed.ts';
import { itemOf } from '../../src/tally/completeness.ts';
import { createTally } from '../../src/tally/create.ts';
import { signEndorsement } from '../../src/tally/endorsement.ts';
import {
  cellsOf,
  contextOf,
  entryHash,
  packCiphertexts,
  signEntry,
} from '../../src/tally/entry.ts';
import { shapeOf } from '../../src/tally/entry-formats.ts';
import { checkList } from '../../src/tally/list.ts';
import { makePart } from '../../src/tally/parts.ts';
import { resultOf, revealedBy, stageOf } from '../../src/tally/stages.ts';
import { tallyId, withInvitees } from '../../src/tally/tally.ts';
import { makeKey, testEngine } from '../../src/testing/parties.ts';

const engine = await testEngine();
export const work = { engine, proved: new Set() };

// The smallest key, since Python's arithmetic is slow.
export const everyShare = (await makeKey({ bits: 1024 })).map(({ share }) => share);
export const shares = everyShare.slice(0, 2);
export const [{ key }] = shares;

/** The steps of one author, between which they may cheat. */
function authorIn(tally, i, { name = 'Ada', secret = hash('author', i), ...more } = {}) {
  const [{ key }, shape, signer] = [tally, shapeOf(tally), new Identity(secret)];
  const salted = tally.entryFormat > 1 && { salt: hash('salt', i) };
  const heading = {
    tally: tallyId(tally),
    author: signer.publicKey,
    name,
    sequence: more.sequence ?? 1,
    claim: more.claim,
    ...salted,
  };
  const bind = (cells) => contextOf(heading, packCiphertexts(key, cells));
  return {
    shape,
    bind,
    prove: (contribution) => shape.system.prove(work, key, shape, shape.fill(contribution), bind),
    sign: (cells) => signEntry(key, heading, cells, signer),
  };
}

/** A whole tally, whose last stage is answered by `later`. `otherwise` stands in for a result that it lacks. */
export async function recordOf(definition, contributions, options = {}) {
  const { later = shares, without = [], entryFormat = 2, stages = 1, misled = {} } = options;
  const { weights, banded = false, publish = forPublishing, otherwise } = options;
  const rules = { title: 'T', minimum: 3, strict: false };
  const people = weights?.map((weight, i) => ({ name: `Member ${i}`, weight }));
  const made = await createTally(headerOf(key), { ...rules, ...definition }, people);
  const tally = entryFormat === 1 ? withInvitees({ ...made.tally, entryFormat }, []) : made.tally;
  const entries = await Promise.all(
    contributions.map((one, i) => {
      const { prove, sign } = authorIn(tally, i, made.passes[i]);
      return prove(one).then(sign);
    }),
  );
  const list = await checkList(work, { tally, entries, banded });
  const answers = (holders, { batch }, absent) =>
    Promise.all(holders.map((share) => makePart(engine, share, batch, absent)));
  const earlier = [];
  while (earlier.length < stages - 1) {
    earlier.push(await answers(shares, await stageOf(engine, key, list, earlier), []));
  }
  const asSeen = { ...list, tally: { ...tally, definition: { ...tally.definition, ...misled } } };
  const last = await stageOf(engine, later[0].key, asSeen, earlier);
  const parts = await answers(later, last, without);
  const residues = await combinePartials(engine, later[0].key, parts);
  const endorsements = await Promise.all(
    [later[0], shares[1]].map((share) => signEndorsement(share, list.hash)),
  );
  return recordFormat.write({
    key: later[0].key,
    request: publish({ tally, entries, uncounted: [], rulings: [], endorsements, earlier, banded }),
    parts,
    result: resultOf(asSeen, revealedBy(asSeen.tally, last, residues)) ?? otherwise,
  });
}

export const question = (type, names, seats, most) => ({
  type,
  title: type,
  options: [...names].map((name) => ({ name })),
  seats,
  ...(most && { most }),
});
export const MOTION = { kind: 'election', questions: [question('choose', 'ab', 1, 1)] };
export const votes = (...choices) => choices.map((choice) => ({ answers: [[choice]] }));

export const organiser = new Identity(hash('organiser'));
const box = new Identity(hash('box'));
export const BOX = { url: 'https://box.example', key: box.publicKey, objectionMinutes: 60 };

/** Member 0 votes again from one device, and member 1 from a second. The later votes count. */
export async function organised(terms) {
  const definition = { ...MOTION, title: 'T', minimum: 3, strict: false, publishNames: true };
  const people = times(4, (i) => ({ name: `Member ${i}`, weight: 2 }));
  const secret = hash('organiser');
  const draft = await createTally(headerOf(key), definition, people, { ...terms, secret });
  const { tally, passes } = terms.takesCodes
    ? await approve(draft.tally, shares[1].signingSecret)
    : draft;
  async function vote(member, device, sequence, choice) {
    const pass = passes[member];
    const own = hash('device', member, device);
    const claimFor =
      terms.takesCodes && claimerFor(tally, pass, codeFor(secret, tally.nonce, pass.name));
    const claimed = claimFor && { secret: own, claim: await claimFor(new Identity(own).publicKey) };
    const { prove, sign } = authorIn(tally, member, { ...pass, sequence, ...claimed });
    return sign(await prove(votes(choice)[0]));
  }
  const [replaced, rival] = [await vote(0, 0, 1, 0), await vote(1, 0, 1, 0)];
  const entries = [await vote(0, 0, 2, 1), await vote(1, 1, 2, 1), await vote(2, 0, 1, 0)];
  const list = await checkList(work, { tally, entries, banded: false });
  const stage = await stageOf(engine, key, list, []);
  const parts = await Promise.all(shares.map((share) => makePart(engine, share, stage.batch, [])));
  const residues = await combinePartials(engine, key, parts);
  const result = resultOf(list, revealedBy(tally, stage, residues));

  async function ruling(by, entry, sequence) {
    const signer = by === 'holder' ? new Identity(shares[1].signingSecret) : organiser;
    const { invitation } = entry.claim;
    const one = { tally: entry.tally, invitation, device: deviceCode(entry.author), by, sequence };
    const signature = await signer.sign(hash('tally ruling', one.tally, rulingParts(one)));
    return { ...one, signature };
  }
  /** Each of `said` is [by, entry, sequence], and the box lists the entries in `listed`. */
  async function record({ said = [], uncounted = [], listed }) {
    const rulings = await Promise.all(said.map((one) => ruling(...one)));
    const items = await Promise.all(
      (listed ?? []).map(async (entry) => itemOf({ entry, hash: await entryHash(entry) })),
    );
    const final = listed && (await signFinalList(box, tallyId(tally), items, rulings));
    const rest = { endorsements: [], earlier: [], banded: false };
    const request = { tally, entries, uncounted, rulings, final, ...rest };
    return recordFormat.write({ key, request, parts, result });
  }
  return { vote, replaced, rival, entries, record };
}

export function edited(record, change) {
  const copy = structuredClone(record);
  change(copy, copy.request);
  return copy;
}

/** A record with a properly signed entry of ours in second place. */
export function forger(record) {
  const { tally, entries } = recordFormat.read(record).request;
  const author = authorIn(tally, 9);
  async function withEntry(cells) {
    const entry = entryFormat.write(await author.sign(cells));
    return edited(record, (_, request) => request.entries.splice(1, 1, entry));
  }
  const copyOf = (i) =>
    withEntry({ ...entries[i], ciphertexts: cellsOf(tally.key, author.shape, entries[i]) });
  return { ...author, withEntry, copyOf };
}
