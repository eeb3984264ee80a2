"""Rechecks a finished Keymoot tally, from docs/protocol/tallies.md and the pages that it links to.

    python3 verify_record.py record.json [more.json ...]

It uses only Python's standard library and verify_transcript.py, and exits with 1 unless every file passes.
"""

import functools
import hashlib
import io
import json
import math
import secrets
import sys

sys.dont_write_bytecode = True

from verify_transcript import (D, H, KEY, ORDER, P, SIGNATURES, Record, X, add, all_signed, binary, check_certificate,
                               check_key, decimal, fingerprint, is_signed, main, multiple, need, packed, point, read, readable)

MOST_ENTRIES = 10_000


# Reading.

def signed(text):
    need(text != "-0", "a number is malformed")
    return -decimal(text[1:]) if text.startswith("-") else decimal(text)


def sized(length):
    return lambda text: binary(text, length)


def kind(name, /, **fields):
    return {"format": lambda text: need(text == "keymoot/" + name, "wrong kind"), "version": int, **fields}


PEOPLE = [{"name": str, "signingKey": binary}]
RULES = {"kind": str, "title": str, "minimum": int, "strict": bool}
POLL = {**RULES, "options": [str], "picks": int}
SUM = {**RULES, "columns": [{"name": str, "low": signed, "high": signed, "places": int}], "groups": [str],
       "maxRows": int}
HEADER = {"n": packed, "roster": PEOPLE, "threshold": int, "purpose": str, "epoch": int, "rehearsal": bool,
          "body": binary, "signatures": SIGNATURES}
TALLY = kind("tally", definition=dict, invitees=PEOPLE, nonce=sized(16), key=HEADER)
ENTRY = kind("tally-entry", tally=binary, name=str, author=binary, sequence=int, signature=sized(64),
             ciphertexts=sized(None), proofs=sized(None)) | {"salt?": binary}
ENDORSEMENT = kind("tally-endorsement", index=int, list=binary, signature=sized(64))
PART = kind("decryption-share", kid=sized(16), epoch=int, request=binary, index=int, values=[decimal],
            proof={"e": decimal, "z": signed}) | {"without?": [int]}
REQUEST = kind("tally-request", tally=TALLY, entries=[ENTRY], endorsements=[ENDORSEMENT], firstStage=[PART])
FILE = kind("tally-record", result=dict, request=REQUEST, parts=[PART], key=KEY)


