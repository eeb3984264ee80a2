"""Times GMP's mpz_powm on a batch, and prints its best milliseconds for one power as JSON."""

import json
import sys
import time

import gmpy2

given = json.load(sys.stdin)
powers = [[gmpy2.mpz(number) for number in power] for power in given["powers"]]
best = float("inf")
for _ in range(given["rounds"]):
    start = time.perf_counter()
    results = [gmpy2.powmod(*power) for power in powers]
    best = min(best, 1000 * (time.perf_counter() - start) / len(powers))
print(json.dumps({"ms": best, "results": [str(x) for x in results], "version": gmpy2.mp_version()}))
