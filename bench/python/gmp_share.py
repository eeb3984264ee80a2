"""Times one decryption share and its proof on gmpy2, and prints the best milliseconds as JSON.

It is given the nonce and the two hashes, and checks nothing, so it does less than Keymoot does.
"""

import json
import sys
import time

from gmpy2 import mpz, powmod

WINDOW = 6

given = json.load(sys.stdin)
n, generator, delta, secret, c, r, t, e = (
    mpz(given[name]) for name in "n generator delta secret c r t e".split()
)
square = n * n


def generator_table():
    """Row i has G^(d·2^(WINDOW·i)) for each digit d, so a power needs no squaring."""
    rows, base = [], generator
    for _ in range(0, (2 * r).bit_length(), WINDOW):
        row = [mpz(1)]
        for _ in range(2**WINDOW):
            row.append(row[-1] * base % square)
        base = row.pop()
        rows.append(row)
    return rows


def by_table(exponent):
    result = mpz(1)
    for row in table:
        result = result * row[exponent % 2**WINDOW] % square
        exponent >>= WINDOW
    return result


def share(of_generator):
    value = powmod(c, 2 * delta * secret, square)
    h = powmod(c, 4 * delta * t, square)
    return [value, of_generator(2 * r), powmod(h, r, square), r + e * secret]


def best(of_generator):
    times = []
    for _ in range(given["rounds"]):
        start = time.process_time()
        numbers = share(of_generator)
        times.append(1000 * (time.process_time() - start))
    return {"ms": min(times), "numbers": [str(number) for number in numbers]}


table = generator_table()
print(json.dumps({"plain": best(lambda x: powmod(generator, x, square)), "tabled": best(by_table)}))