def numbers(data, *runs):
    """A list for each run of (count, modulus). Each number is reduced, and has the width of its modulus."""
    source, runs = io.BytesIO(data), [(count, m, ((m - 1).bit_length() + 7) // 8) for count, m in runs]
    need(len(data) == sum(count * width for count, _, width in runs), "an entry has the wrong length")
    lists = [[int.from_bytes(source.read(width), "big") for _ in range(count)] for count, _, width in runs]
    need(all(x < m for xs, (_, m, _) in zip(lists, runs) for x in xs), "a number in an entry is not reduced")
    return lists


# Arithmetic. A form is a list of (place, weight), so + adds two of them.

def H128(domain, *parts):
    return int.from_bytes(H(domain, *parts)[:16], "big")


def are_units(values, n):
    return all(x < n**2 and math.gcd(x, n) == 1 for x in values)


def product(powers, modulus):
    return functools.reduce(lambda total, pair: total * pow(*pair, modulus) % modulus, powers, 1)


def scaled(form, factor):
    return [(place, weight * factor) for place, weight in form]


def value(form, values):
    return sum(weight * values[place] for place, weight in form)


def encrypted(form, ciphertexts, n):
    return product(((ciphertexts[place], weight) for place, weight in form), n**2)


def weights(most):
    top = most.bit_length() - 1
    return [2**i for i in range(top)] + [most - 2**top + 1] if most else []


def packs_of(slots, n):
    """Puts slots of (form, limit) side by side."""
    packs = []
    for form, limit in slots:
        width = (limit * MOST_ENTRIES).bit_length()
        if not packs or sum(packs[-1].widths) + width >= n.bit_length():
            packs.append(Record(form=[], widths=[]))
        packs[-1].form += scaled(form, 2 ** sum(packs[-1].widths))
        packs[-1].widths.append(width)
    return packs


# ristretto255 (RFC 9496), on the curve of Ed25519. An odd number counts as negative.
ROOT_OF_MINUS_ONE = pow(2, (P - 1) // 4, P)


def absolute(x):
    return -x % P if x % P % 2 else x % P


def root_of_ratio(u, v):
    r = u * v**3 * pow(u * v**7, (P - 5) // 8, P) % P
    check = v * r * r % P
    flipped = check in (-u % P, -u * ROOT_OF_MINUS_ONE % P)
    return check in (u % P, -u % P), absolute(r * ROOT_OF_MINUS_ONE if flipped else r)


ROOT_OF_AD_MINUS_ONE = P - root_of_ratio(-D - 1, 1)[1]


def element(data):
    s = int.from_bytes(data, "little")
    u1, u2 = 1 - s * s, 1 + s * s
    v = (-D * u1 * u1 - u2 * u2) % P
    is_square, inverse = root_of_ratio(1, v * u2 * u2 % P)
    x, y = absolute(2 * s * inverse * u2), u1 * inverse * inverse * u2 * v % P
    need(s < P and s % 2 == 0 and is_square and x * y % P % 2 == 0 and y, "a point in an entry is not canonical")
    return x, y, 1, x * y % P


def derived(data):
    def mapped(half):
        t = int.from_bytes(half, "little") % 2**255
        r = ROOT_OF_MINUS_ONE * t * t % P
        v = (-1 - r * D) * (r + D) % P
        is_square, s = root_of_ratio((r + 1) * (1 - D * D) % P, v)
        s, c = (s, -1) if is_square else (-absolute(s * t), r)
        w0, w1, w2, w3 = 2 * s * v, (c * (r - 1) * (D - 1) ** 2 - v) * ROOT_OF_AD_MINUS_ONE, 1 - s * s, 1 + s * s
        return w0 * w3 % P, w2 * w1 % P, w1 * w3 % P, w0 * w2 % P

    return add(mapped(data[:32]), mapped(data[32:]))


@functools.cache
def generator(letter, index=0):
    return derived(X(64, "entry generator", letter, index))


def cancel(*terms):
    """Whether these pairs of (multiple, element) add up to the identity."""
    total, terms = (0, 1, 1, 0), [(k % ORDER, point) for k, point in terms]
    for bit in reversed(range(ORDER.bit_length())):
        total = functools.reduce(add, (point for k, point in terms if k >> bit & 1), add(total, total))
    return total[0] == 0 or total[1] == 0


# Entries. Each format gives a layout: the number of `cells`, the packs of the groups' `sizes` and of each group's
# `totals` as forms over the cells, and the `check` of a proof.

def format_2(d, n):
    limits, wide, claims = [], [], []  # A claim is a sum of products of two forms.
    one = [(-1, 1)]  # The constant follows the values.

    def new(limit):
        limits.append(limit)
        return [(len(limits) - 1, 1)]

    def bit():
        x = new(1)
        claims.append([(x, one + scaled(x, -1))])
        return x

    def in_range(low, high):
        wide.extend(range(len(limits), len(limits) + 4))
        x, *roots = [new(max(1, value(high, limits))) for _ in range(4)]
        squares = [(y, scaled(y, -1)) for y in roots]
        claims.append([(scaled(x + scaled(low, -1), 4), high + scaled(x, -1)), (one, one), *squares])
        return x

    def between(form, low, high):
        bits = [term for weight in weights(high - low) for term in scaled(bit(), -weight)]
        claims.append([(form + scaled(one, -low) + bits, one)])

    if d.kind == "poll":
        firsts, groups = [], [[bit() for _ in range(len(d.options) + 1)]]
        between(sum(groups[0][:-1], []) + scaled(groups[0][-1], d.picks), 1, d.picks)
    else:
        firsts, groups = [], []
        for _ in d.groups or [None]:
            firsts.append(bit())
            rows = in_range(firsts[-1], scaled(firsts[-1], d.maxRows))
            groups.append([rows, *(in_range([], scaled(rows, c.high - c.low)) for c in d.columns)])
        between(sum((group[0] for group in groups), []), 1, d.maxRows)
    lists = [packs_of([(x, value(x, limits)) for x in xs], n) for xs in [firsts if d.groups else [], *groups]]
    packs = sum(lists, [])
    plaintexts = [pack.form for pack in packs]
    for cell, pack in enumerate(packs):
        pack.form = [(cell, 1)]

    def check(who, context, ciphertexts, proof):
        runs = (1, n**2), (1, n), (2, ORDER), (128 if wide else 0, 2**128), (len(limits), 2**256)
        [A], [s], [rho, tau], v, z = numbers(proof[128:], *runs)
        points = [proof[i : i + 32] for i in range(0, 128, 32)]
        C, B, T0, T1 = map(element, points)
        S = sum(limits[i] for i in wide)
        in_bounds = all(S <= x < 2**124 for x in v) and all(2**229 <= x < 2**251 for x in z)
        need(in_bounds and are_units([A, s], n), f"{who} has a number out of bounds")

        seed = H("entry seed", context, points[0])
        R = X(16 * len(wide), "entry rows", seed)
        [betas] = numbers(X(16 * len(packs), "entry beta", seed), (len(packs), 2**128))
        gamma = int.from_bytes(X(64, "entry gamma", seed), "big")
        e = H128("entry challenge", seed, v, *points[1:], A)

        Rz = [sum(z[i] for j, i in enumerate(wide) if R[16 * j + k // 8] >> k % 8 & 1) for k in range(len(v))]
        values = [(x, generator("G", i)) for i, x in enumerate(z)]
        masks = [(e * v[k] - Rz[k], generator("U", k)) for k in range(len(v))]
        need(cancel(*values, *masks, (rho, generator("K")), (-1, B), (-e, C)), f"{who} fails E1")
        Q, ze = 0, [*z, e]
        for claim in reversed(claims):
            Q = (Q * gamma + sum(value(a, ze) * value(b, ze) for a, b in claim)) % ORDER
        need(cancel((Q, generator("F")), (tau, generator("K")), (-1, T0), (-e, T1)), f"{who} fails E2")
        L = sum(beta * value(form, z) for beta, form in zip(betas, plaintexts))
        folded = product(zip(ciphertexts, betas), n**2)
        need((1 + L * n) * pow(s, n, n**2) % n**2 == A * pow(folded, e, n**2) % n**2, f"{who} fails E3")

    return Record(cells=len(packs), sizes=lists[0], totals=lists[1:], check=check)


def format_1(d, n):
    layout, claims = Record(cells=0, sizes=[], totals=[]), []  # A claim is (field, form, allowed values).

    def cell(field, allowed=(0, 1)):
        form, layout.cells = [(layout.cells, 1)], layout.cells + 1
        claims.append((field, form, list(allowed)))
        return form

    def up_to(field, most):
        return [term for i, weight in enumerate(weights(most)) for term in scaled(cell(f"{field}, bit {i}"), weight)]

    def limited(field, most, limit):
        used, room = up_to(field, most), up_to(f"room above {field}", most)
        claims.append((f"limit of {field}", used + room + scaled(limit, -1), [0]))
        return used

    if d.kind == "poll" and d.picks == 1:
        worth = [2 ** (14 * i) for i in range(len(d.options) + 1)]
        layout.totals.append([Record(form=cell("ballot", worth), widths=[14] * len(worth))])
    elif d.kind == "poll":
        marks = [cell(f"option {i}") for i in range(len(d.options) + 1)]
        claims.append(("picks", sum(marks[:-1], []) + scaled(marks[-1], d.picks), list(range(1, d.picks + 1))))
        layout.totals.append(packs_of([(mark, 1) for mark in marks], n))
    else:
        R, all_rows = d.maxRows, []
        for g in range(len(d.groups) or 1):
            first, field = cell(f"group {g}, first row", [0, 1] if d.groups else [1]), f"group {g}, later rows"
            rows = first + (limited(field, R - 1, scaled(first, R - 1)) if d.groups else up_to(field, R - 1))
            slots, all_rows = [(rows, R)], all_rows + rows
            for i, span in enumerate(c.high - c.low for c in d.columns):
                slots.append((limited(f"group {g}, column {i}", span * R, scaled(rows, span)), span * R))
            layout.sizes += packs_of([(first, 1)], n) if d.groups else []
            layout.totals.append(packs_of(slots, n))
        if d.groups:
            later = up_to("later rows", R - 1)
            claims.append(("rows", all_rows + scaled(later, -1), [1]))

    def check(who, context, ciphertexts, proof):
        count = sum(len(allowed) for _, _, allowed in claims)
        a, e, z = numbers(proof, (count, n**2), (count, 2**128), (count, n))
        need(are_units(a + z, n), f"{who} has a number out of bounds")
        t = [secrets.randbits(128) for _ in range(count)]  # Rule 3 for all branches at once.
        powers, m, end = list(zip(a, t)), 0, 0
        for position, (field, form, allowed) in enumerate(claims):
            start, end = end, end + len(allowed)
            challenge = H128("tally proof", context, position, field, allowed, a[start:end])
            need(sum(e[start:end]) % 2**128 == challenge, f"{who} fails rule 2")
            exponents = [e[i] * t[i] for i in range(start, end)]
            powers.append((encrypted(form, ciphertexts, n), sum(exponents)))
            m += sum(x * y for x, y in zip(allowed, exponents))
        left, right = pow(product(zip(z, t), n), n, n**2), product(powers, n**2) * (1 - m * n)
        need((left**2 - right**2) % n**2 == 0, f"{who} fails rule 3")

    layout.check = check
    return layout


# The checklist.

def read_definition(fields):
    """Gives it, and its part of the tally's id. Within these limits the proofs are sound, and no total overflows."""
    def are_names(names, least):
        return least <= len(names) == len(set(names)) <= 32

    need(fields.get("kind") in ("poll", "sum"), "wrong kind")
    d = read(POLL if fields["kind"] == "poll" else SUM, fields)
    if d.kind == "poll":
        d.groups, own = [], [d.options, d.picks]
        fits = are_names(d.options, 2) and 1 <= d.picks <= len(d.options)
    else:
        own = [[[c.name, c.low, c.high, c.places] for c in d.columns], d.groups, d.maxRows]
        fits = are_names([c.name for c in d.columns], 1) and (not d.groups or are_names(d.groups, 2))
        fits &= 1 <= d.maxRows <= 10**6 and all(-10**24 < c.low < c.high < 10**24 for c in d.columns)
        fits &= all(0 <= c.places <= 9 for c in d.columns)
    need(fits and 3 <= d.minimum <= MOST_ENTRIES, "the definition is outside the limits")
    return d, [d.kind, d.title, d.minimum, d.strict, *own]


def check_tally(tally, definition, key):
    """Gives its id."""
    h, invitees = tally.key, tally.invitees
    then, code = key.epochs[max(0, min(h.epoch, key.epoch))], fingerprint(h.n, h.roster, h.threshold, h.purpose)
    need(code == fingerprint(key.n, then.holders, then.threshold, key.purpose), "the tally is of another key")
    header = H("key header", h.n, h.roster, h.threshold, h.purpose, h.epoch, h.rehearsal, h.body)
    all_signed(h.roster, header, h.signatures, "the tally's key")
    names, keys = {one.name for one in invitees}, {one.signingKey for one in invitees}
    need(len(invitees) == len(names) == len(keys) <= MOST_ENTRIES, "the invitees repeat, or are too many")
    whole = [definition, len(invitees), H("tally invitees", invitees)]
    return H("tally", code, key.n, whole, tally.nonce, *[2] * (tally.version == 2))


def check_entries(entries, tally, layout, n):
    """Gives the list hash, and the product of the entries cell by cell."""
    roll = {one.signingKey: one.name for one in tally.invitees}
    authors, seen, hashes, sums = set(), set(), [], [1] * layout.cells
    for entry in entries:
        who, heading = f"the entry of {entry.name!r}", [entry.name, entry.sequence]
        of_format = entry.version == tally.version == (2 if entry.salt else 1)
        need(entry.tally == tally.id and of_format, f"{who} was made for another tally")
        heading = [H("tally entry heading", *heading, entry.salt)] if entry.salt else heading
        context = H("tally entry context", tally.id, entry.author, *heading, hashlib.sha256(entry.ciphertexts).digest())
        hashes.append(H("tally entry", context, hashlib.sha256(entry.proofs).digest()))
        need(is_signed(entry.author, hashes[-1], entry.signature), f"{who} is not what its author signed")
        need(not entry.salt or multiple(8, point(entry.author))[0] != 0, f"{who} has a key that anyone can sign for")
        need(not roll or roll.get(entry.author) == entry.name, f"{who} is not from an invitee of that name")
        need(entry.author not in authors, f"{who} repeats an author")
        authors.add(entry.author)
        [ciphertexts] = numbers(entry.ciphertexts, (layout.cells, n**2))
        need(are_units(ciphertexts, n), f"{who} has a ciphertext that is no unit")
        need(len(set(ciphertexts) - seen) == layout.cells, f"{who} repeats a ciphertext")
        seen.update(ciphertexts)
        layout.check(who, context, ciphertexts, entry.proofs)
        sums = [total * c % n**2 for total, c in zip(sums, ciphertexts)]
    return H("tally list", tally.id, sorted(one.hex() for one in hashes)), sums


def every_holder(epochs):
    """Names by signing key: the last roster, and then those who have left, the latest first."""
    names = {}
    for holder in (holder for epoch in reversed(epochs) for holder in epoch.holders):
        has_left = len(names) >= len(epochs[-1].holders)
        names.setdefault(holder.signingKey, repr(holder.name) + " (an earlier holder)" * has_left)
    return names


def endorser(key, list_hash, endorsement):
    """Gives their signing key."""
    j, message = endorsement.index, H("tally endorsement", list_hash)
    need(endorsement.list == list_hash, "an endorsement is for another list")
    keys = [epoch.holders[j - 1].signingKey for epoch in reversed(key.epochs) if 1 <= j <= len(epoch.holders)]
    signer = next((one for one in keys if is_signed(one, message, endorsement.signature)), None)
    need(signer, "an endorsement is not signed by a holder")
    return signer


def waiver(key, part, strict):
    names = list(every_holder(key.epochs[: part.epoch + 1]).values())
    others = [j for j in range(1, len(names) + 1) if j in part.without and j != part.index]
    need(part.without == others != [], "a decryption share goes without the wrong holders")
    need(not strict, "the tally is strict, but a holder went without an endorsement")
    return f"{names[part.index - 1]} answered without the endorsement of {', '.join(names[j - 1] for j in others)}"


def check_part(n, epoch, request, ciphertexts, part):
    j, values, e, z, square = part.index, part.values, part.proof.e, part.proof.z, n**2
    who = f"the decryption share of {epoch.holders[j - 1].name!r}"
    need(part.request == request, f"{who} answers another request")
    need(len(values) == len(ciphertexts), f"{who} opens more or less than it may")
    need(are_units(values, n) and e < 2**128 and abs(z) < 2**257 * epoch.S, f"{who} has a number out of bounds")
    request = request if part.without is None else H("tally without", request, part.without)
    v = product(((a, j**i) for i, a in enumerate(epoch.commitments)), square)
    context = H("decryption context", [1, epoch.sharing, n, epoch.G, v, j], [request, len(values), ciphertexts, values])
    t = [H128("decryption weight", context, i) for i in range(len(values))]
    h = pow(product(zip(ciphertexts, t), square), 4 * math.factorial(len(epoch.holders)), square)
    Y = pow(product(zip(values, t), square), 2, square)
    nonces = product([(epoch.G, 2 * z), (v, -2 * e)], square), product([(h, z), (Y, -e)], square)
    need(e == H128("decryption challenge", context, *nonces), f"{who} fails its proof")


def decrypt(key, number, request, packs, sums, parts):
    """Gives the totals in those packs, from the decryption shares of that epoch."""
    of_epoch = 0 <= number <= key.epoch and all((part.kid, part.epoch) == (key.kid, number) for part in parts)
    need(of_epoch, "a decryption share is of another key or epoch")
    n, epoch, holders = key.n, key.epochs[number], {part.index for part in parts}
    known, delta = set(range(1, len(epoch.holders) + 1)), math.factorial(len(epoch.holders))
    need(len(parts) == len(holders & known) == epoch.threshold, "a stage is not answered by exactly k holders")
    ciphertexts, lagrange, totals = [encrypted(pack.form, sums, n) for pack in packs], [], []
    for part in parts:
        check_part(n, epoch, request, ciphertexts, part)
        others = holders - {part.index}
        lagrange.append(2 * delta * math.prod(others) // math.prod(i - part.index for i in others))
    for pack, values in zip(packs, zip(*(part.values for part in parts))):
        quotient, rest = divmod(product(zip(values, lagrange), n**2), n)
        need(rest == 1, "the decryption shares do not fit together")
        plaintext = quotient * pow(4 * delta**2 * epoch.F, -1, n) % n
        for width in pack.widths:
            plaintext, total = divmod(plaintext, 2**width)
            totals.append(total)
    return totals


def open_stages(file, d, layout, list_hash, sums):
    """Gives the size of each group, and the totals of those that meet the minimum."""
    def stage(is_second, packs, parts, epoch=file.key.epoch):
        return decrypt(file.key, epoch, H("tally request", list_hash, is_second), packs, sums, parts)

    first = file.request.firstStage
    if not d.groups:
        need(not first, "a tally without groups has one stage")
        return [len(file.request.entries)], stage(False, layout.totals[0], file.parts)
    sizes = stage(False, layout.sizes, first, first[0].epoch) if first else stage(False, layout.sizes, file.parts)
    packs = [pack for size, group in zip(sizes, layout.totals) if size >= d.minimum for pack in group]
    need(bool(first) == bool(packs), "there must be a second stage just if a group meets the minimum")
    return sizes, stage(True, packs, file.parts) if packs else []


def figure(number, places):
    whole, fraction = divmod(abs(number), 10**places)
    return "-" * (number < 0) + str(whole) + f".{fraction:0{places}}" * (places > 0)


def result_of(d, count, sizes, totals):
    if d.kind == "poll":
        votes = [{"name": name, "total": str(total)} for name, total in zip(d.options, totals)]
        return {"kind": "poll", "count": count, "abstentions": totals[-1], "totals": votes}
    groups, totals = [], iter(totals)
    for name, size in zip(d.groups or [None], sizes):
        groups.append({"name": name, "count": size} if d.groups else {"count": size})
        if size >= d.minimum:
            rows, columns = next(totals), []
            for c in d.columns:
                total = next(totals) + c.low * rows
                mean = (200 * abs(total) + rows) // (2 * rows) * (-1 if total < 0 else 1)
                columns.append({"name": c.name, "total": figure(total, c.places), "mean": figure(mean, c.places + 2)})
            groups[-1].update(rows=rows, totals=columns)
    return {"kind": "sum", "count": count, "groups": groups}


def lines_of(result):
    """Here and elsewhere, !r escapes any control or hidden character in a name."""
    if result["kind"] == "poll":
        yield from (f"  {one['name']!r}: {one['total']}" for one in result["totals"])
        yield f"  Abstentions: {result['abstentions']}"
    for group in result.get("groups", []):
        name, rows = repr(group["name"]) if "name" in group else "All", group.get("rows", "withheld")
        yield f"  {name}: entries {group['count']}, rows {rows}"
        yield from (f"    {one['name']!r}: total {one['total']}, mean {one['mean']}" for one in group.get("totals", []))


def verify(file):
    key, request, tally, entries = file.key, file.request, file.request.tally, file.request.entries
    parts = request.firstStage + file.parts
    known = all(one.version == 1 for one in [file, request, *request.endorsements]) and tally.version in (1, 2)
    need(known and all(part.version == (1 if part.without is None else 2) for part in parts), "a version is wrong")
    check_key(key)
    key.epochs = [*(key.history or []), key]
    d, definition = read_definition(tally.definition)
    tally.id = check_tally(tally, definition, key)
    need(d.minimum <= len(entries) <= MOST_ENTRIES, "the entries are fewer than the minimum, or too many")
    layout = (format_2 if tally.version == 2 else format_1)(d, key.n)
    list_hash, sums = check_entries(entries, tally, layout, key.n)
    signers = {endorser(key, list_hash, one) for one in request.endorsements}
    result = result_of(d, len(entries), *open_stages(file, d, layout, list_hash, sums))
    waivers = {waiver(key, part, d.strict) for part in parts if part.without is not None}
    is_stated = json.dumps(result, sort_keys=True) == json.dumps(file.result, sort_keys=True)
    need(is_stated, "the result is not what the entries add up to")
    check_certificate(key.n, key.ceremony, key.certificate.squareRoots, key.certificate.nthRoots)
    endorsers = [name for one, name in every_holder(key.epochs).items() if one in signers]
    notes = " (a rehearsal key)" * key.rehearsal + " (made on trust)" * (not key.protocol)
    return [
        f"Tally: {d.title!r}, whose id begins {readable(tally.id[:10])}",
        f"Fingerprint: {fingerprint(key.n, key.holders, key.threshold, key.purpose)}{notes}",
        f"Entries: {len(entries)}, {f'of {len(tally.invitees)} invited' if tally.invitees else 'open to anyone'}",
        f"Endorsements in the record: {', '.join(endorsers) or 'none'}",
        *sorted(waivers),
        "Result:",
        *lines_of(result),
        "Not shown: who the people really are, that no entry was left out, or that nothing else was decrypted",
    ]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], FILE, verify, "a tally's record") if sys.argv[1:] else __doc__)
