"""Checks the transcript of a Keymoot ceremony, refresh or reshare, from docs/protocol/cheaters.md alone.

    python3 verify_transcript.py transcript.json [more.json ...]

It uses only Python's standard library, and exits with 1 unless every file passes.
"""

import base64
import functools
import hashlib
import json
import math
import re
import sys
from types import SimpleNamespace as Record


class Refused(Exception):
    pass


def need(condition, what):
    if not condition:
        raise Refused(what)


# Reading.

def read(shape, value):
    """No field may be missing or extra. In a shape, the name of an optional one ends with "?"."""
    if isinstance(shape, list):
        return [read(shape[0], item) for item in read(list, value)]
    if isinstance(shape, dict):
        shapes = {name.rstrip("?"): inner for name, inner in shape.items()}
        required = {name for name in shape if name[-1] != "?"}
        need(required <= set(read(dict, value)) <= set(shapes), "a field is missing or unknown")
        return Record(**{n: read(shapes[n], value[n]) if n in value else None for n in shapes})
    need(not isinstance(shape, type) or type(value) is shape, "a field has the wrong type")
    return value if isinstance(shape, type) else shape(read(str, value))


def binary(text, length=32):
    data = base64.urlsafe_b64decode(text + "==")
    need(base64.urlsafe_b64encode(data).decode().rstrip("=") == text and length in (None, len(data)), "bad bytes")
    return data


def packed(text):
    need(binary(text, None)[0], "a number starts with a zero byte")
    return int.from_bytes(binary(text, None), "big")


def decimal(text):
    need(re.fullmatch("0|[1-9][0-9]*", text), "a number is malformed")
    return int(text)


SIGNATURES = [lambda text: binary(text, 64)]
EPOCH = {"holders": [{"name": str, "signingKey": binary}], "threshold": int, "colluders": int, "transcript": binary,
         "F": decimal, "gamma": decimal, "G": decimal, "S": decimal, "commitments": [decimal], "signatures": SIGNATURES,
         "handOver?": {"kind": str, "previous": binary, "dealers": [int], "signatures": SIGNATURES}}
KEY = {**EPOCH, "format": str, "version": int, "kty": str, "alg": str, "key_ops": [str], "n": packed, "epoch": int,
       "kid": lambda text: binary(text, 16), "purpose": str, "rehearsal": bool, "multiplier": str, "ceremony": binary,
       "generatorSeed": binary, "certificate": {"squareRoots": [packed], "nthRoots": [packed]}, "history?": [EPOCH],
       "dropped?": [{"name": str, "signingKey": binary, "cause": str}],
       "protocol?": int, "audit?": {"runs": int, "coins": [binary], "restarts": [[str]]}}
FILE = {"format": str, "version": int, "publicKey": KEY, "attempt": int, "ready": SIGNATURES,
        "chains": [[{"ceremony": binary, "tag": str, "digests": [binary]}]],
        "omitted?": {"rounds": int, "heads": [binary]}}


# Hashing.

