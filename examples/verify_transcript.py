"""Checks the transcript of a Keymoot key ceremony, from docs/transcript.md alone.

    python3 verify_transcript.py transcript.json [more.json ...]

It uses only Python's standard library, and shares no code with Keymoot.
It exits with 0 if every file passes, and with 1 if any does not.
"""

import base64
import hashlib
import json
import math
import re
import sys


class Refused(Exception):
    pass


def need(condition, what):
    if not condition:
        raise Refused(what)


# Reading. No field may be missing or extra.

def fields(value, required, optional=""):
    need(isinstance(value, dict), "an object is malformed")
    need(set(value) - set(optional.split()) == set(required.split()), "a field is missing or unknown")
    return value


def listed(value, read):
    need(isinstance(value, list), "a list is malformed")
    return [read(item) for item in value]


def typed(kind):
    def read(value):
        need(type(value) is kind, "a field has the wrong type")
        return value
    return read


number, text, boolean = typed(int), typed(str), typed(bool)


def binary(value, length=None):
    data = base64.urlsafe_b64decode(text(value) + "==")
    need(base64.urlsafe_b64encode(data).decode().rstrip("=") == value, "bad base64url")
    need(length in (None, len(data)), "a field has the wrong length")
    return data


def digest(value):
    return binary(value, 32)


def packed(value):
    return int.from_bytes(binary(value), "big")


def decimal(value):
    need(re.fullmatch("0|[1-9][0-9]*", text(value)), "a number is malformed")
    return int(value)


# Hashing.

