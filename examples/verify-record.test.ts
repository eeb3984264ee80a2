import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { root } from '../scripts/paths.mjs';
import { toBase64url } from '../src/codec/bytes.ts';
import { hash } from '../src/codec/hash.ts';
import { times } from '../src/codec/lists.ts';
import { publicKeyFormat } from '../src/formats/keys.ts';
import { recordFormat } from '../src/formats/tally/closed.ts';
import { Identity } from '../src/identity/signing.ts';
import { headerHash } from '../src/keys/group-key.ts';
import { Rng } from '../src/math/rng.ts';
import { planReshare } from '../src/services/custody/rehearsal.ts';
import { verifyRecord } from '../src/services/tally/results.ts';
import { encodeProof } from '../src/tally/compact/encoding.ts';
import { proveCompactly } from '../src/tally/compact/prove.ts';
import { scaled } from '../src/tally/compact/relation.ts';
import { tallyId } from '../src/tally/tally.ts';
import { changed } from '../src/testing/custody.ts';
import { python } from '../src/testing/python.ts';
import {
  BOX,
  edited,
  everyShare,
  forger,
  key,
  MOTION,
  organised,
  organiser,
  question,
  recordOf,
  shares,
  votes,
  work,
} from './testing/records.ts';

const folder = mkdtempSync(join(tmpdir(), 'keymoot-records-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The records have most of their arithmetic in common, so one process does it once for all. */
const REMEMBERING = `
import builtins, functools, runpy, verify_transcript as t
builtins.pow, t.multiple, t.jacobi = map(functools.cache, (pow, t.multiple, t.jacobi))
from record_checks import ristretto
ristretto.cancel = functools.cache(ristretto.cancel)
runpy.run_path("verify_record.py", run_name="__main__")`;

/** What the verifier says of each, by name. */
async function verdictsOn(records) {
  const names = Object.keys(records);
  const paths = names.map((_, i) => join(folder, `${i}.json`));
  for (const [i, name] of names.entries()) writeFileSync(paths[i], JSON.stringify(records[name]));
  const { output } = await python('-c', REMEMBERING, ...paths);
  const verdicts = output.split(/^\S.*\.json: /m).slice(1);
  return Object.fromEntries(names.map((name, i) => [name, verdicts[i] ?? output]));
}

const pathOf = (name) => join(root, 'fixtures', `${name}.json`);
const sample = (name) => JSON.parse(readFileSync(pathOf(name), 'utf8'));
const CHAIR = "'a': 0\n    'b': 2\n    'c': 0\n    Abstentions: 1";
const MARGINS =
  "'x': entries 3, rows 4\n      'margin': total -0.3, mean -0.075\n    'y': entries 1, rows withheld";
const SAMPLES = {
  'tally-compact/record': CHAIR,
  'tally-compact/groups-record': MARGINS,
  'tally-compact/election-record': expect.stringMatching(
    /^Votes: 18 of 36.*5 to 6: people 3, weight 5.*'Motto': winners \['p'\]/s,
  ),
  'tally-compact/study-record': expect.stringMatching(
    /deviation 15.331, bands 7\/9\/4.*All: leftOut 2, difference 10.600, percent 32.47/s,
  ),
  'tally-box/record': "'a': 1\n    'b': 2\n    'c': 0\n    Abstentions: 0",
  'tally/record': CHAIR,
  'tally/groups-record': MARGINS,
  'tally-2/record': "'soup': 2\n    'salad': 1\n    Abstentions: 0",
};
// They are checked while the records below are made.
const ofSamples = python('-c', REMEMBERING, ...Object.keys(SAMPLES).map(pathOf));

const PICKS = { kind: 'poll', publishNames: true, options: ['a', 'b', 'c'], picks: 3 };
const BALLOTS = [[0, 1, 2], [1], []].map((choices) => ({ choices }));
const withoutNobody = await recordOf(PICKS, BALLOTS, { without: [4] });
const withoutWhenStrict = await recordOf({ ...PICKS, strict: true }, BALLOTS, { without: [3] });
const SUM = { kind: 'sum', columns: [{ name: 'pay', low: -3n, high: 4n, places: 0 }], maxRows: 3 };
const GROUPED = { ...SUM, publishNames: true, groups: ['x', 'y'] };
const rows = (...pairs) => ({ rows: pairs.map(([group, value]) => ({ group, values: [value] })) });
/** A mean of −1/8 in x, and one row in y. */
const FIGURES = [
  rows([0, -3n], [0, 4n], [0, 0n]),
  rows([0, -2n], [0, 0n], [1, 1n]),
  rows([0, 0n], [0, 0n], [0, 0n]),
];
/** Their slots take two packs. */
const WIDE = times(11, (i) => ({ name: `c${i}`, low: 0n, high: 10n ** 24n - 1n, places: 9 }));
const reshared = (await changed(shares, planReshare(shares, 4, 3))).slice(1);

const poll = await recordOf({ ...PICKS, options: ['a', 'b\u00ad', 'c'] }, BALLOTS, {
  without: [3],
});
const grouped = await recordOf(GROUPED, FIGURES, { stages: 2, later: reshared, without: [1, 7] });
const picked = await recordOf(
  { kind: 'poll', options: PICKS.options, picks: 2 },
  BALLOTS.with(0, { choices: [0, 1] }),
  {
    entryFormat: 1,
  },
);

const BILLION = 10 ** 9;
/** One voter has a weight to themselves, and their band's mean is above any weight but theirs. */
const weighted = await recordOf({ ...MOTION, closes: 1 }, votes(0, 0, 1, 1), {
  weights: [...times(3, () => 3), ...times(3, () => BILLION)],
  banded: true,
});
const named = await recordOf({ ...MOTION, publishNames: true }, votes(0, 1, 1), {
  weights: [2, 2, 2, 1, 1, 1],
});

const STUDY = {
  kind: 'study',
  columns: SUM.columns,
  dimensions: [{ name: 'Site', values: ['x', 'y'] }],
  maxRows: 3,
  minimumPeople: 4,
  headCount: 'People',
  ratios: [],
  gaps: [{ column: 'pay', dimension: 'Site', of: 'x', against: 'y' }],
};
/** Four people in x, and five in y. */
const STAFF = [
  rows([0, 1n], [0, 2n], [1, 4n]),
  rows([0, -3n], [1, 4n], [1, 3n]),
  rows([0, 1n], [1, 0n], [1, 4n]),
];
const study = await recordOf(STUDY, STAFF, { stages: 3 });

const bothFor = (entry, sequence) => ['holder', 'organiser'].map((by) => [by, entry, sequence]);
const coded = await organised({ takesCodes: true, post: toBase64url(hash('page')) });
const ruled = (...said) => coded.record({ said, uncounted: [coded.rival] });
const claimed = await ruled(...bothFor(coded.entries[1], 5));

const boxed = await organised({ takesCodes: true, box: BOX });
const ARRIVED = [boxed.replaced, boxed.rival, ...boxed.entries];
const atBox = (change) =>
  boxed.record({
    said: bothFor(boxed.entries[1], 5),
    uncounted: [boxed.replaced, boxed.rival],
    listed: ARRIVED,
    ...change,
  });
const collected = await atBox();
const uncoded = await organised({ takesCodes: false, box: BOX });
const collectedAlone = await uncoded.record({ listed: uncoded.entries });

const GOOD = {
  'codes, and a second device that both signed for': [claimed, "a link from 'Ben'"],
  'an earlier device that only one signs for again': [
    await ruled(...bothFor(coded.rival, 4), ...bothFor(coded.entries[1], 5), [
      'holder',
      coded.rival,
      6,
    ]),
    "Votes: 6 of 8\n    'choose': winners ['b']",
  ],
  'codes and a box': [collected, "'https://box.example', with 5 entries"],
  "a box's first device, when only one has signed for another": [
    await atBox({
      said: [['organiser', boxed.rival, 5]],
      listed: [boxed.replaced, ...boxed.entries, boxed.rival],
    }),
    "winners ['b']",
  ],
  'a box without codes': [collectedAlone, /invited\n +Ballot box/],
  'an open election with a tie, a cycle and a score that nobody gave': [
    await recordOf(
      {
        kind: 'election',
        questions: [
          question('choose', 'abc', 2, 2),
          question('rank', 'abc', 1),
          question('score', 'ab', 1, 5),
        ],
      },
      [
        { answers: [[2, 0], [0, 1, 2], []] },
        { answers: [[2, 1], [1, 2, 0], []] },
        { answers: [[2], [2, 0, 1], []] },
      ],
    ),
    /Votes: 3\n.*winners \['c'\], tied \['a', 'b'\].*winners \[\], tied \['a', 'b', 'c'\].*'b': place 1, total 0\n +Abstentions: 3/s,
  ],
  'large weights in a band': [
    weighted,
    'Votes: 1000000008 of 3000000009\n    Weights 3 to 1000000000: people 4, weight 250000002',
  ],
  'weights with names': [named, "Votes: 6 of 9\n    'choose': winners ['b']"],
  'a study of three stages': [study, 'All: leftOut 0, difference 2.75, percent 91.67'],
  'a study of two stages, with a deviation of single rows': [
    await recordOf(
      {
        ...STUDY,
        columns: [{ ...SUM.columns[0], deviation: true }],
        minimum: 5,
        minimumPeople: 5,
        maxRows: 1,
      },
      [-3n, -1n, 0n, 0n, 4n].map((x) => rows([1, x])),
      { stages: 2 },
    ),
    "'x': withheld\n    'y': entries 5, people 5\n      'pay': total 0, mean 0.00, deviation 2.55",
  ],
  'a study that ends with its people': [
    await recordOf({ ...STUDY, minimumPeople: 6 }, STAFF, { stages: 2 }),
    'All: published 0, leftOut 2',
  ],
  'a study that ends with its counts': [
    await recordOf(STUDY, [rows([0, 1n]), rows([0, 1n]), rows([1, 1n])]),
    'All: published 0, leftOut 2',
  ],
  'several picks, and a hidden character': [poll, "'a': 1\n    'b\\xad': 2\n    'c': 1"],
  'several picks in format 1': [picked, "'a': 1\n    'b': 2\n    'c': 0\n    Abstentions: 1"],
  'no groups in format 1': [
    await recordOf(
      { ...SUM, groups: [], maxRows: 1 },
      [-3n, 1n, 4n].map((x) => rows([0, x])),
      { entryFormat: 1 },
    ),
    "All: entries 3, rows 3\n      'pay': total 2, mean 0.67",
  ],
  'two packs': [
    await recordOf(
      { ...SUM, columns: WIDE, groups: [] },
      times(3, () => ({ rows: [{ group: 0, values: WIDE.map((_, i) => BigInt(i)) }] })),
    ),
    "'c10': total 0.000000030, mean 0.00000001000",
  ],
  'a reshare between the stages': [
    grouped,
    /record: 'Holder 2', 'Ben' \(an earlier holder\)\n.*of 'Holder 1', 'Cy' \(an earlier holder\)\n.*total -1, mean -0.13/s,
  ],
  'every group withheld': [
    await recordOf(GROUPED, FIGURES.with(0, rows([1, 0n]))),
    "'x': entries 2, rows withheld\n    'y': entries 2, rows withheld",
  ],
};

const [compact, oneOfMany] = [forger(grouped), forger(picked)];
const w = compact.shape.fill(rows([0, 1n]));
const prove = (values, change) =>
  proveCompactly(work, key, { ...compact.shape, ...change }, values, compact.bind, new Rng());
const honest = await prove(w);
const withProof = ({ ciphertexts, proof }, change) =>
  compact.withEntry({ ciphertexts, proofs: encodeProof(key, { ...proof, ...change }) });
const altered = (change) => withProof(honest, change);
const { proof } = honest;
const doubled = compact.shape.plaintexts.map((pack) => scaled(pack, 2n));
const ballot = await oneOfMany.prove({ choices: [0] });
const proofs = ballot.proofs.with(-1, ballot.proofs.at(-1) ^ 1);
const squareRoots = key.certificate.squareRoots.toReversed();
const uncertified = { ...key, certificate: { ...key.certificate, squareRoots } };
const signatures = await Promise.all(
  everyShare.map(({ signingSecret }) => new Identity(signingSecret).sign(headerHash(uncertified))),
);
const plusOne = (text) => String(BigInt(text) + 1n);
const inPoll = (change) => edited(poll, change);
const inElection = (change) => edited(weighted, change);
const inStudy = (change) => edited(study, change);
const reweighed = (weigh) =>
  inElection((_, r) => {
    for (const one of r.tally.roll) one.weight = weigh(one.weight);
  });

const inClaimed = (change) => edited(claimed, (_, request) => change(request, request.tally));
const inBoxed = (change) => edited(collected, (_, request) => change(request, request.tally));
const { approval, organiser: terms } = claimed.request.tally;
const STRAY = terms.signature;
const selfApproval = await (async () => {
  const { tally } = recordFormat.read(claimed).request;
  const id = tallyId({ ...tally, approval: { ...tally.approval, holder: organiser.publicKey } });
  const signature = toBase64url(await organiser.sign(hash('tally approval', id)));
  return { ...approval, holder: terms.key, signature };
})();
const [earlier, later] = await Promise.all([0, 3].map((time) => boxed.vote(2, 0, time, 0)));
const fourth = await boxed.vote(3, 0, 1, 0);
const withUncounted = (entry) => [boxed.replaced, boxed.rival, entry];

const BAD = [
  [
    'the time for objections',
    inBoxed((_, t) => t.organiser.box.objectionMinutes--),
    'organiser signed',
  ],
  ["the organiser's page", inClaimed((_, t) => delete t.organiser.post), 'organiser signed'],
  ['no approval', inClaimed((_, t) => delete t.approval), 'no holder has approved'],
  [
    'an approval without codes',
    edited(collectedAlone, (_, r) => (r.tally.approval = approval)),
    'without codes has',
  ],
  ["the links' keys", inClaimed((_, t) => t.linkKeys.reverse()), 'not those that were approved'],
  [
    "the approval's signature",
    inClaimed((_, t) => (t.approval.signature = STRAY)),
    'approval is not signed',
  ],
  [
    "the organiser's approval",
    inClaimed((_, t) => (t.approval = selfApproval)),
    'approval is not signed',
  ],
  ['no claim', inClaimed((r) => delete r.entries[0].claim), 'a claim just if'],
  [
    'a claim without codes',
    edited(collectedAlone, (_, r) => (r.entries[0].claim = claimed.request.entries[0].claim)),
    'a claim just if',
  ],
  ['no code', inClaimed((r) => (r.entries[0].claim.byCode = STRAY)), 'claimed with its code'],
  ['no link', inClaimed((r) => (r.entries[0].claim.byLink = STRAY)), 'claimed with its link'],
  [
    'another invitation',
    inClaimed((r, t) => (r.entries[0].claim.invitation = t.invitees[3].signingKey)),
    'not what its author signed',
  ],
  ['two devices counted', inClaimed((r) => r.entries.push(r.uncounted[0])), "author's invitation"],
  [
    'an uncounted entry with no link',
    inBoxed((r) => (r.uncounted[0].claim.byLink = STRAY)),
    'claimed with its link',
  ],
  [
    'a second claim with nothing counted',
    await coded.record({ uncounted: [await coded.vote(3, 0, 1, 0)] }),
    'none is counted',
  ],
  [
    'a device that only one signed for',
    await ruled(['holder', coded.entries[1], 5]),
    'not settled',
  ],
  [
    'a device that was settled earlier',
    await ruled(...bothFor(coded.entries[1], 5), ...bothFor(coded.rival, 6)),
    'not settled',
  ],
  ["a ruling's signer", inClaimed((r) => (r.rulings[0].by = 'organiser')), 'ruling is not signed'],
  [
    "another tally's rulings",
    inClaimed((r) => (r.rulings = collected.request.rulings)),
    'ruling is for another tally',
  ],
  ['no final list', inBoxed((r) => delete r.final), 'a final list just if'],
  [
    'a final list without a box',
    inClaimed((r) => (r.final = collected.request.final)),
    'a final list just if',
  ],
  ["the final list's order", inBoxed((r) => r.final.items.reverse()), 'the box signed'],
  ['a ruling left out', inBoxed((r) => r.rulings.pop()), 'the box signed'],
  ['an item twice', await atBox({ listed: [boxed.replaced, ...ARRIVED] }), 'repeats an entry'],
  ['an unsettled second device', await atBox({ said: [] }), 'those that are due'],
  [
    'a voter left out',
    await atBox({ listed: [...ARRIVED, fourth], uncounted: withUncounted(fourth) }),
    'those that are due',
  ],
  [
    'a replaced entry counted',
    await atBox({ listed: [...ARRIVED, later], uncounted: withUncounted(later) }),
    'those that are due',
  ],
  ['an invented item', await atBox({ listed: [earlier, ...ARRIVED] }), 'are not the same'],
  ['an entry to spare', await atBox({ uncounted: withUncounted(earlier) }), 'are not the same'],
  [
    'a later entry listed first',
    await atBox({ listed: [later, ...ARRIVED], uncounted: withUncounted(later) }),
    'out of order on the final list',
  ],
  ['uncounted entries in version 1', inClaimed((r) => (r.version = 1)), 'a version is wrong'],
  ['a sound entry that nobody decrypted', await altered(), 'for another list'],
  [
    'another list',
    edited(await altered(), (_, r) => r.endorsements.splice(0)),
    'answers another request',
  ],
  ['ρ′', await altered({ rho: 1n }), 'fails E1'],
  ['τ′', await altered({ tau: 1n }), 'fails E2'],
  ['s', await altered({ s: 1n }), 'fails E3'],
  ['a false claim', await withProof(await prove(w.with(0, 2n), { claims: [] })), 'fails E2'],
  ['other plaintexts', await withProof(await prove(w, { plaintexts: doubled })), 'fails E3'],
  ['a small z', await altered({ z: proof.z.with(0, 2n ** 229n - 1n) }), 'out of bounds'],
  ['a large z', await altered({ z: proof.z.with(0, 2n ** 251n) }), 'out of bounds'],
  ['a small v', await altered({ v: proof.v.with(0, 0n) }), 'out of bounds'],
  ['a large v', await altered({ v: proof.v.with(0, 2n ** 124n) }), 'out of bounds'],
  ['A and s of zero', await altered({ A: 0n, s: 0n }), 'out of bounds'],
  ['a negative point', await altered({ B: proof.B.with(0, proof.B[0] | 1) }), 'not canonical'],
  ['a short proof', await altered({ z: proof.z.slice(1) }), 'wrong length'],
  [
    'a ciphertext of zero',
    await withProof({ proof, ciphertexts: honest.ciphertexts.with(0, 0n) }),
    'no unit',
  ],
  ['a copied ciphertext', await compact.copyOf(0), 'repeats a ciphertext'],
  ["another author's proof", await compact.copyOf(1), 'fails E1'],
  ["another author's proof in format 1", await oneOfMany.copyOf(1), 'fails rule 2'],
  ['a response in format 1', await oneOfMany.withEntry({ ...ballot, proofs }), 'fails rule 3'],
  ['an uninvited author', await forger(named).copyOf(1), 'not from an invitee'],
  ['an entry twice', inPoll((_, r) => r.entries.push(r.entries[0])), 'repeats an author'],
  ['too few entries', inPoll((_, r) => r.entries.pop()), 'fewer than the minimum'],
  [
    'a name',
    inPoll((_, r) => (r.entries[0].name = '\x1b\n')),
    "'\\x1b\\n' is not what its author signed",
  ],
  ['the options', inPoll((_, r) => r.tally.definition.options.reverse()), 'for another tally'],
  ['a low minimum', inPoll((_, r) => (r.tally.definition.minimum = 2)), 'outside the limits'],
  [
    'a wide bound',
    edited(grouped, (_, r) => (r.tally.definition.columns[0].high = `${10n ** 24n}`)),
    'outside the limits',
  ],
  [
    'a false certificate',
    { ...picked, key: publicKeyFormat.write({ ...uncertified, signatures }) },
    'a square root is wrong',
  ],
  ['another key', { ...poll, key: sample('tally/public-key') }, 'of another key'],
  ["the key's signatures", inPoll((f) => f.key.signatures.reverse()), 'epoch 0 of the key lacks'],
  [
    "the header's signatures",
    inPoll((_, r) => r.tally.key.signatures.reverse()),
    "tally's key lacks",
  ],
  [
    "another list's endorsement",
    inPoll((_, r) => (r.endorsements = picked.request.endorsements)),
    'for another list',
  ],
  ['an endorser', edited(poll, (_, r) => (r.endorsements[0].index = 3)), 'not signed by a holder'],
  ['whom a holder went without', inPoll((f) => f.parts[0].without.unshift(2)), 'fails its proof'],
  ['going without nobody known', withoutNobody, 'the wrong holders'],
  ['going without when strict', withoutWhenStrict, 'is strict'],
  [
    'a value',
    inPoll((f) => (f.parts[0].values = f.parts[0].values.map(plusOne))),
    'fails its proof',
  ],
  ['a share twice', inPoll((f) => f.parts.fill(f.parts[0])), 'exactly k holders'],
  ['an epoch', inPoll((f) => (f.parts[0].epoch = 1)), 'another key or epoch'],
  ['a first stage', edited(grouped, (_, r) => (r.firstStage[0].proof.z = '1')), 'fails its proof'],
  ['a first stage of a poll', inPoll((f, r) => (r.firstStage = f.parts)), 'has one stage'],
  [
    'no second stage',
    await recordOf(GROUPED, FIGURES, { otherwise: grouped.result }),
    'must be a second stage',
  ],
  [
    'a small group decrypted',
    await recordOf(GROUPED, FIGURES, { stages: 2, misled: { minimum: 1 } }),
    'more or less than it may',
  ],
  ['a total', inPoll((f) => (f.result.totals[0].total = '2')), 'the result is not'],
  [
    'a mean',
    edited(grouped, (f) => (f.result.groups[0].totals[0].mean = '-0.12')),
    'the result is not',
  ],
  ['a winner', inElection((f) => (f.result.questions[0].winners = ['b'])), 'the result is not'],
  ['a turnout', inElection((f) => f.result.invited++), 'the result is not'],
  ['a band', inElection((f) => f.result.bands[0].weight++), 'the result is not'],
  ['weights on the roll', reweighed((weight) => BILLION + 3 - weight), 'for another tally'],
  ['too large a weight', reweighed((weight) => weight + 1), 'a weight is outside the limits'],
  ['a rare weight', inElection((_, r) => r.tally.roll[0].weight--), 'too few invitees share'],
  ["the roll's order", inElection((_, r) => r.tally.roll.reverse()), 'roll is out of order'],
  ["the entries' order", inElection((_, r) => r.entries.reverse()), 'entries are out of order'],
  ["an invitee's name", edited(named, (_, r) => (r.tally.invitees[5].name = 'X')), 'another tally'],
  ['the closing time', inElection((_, r) => r.tally.definition.closes++), 'for another tally'],
  [
    'a heading',
    inElection((_, r) => (r.entries[0].heading = r.entries[1].heading)),
    'not what its author signed',
  ],
  ['no bands where needed', inElection((_, r) => delete r.banded), 'too few entries share'],
  [
    'bands without need',
    edited(named, (_, r) => Object.assign(r, { version: 2, banded: true })),
    'banded without need',
  ],
  ['bands in version 1', edited(named, (_, r) => (r.banded = true)), 'a version is wrong'],
  [
    'names that the tally keeps back',
    await recordOf(MOTION, votes(0, 1, 1), { publish: (closed) => closed }),
    'names just if',
  ],
  ['a time in format 1', edited(picked, (_, r) => (r.tally.definition.opens = 1)), 'the limits'],
  ['a roll-up', inStudy((f) => f.result.rollUps[0].people++), 'the result is not'],
  ['a gap', inStudy((f) => (f.result.gaps[0].groups[0].percent = '91.66')), 'the result is not'],
  ['a second stage', inStudy((_, r) => (r.secondStage[0].proof.z = '1')), 'fails its proof'],
  ['a skipped stage', inStudy((_, r) => delete r.secondStage), 'answers another request'],
  [
    'no third stage',
    inStudy((f, r) => {
      f.parts = r.secondStage;
      delete r.secondStage;
    }),
    'must be a third stage',
  ],
  [
    'a stage after the last',
    edited(GOOD['a study that ends with its people'][0], (f, r) => (r.secondStage = f.parts)),
    'a stage after the last',
  ],
  [
    'a cell of too few people decrypted',
    await recordOf({ ...STUDY, minimumPeople: 5 }, STAFF, {
      stages: 3,
      misled: { minimumPeople: 4 },
    }),
    'more or less than it may',
  ],
  ['true for 1', inPoll((f) => (f.result.abstentions = true)), 'the result is not'],
  ['an unknown field', { ...poll, note: '' }, 'missing or unknown'],
  ['a later version', { ...weighted, version: 3 }, 'a version is wrong'],
];

const verdicts = await verdictsOn(
  Object.fromEntries([...Object.entries(GOOD).map(([name, [record]]) => [name, record]), ...BAD]),
);

test.each(Object.entries(GOOD))('passes %s', (name, [, printed]) => {
  expect(verdicts[name]).toMatch(/^passed\n/);
  expect(verdicts[name]).toMatch(printed);
});

test.each(BAD)('refuses %s', (name, _, cause) => {
  expect(verdicts[name]).toMatch(/^REFUSED: .*\n$/);
  expect(verdicts[name]).toContain(cause);
});

test('passes every sample, and prints its totals', async () => {
  const { code, output } = await ofSamples;
  const results = [...output.matchAll(/Result:\s+(.*?)\s+Not shown/gs)].map(([, text]) => text);
  expect([code, results]).toEqual([0, Object.values(SAMPLES)]);
});

test('exits with 1 on a file that is no record', async () => {
  expect(await python('verify_record.py', 'README.md')).toEqual({
    code: 1,
    output: "README.md: REFUSED: it cannot be read as a tally's record\n",
  });
});

test('Keymoot takes the same records of codes and boxes', async () => {
  for (const json of [claimed, collected, collectedAlone]) {
    await verifyRecord(work, new File([JSON.stringify(json)], 'record.json'));
  }
});

test('Keymoot agrees about whom a holder may go without', async () => {
  const verify = (json) => verifyRecord(work, new File([JSON.stringify(json)], 'record.json'));
  expect((await verify(poll)).waivers).toHaveLength(2);
  for (const record of [withoutNobody, withoutWhenStrict]) {
    await expect(verify(record)).rejects.toThrow(/fails its proof/);
  }
});