def encode(value):
    if isinstance(value, Record):  # A holder.
        value = [value.name, value.signingKey]
    if isinstance(value, list):
        return b"l" + len(value).to_bytes(4, "big") + b"".join(map(encode, value))
    if isinstance(value, int):
        letter, value = b"-" if value < 0 else b"+", abs(value).to_bytes(max(1, (value.bit_length() + 7) // 8), "big")
    else:
        letter, value = (b"s", value.encode()) if isinstance(value, str) else (b"b", value)
    return letter + len(value).to_bytes(4, "big") + value


def H(domain, *parts):
    return hashlib.sha256(encode(["keymoot/" + domain, *parts])).digest()


def X(length, domain, *parts):
    return hashlib.shake_256(encode(["keymoot/" + domain, *parts])).digest(length)


def below(bound, domain, *parts):
    return int.from_bytes(X((bound.bit_length() + 7) // 8 + 16, domain, bound, *parts), "big") % bound


def first(wanted, bound, domain, *parts):
    return next(filter(wanted, (below(bound, domain, *parts, counter) for counter in range(10_000))))


def readable(data):
    code = base64.b32encode(data).decode()
    code = code.translate(str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789ABCDEFGHJKMNPQRSTVWXYZ"))
    return "-".join(re.findall("....", code))


def fingerprint(n, roster, threshold, purpose):
    return readable(H("fingerprint", n, roster, threshold, purpose)[:20])


def jacobi(a, n):
    sign = 1
    while a := a % n:
        while a % 2 == 0:
            a, sign = a // 2, -sign if n % 8 in (3, 5) else sign
        a, n, sign = n, a, -sign if a % 4 == n % 4 == 3 else sign
    return sign if n == 1 else 0


# Ed25519 (RFC 8032), for verifying only.
P = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P


def add(p, q):
    a, b = (p[1] - p[0]) * (q[1] - q[0]), (p[1] + p[0]) * (q[1] + q[0])
    c, d = 2 * D * p[3] * q[3], 2 * p[2] * q[2]
    e, f, g, h = b - a, d - c, d + c, b + a
    return e * f % P, g * h % P, f * g % P, e * h % P


def multiple(k, point):
    total = (0, 1, 1, 0)
    for bit in bin(k)[2:]:
        total = add(total, total)
        total = add(total, point) if bit == "1" else total
    return total


def point(data):
    odd, y = divmod(int.from_bytes(data, "little"), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    x = x if x * x % P == square else x * pow(2, (P - 1) // 4, P) % P
    need(y < P and x * x % P == square and (x or not odd), "a key or a signature is malformed")
    x = x if x % 2 == odd else P - x
    return x, y, 1, x * y % P


BASE = point((4 * pow(5, -1, P) % P).to_bytes(32, "little"))


@functools.cache  # The transcripts of one key repeat its earlier epochs.
def is_signed(key, message, signature):
    r, s = signature[:32], int.from_bytes(signature[32:], "little")
    k = int.from_bytes(hashlib.sha512(r + key + message).digest(), "little") % ORDER
    left, right = multiple(s, BASE), add(point(r), multiple(k, point(key)))
    return s < ORDER and all((left[i] * right[2] - right[i] * left[2]) % P == 0 for i in (0, 1))


def all_signed(roster, message, signatures, what):
    need(len(signatures) == len(roster), f"{what} has the wrong number of signatures")
    for holder, signature in zip(roster, signatures):
        need(is_signed(holder.signingKey, message, signature), f"{what} lacks a valid signature from {holder.name!r}")


# The checklist.

def check_certificate(n, ceremony, squares, nths):
    sieve = bytearray([1]) * 2**20
    for p in range(2, 2**20):
        if sieve[p]:
            need(n % p, "N has a small factor")
            sieve[p * p :: p] = bytes(len(range(p * p, 2**20, p)))
    need(n % 4 == 1 and pow(2, n - 1, n) != 1, "N is not 1 modulo 4, or may be prime")
    need((len(squares), len(nths)) == (128, 7), "the certificate has the wrong length")
    need(all(0 < x < n for x in squares + nths), "a root is out of range")
    for i, x in enumerate(squares):
        y = first(lambda y: jacobi(y, n) == 1, n, "square root", ceremony, i)
        need(x * x % n in (y, n - y), "a square root is wrong")
    for i, x in enumerate(nths):
        y = first(lambda y: math.gcd(y, n) == 1, n, "nth root", ceremony, i)
        need(pow(x, n, n) == y, "an N-th root is wrong")


def sieve_modulus(parties, bits):
    m = 12
    for prime in filter(lambda number: math.gcd(number, m) == 1, range(5, bits)):
        if 16 * parties * m * prime > 2 ** (bits // 2 - 2):
            return m
        m *= prime


@functools.cache
def generator(n, ceremony, seed):
    rho = first(lambda y: math.gcd(y, n) == 1, n, "generator", ceremony, seed)
    return (1 + n) * pow(rho, n, n**2)


def check_first_epoch(key, epoch):
    """Gives I, the bound on the random coefficients of its dealing."""
    n, parties, k, delta = key.n, len(epoch.holders), epoch.threshold, math.factorial(len(epoch.holders))
    resists = {"shamir": (parties - 1) // 2, "replicated": 1, "ot": parties - 1, "lattice": parties - 1}
    coefficient = 2**130 * k * delta * (parties + 1) * 2**128 * parties * n**2
    need(not epoch.handOver and epoch.colluders == min(resists[key.multiplier], k - 1), "its origin is misstated")
    theta = epoch.F // delta if key.protocol else 1
    need(theta < n and math.gcd(theta, n) == 1, "F is not a unit times n!")
    due = [delta * theta, 2 * delta, 2 * parties**k * coefficient]
    need([epoch.F, epoch.gamma, epoch.S] == due, "F, gamma or S is wrong")
    need(math.gcd(n - 1, sieve_modulus(parties, n.bit_length())) == 12, "N was not sieved")
    need(epoch.G == pow(generator(n, key.ceremony, key.generatorSeed), epoch.gamma, n**2), "G was not hashed")
    return coefficient


def check_hand_over(n, old, new, coefficient):
    """Takes the I of the old epoch, and gives that of the new."""
    how, parties, k = new.handOver, len(new.holders), new.threshold
    need(how and how.previous == old.header and parties <= 1024, "an epoch does not follow from the last")
    need(how.dealers == [j for j in range(1, len(old.holders) + 1) if j in how.dealers], "the dealers are wrong")
    new.dealers = [old.holders[j - 1] for j in how.dealers]
    if how.kind == "refresh":
        need(new.dealers == old.holders == new.holders and k == old.threshold, "a refresh left out or changed holders")
        due, kept = [old.F, old.gamma, old.G], old.S
    else:
        need(how.kind == "reshare" and len(new.dealers) >= old.threshold, "too few holders handed the key over")
        delta, before = math.factorial(parties), math.factorial(len(old.holders))
        due, kept = [delta * before * old.F, delta * old.gamma, pow(old.G, delta, n**2)], 0
        coefficient = 2**130 * k * delta * before**2 * old.S
    due += [kept + len(new.dealers) * 2 * parties ** (k - 1) * coefficient, min(old.colluders, k - 1)]
    need([new.F, new.gamma, new.G, new.S, new.colluders] == due, "an epoch has the wrong numbers")
    all_signed(new.dealers, new.header, how.signatures, "a hand-over")
    return coefficient


def check_epochs(key):
    n, audit, epochs = key.n, key.audit, [*(key.history or []), key]
    need(len(epochs) == key.epoch + 1 and key.history != [], "the history has the wrong length")
    for number, e in enumerate(epochs):
        parties, k, how = len(e.holders), e.threshold, e.handOver
        dealing = [e.F, e.gamma, key.generatorSeed, e.G, e.S, e.commitments]
        e.sharing = H("sharing", [key.ceremony, number, n, parties, k], dealing)
        more = [[how.kind, how.previous, how.dealers]] if how else []
        more += [["audit", audit.runs, audit.coins, audit.restarts]] if audit else []
        more += [["protocol", key.protocol]] if key.protocol else []
        more += [["dropped", [[d.name, d.signingKey, d.cause] for d in key.dropped]]] if key.dropped else []
        roots = [key.certificate.squareRoots, key.certificate.nthRoots]
        body = H("key body", [e.sharing, key.multiplier, e.colluders, e.transcript], roots, *more)
        e.header, e.dealers = H("key header", n, e.holders, k, key.purpose, number, key.rehearsal, body), []
        all_signed(e.holders, e.header, e.signatures, f"epoch {number} of the key")
        need(2 <= k <= parties == len({h.signingKey for h in e.holders}), "a roster or a threshold is wrong")
        need(len(e.commitments) == k, "there are not k commitments")
        need(all(0 < a < n**2 and math.gcd(a, n) == 1 for a in e.commitments), "a commitment is no unit")
        need(e.commitments[0] == (1 + e.gamma * e.F * n) % n**2, "the shares make no working key")
        coefficient = check_hand_over(n, epochs[number - 1], e, coefficient) if number else check_first_epoch(key, e)


def check_key(key):
    """All but its certificate."""
    n, labels = key.n, [key.format, key.version, key.kty, key.alg, key.key_ops]
    need(labels == ["keymoot/public-key", 1, "DAJ", "PAI-GN1", ["encrypt"]], "wrong kind")
    need(key.kid == H("key id", n)[:16] and key.purpose in ("general", "tallies"), "the key id or the purpose is wrong")
    need(n.bit_length() in (2048, 3072, 4096) + (1024,) * key.rehearsal, "N has the wrong size")
    need(key.protocol is None or (key.protocol == 2 and not key.audit), "the protocol is unknown or misstated")
    check_epochs(key)
    if key.dropped is not None:
        seats = [one.signingKey for one in [*(key.history or [key])[0].holders, *key.dropped]]
        known = key.dropped and all(one.cause in ("cheated", "silent") for one in key.dropped)
        need(key.protocol and known and len(set(seats)) == len(seats), "the list of those dropped is wrong")


def check_messages(file, key):
    count, omitted = len(file.chains), file.omitted
    rounds, heads = (omitted.rounds, omitted.heads) if omitted else (0, [bytes(32)] * count)
    too_long = rounds + 4 > min(2**16, 2**20 // (count * (count + 4))) and all(len(chain) == 4 for chain in file.chains)
    need(len(heads) == count and (too_long or not omitted), "messages are left out")
    for i, chain in enumerate(file.chains):
        for position, entry in enumerate(chain, rounds + 1):
            heads[i] = H("message", entry.ceremony, file.attempt, i + 1, position, entry.tag, heads[i], entry.digests)
    need(H("transcript", heads) == key.transcript, "these are not the messages that made the key")
    leavers = [one for one in key.dealers if all(one.signingKey != h.signingKey for h in key.holders)]
    all_signed(key.holders + leavers, H("ready", key.ceremony, key.transcript), file.ready, "the transcript")


def check_rounds(file, key):
    def sealed(*tags):
        return [f"{tag}: {step}" for tag in tags for step in ("seal", "unseal")]

    own = {"ot": ["invert: challenge", "invert: columns"], "lattice": sealed("lattice: slots", "lattice: challenge")}
    due = [*sealed("pad key", "pads"), "bit proof: masks", *sealed("bit proof"), "bit proof: respond",
           "search: root", "search: open", "leaf", *sealed("multiply pads"), "multiply pads: respond",
           *sealed("decrypt product"), "decrypt product: respond", *own.get(key.multiplier, []),
           *sealed("invert"), "certificate"]
    for chain in file.chains:
        tags = [entry.tag for entry in chain if entry.ceremony == key.ceremony]
        last = tags[max((i for i, tag in enumerate(tags) if tag == due[0]), default=0):]
        rest = iter(last)
        need(all(tag in rest for tag in due) and last.count("leaf") == 1, "the checks for cheating are not shown")


def check_audit(file, key, audit):
    need(2 <= audit.runs <= 20, "the audit has too few or too many runs")
    need(len(file.chains) == len(audit.coins) == len(audit.restarts) == len(key.holders), "the audit lacks a holder")
    kept = below(audit.runs, "audit toss", audit.coins)
    for holder, (chain, coin) in enumerate(zip(file.chains, audit.coins), 1):
        ids, ending = [entry.ceremony for entry in chain if entry.tag == "exchange key"], chain[-4:]
        shown = len(ids) == audit.runs and ids[kept] == key.ceremony and all(e.ceremony == ids[-1] for e in ending)
        need(shown or file.omitted, "the toss did not fall on this key")
        need([e.tag for e in ending] == [f"audit: {t}" for t in ("promise", "coin", "seeds", "restarts")], "no audit")
        for entry, body in zip(ending, (H("audit promise", ending[0].ceremony, holder, coin), coin)):
            need(entry.digests == [hashlib.sha256(body).digest()], "a coin is not the one promised")
    toss = "a toss, on the holders' word alone (abridged file)" if file.omitted else "a fair toss"
    return f"ceremony {kept + 1} of {audit.runs} kept by {toss}; restarts: {max(map(len, audit.restarts))}"


def verify(file):
    key, n = file.publicKey, file.publicKey.n
    need([file.format, file.version] == ["keymoot/transcript", 1], "wrong kind")
    check_key(key)
    check_messages(file, key)
    if key.protocol and not key.epoch and not file.omitted:
        check_rounds(file, key)
    check_certificate(n, key.ceremony, key.certificate.squareRoots, key.certificate.nthRoots)
    return [
        f"Fingerprint: {fingerprint(n, key.holders, key.threshold, key.purpose)}{' (a rehearsal key)' * key.rehearsal}",
        f"Holders: any {key.threshold} of {', '.join(repr(holder.name) for holder in key.holders)}",
        *[f"Made without: {one.name!r}, whom the holders list as {one.cause!r}" for one in key.dropped or []],
        "Signatures: every holder signed the key and the messages",
        f"Epochs after the ceremony, each following from the last: {key.epoch}",
        "Certificate: N is a product of two primes",
        "Dealing: the commitments make a working key",
        f"Protocol: {'2, which checks for cheating' if key.protocol else '1, so the key was made on trust'}",
        *([f"Audit: {check_audit(file, key, key.audit)}"] if key.audit and not key.epoch else []),
        "Not shown: who the holders really are, or that the primes are large and secret",
    ]


def main(paths, shape=FILE, check=verify, noun="a transcript"):
    sys.set_int_max_str_digits(20_000)
    sys.stdout.reconfigure(errors="backslashreplace")
    failed = False
    for path in paths:
        try:
            with open(path, "rb") as source:
                print(f"{path}: passed", *check(read(shape, json.load(source))), sep="\n  ")
        except Refused as error:
            failed = True
            print(f"{path}: REFUSED: {error}")
        except (OSError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            failed = True
            print(f"{path}: REFUSED: it cannot be read as {noun}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