def encode(value):
    if isinstance(value, list):
        return b"l" + len(value).to_bytes(4, "big") + b"".join(map(encode, value))
    if isinstance(value, int):
        letter, size = b"-" if value < 0 else b"+", max(1, (value.bit_length() + 7) // 8)
        value = abs(value).to_bytes(size, "big")
    elif isinstance(value, str):
        letter, value = b"s", value.encode()
    else:
        letter = b"b"
    return letter + len(value).to_bytes(4, "big") + value


def H(domain, *parts):
    return hashlib.sha256(encode(["keymoot/" + domain, *parts])).digest()


def below(bound, domain, *parts):
    state = hashlib.shake_256(encode(["keymoot/" + domain, bound, *parts]))
    return int.from_bytes(state.digest((bound.bit_length() + 7) // 8 + 16), "big") % bound


def first(wanted, bound, domain, *parts):
    values = (below(bound, domain, *parts, counter) for counter in range(10_000))
    return next(filter(wanted, values))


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


def all_signed(roster, message, signatures, what):
    need(len(signatures) == len(roster), f"{what} has the wrong number of signatures")
    for (name, key), signature in zip(roster, signatures):
        r, s = signature[:32], int.from_bytes(signature[32:], "little")
        k = int.from_bytes(hashlib.sha512(r + key + message).digest(), "little") % ORDER
        left, right = multiple(s, BASE), add(point(r), multiple(k, point(key)))
        same = all((left[i] * right[2] - right[i] * left[2]) % P == 0 for i in (0, 1))
        need(s < ORDER and same, f"{what} lacks a valid signature from {name!r}")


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


def check_dealing(n, ceremony, parties, k, dealing):
    scale, gamma, seed, generator, bound, commitments = dealing
    delta, square = math.factorial(parties), n * n
    need(math.gcd(n, delta) == 1 and (scale, gamma) == (delta, 2 * delta), "F or gamma is wrong")
    coefficient = 2**130 * k * delta * (parties + 1) * 2**128 * parties * square
    need(bound == 2 * parties**k * coefficient, "S is wrong")
    rho = first(lambda y: math.gcd(y, n) == 1, n, "generator", ceremony, seed)
    need(generator == pow((1 + n) * pow(rho, n, square), gamma, square), "G was not hashed")
    need(len(commitments) == k, "there are not k commitments")
    need(all(0 < a < square and math.gcd(a, n) == 1 for a in commitments), "a commitment is no unit")
    need(commitments[0] == (1 + gamma * scale * n) % square, "the shares make no working key")


def check_audit(ceremony, parties, chains, runs, coins, restarts):
    need(2 <= runs <= 20, "the audit has too few or too many runs")
    need(len(chains) == len(coins) == len(restarts) == parties, "the audit leaves a holder out")
    kept = below(runs, "audit toss", coins)
    for holder, (chain, coin) in enumerate(zip(chains, coins), 1):
        ids = [of for of, tag, _ in chain if tag == "exchange key"]
        tags = [tag for _, tag, _ in chain[-4:]]
        need(len(ids) == runs and ids[kept] == ceremony, "the toss did not fall on this key")
        need(tags == [f"audit: {t}" for t in ("promise", "coin", "seeds", "restarts")], "no audit")
        for (_, _, digests), body in zip(chain[-4:], (H("audit promise", ids[-1], holder, coin), coin)):
            need(digests == [hashlib.sha256(body).digest()], "a coin is not the one promised")
    return f"ceremony {kept + 1} of {runs} kept by a fair toss; restarts: {max(map(len, restarts))}"


def read_holder(value):
    return [text(fields(value, "name signingKey")["name"]), digest(value["signingKey"])]


def read_entry(value):
    fields(value, "ceremony tag digests")
    return digest(value["ceremony"]), text(value["tag"]), listed(value["digests"], digest)


def read_audit(value):
    restarts = listed(fields(value, "runs coins restarts")["restarts"], lambda lines: listed(lines, text))
    return [number(value["runs"]), listed(value["coins"], digest), restarts]


def read_signatures(value):
    return listed(value, lambda signature: binary(signature, 64))


def verify(file):
    key = fields(file, "format version publicKey attempt chains ready")["publicKey"]
    need("handOver" not in key, "this is a refresh or a reshare: give the ceremony's transcript")
    fields(key, """format version kty alg key_ops kid n holders threshold colluders purpose rehearsal
        multiplier epoch ceremony transcript F gamma generatorSeed G S commitments certificate
        signatures""", "audit")
    labels = [file["format"], key["format"], key["kty"], key["alg"], key["key_ops"]]
    need(labels == ["keymoot/transcript", "keymoot/public-key", "DAJ", "PAI-GN1", ["encrypt"]], "wrong kind")
    need([number(v) for v in (file["version"], key["version"], key["epoch"])] == [1, 1, 0], "wrong version")

    n, roster, k = packed(key["n"]), listed(key["holders"], read_holder), number(key["threshold"])
    purpose, rehearsal, multiplier = text(key["purpose"]), boolean(key["rehearsal"]), text(key["multiplier"])
    ceremony, transcript, parties = digest(key["ceremony"]), digest(key["transcript"]), len(roster)
    resists = {"shamir": (parties - 1) // 2, "replicated": 1, "ot": parties - 1, "lattice": parties - 1}
    need(binary(key["kid"]) == H("key id", n)[:16], "the key id is wrong")
    need(n.bit_length() in (2048, 3072, 4096) + (1024,) * rehearsal, "N has the wrong size")
    need(2 <= k <= parties == len({key for _, key in roster}), "the roster or the threshold is wrong")
    need(purpose in ("general", "tallies"), "the purpose is unknown")
    need(number(key["colluders"]) == min(resists[multiplier], k - 1), "the colluders are misstated")

    dealing = [decimal(key["F"]), decimal(key["gamma"]), digest(key["generatorSeed"])]
    dealing += [decimal(key["G"]), decimal(key["S"]), listed(key["commitments"], decimal)]
    certificate = fields(key["certificate"], "squareRoots nthRoots")
    roots = [listed(certificate[name], packed) for name in ("squareRoots", "nthRoots")]
    audit = read_audit(key["audit"]) if "audit" in key else None
    sharing = H("sharing", [ceremony, 0, n, parties, k], dealing)
    more = [["audit", *audit]] if audit else []
    body = H("key body", [sharing, multiplier, key["colluders"], transcript], roots, *more)
    header = H("key header", n, roster, k, purpose, 0, rehearsal, body)
    all_signed(roster, header, read_signatures(key["signatures"]), "the key")

    chains, heads = listed(file["chains"], lambda chain: listed(chain, read_entry)), []
    for holder, chain in enumerate(chains, 1):
        head = bytes(32)
        for position, (of, tag, digests) in enumerate(chain, 1):
            head = H("message", of, number(file["attempt"]), holder, position, tag, head, digests)
        heads.append(head)
    need(H("transcript", heads) == transcript, "these are not the messages that made the key")
    all_signed(roster, H("ready", ceremony, transcript), read_signatures(file["ready"]), "the transcript")

    check_certificate(n, ceremony, *roots)
    check_dealing(n, ceremony, parties, k, dealing)
    code = base64.b32encode(H("fingerprint", n, roster, k, purpose)[:20]).decode()
    code = code.translate(str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789ABCDEFGHJKMNPQRSTVWXYZ"))
    return [
        f"Fingerprint: {'-'.join(re.findall('....', code))}{' (a rehearsal key)' * rehearsal}",
        f"Holders: any {k} of {', '.join(repr(name) for name, _ in roster)}",
        "Signatures: every holder signed the key and the messages",
        "Certificate: N is a product of two primes",
        "Dealing: the commitments make a working key",
        f"Audit: {check_audit(ceremony, parties, chains, *audit) if audit else 'none'}",
        "Not shown: who the holders really are, or that the primes are large and secret",
    ]


def main(paths):
    sys.set_int_max_str_digits(20_000)
    failed = False
    for path in paths:
        try:
            with open(path, "rb") as source:
                print(f"{path}: passed", *verify(json.load(source)), sep="\n  ")
        except Refused as error:
            failed = True
            print(f"{path}: REFUSED: {error}")
        except (OSError, ValueError, TypeError, LookupError, OverflowError, RecursionError):
            failed = True
            print(f"{path}: REFUSED: it cannot be read as a transcript")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
