"""Times python-paillier with gmpy2 on one batch, and prints the milliseconds as JSON.

Standard input gives the key's factors and the values, as decimal strings.
"""

import json
import sys
import time

from phe import paillier, util


def timed(work):
    start = time.process_time()
    result = work()
    return result, 1000 * (time.process_time() - start)


def main():
    if not util.HAVE_GMP:
        sys.exit("python-paillier did not find gmpy2.")
    given = json.load(sys.stdin)
    p, q = int(given["p"]), int(given["q"])
    values = [int(value) for value in given["values"]]
    public = paillier.PaillierPublicKey(p * q)
    private = paillier.PaillierPrivateKey(public, p, q)

    ciphertexts, encrypt = timed(lambda: [public.encrypt(value) for value in values])
    decrypted, decrypt = timed(lambda: [private.decrypt(c) for c in ciphertexts])
    if decrypted != values:
        sys.exit("python-paillier decrypted other values.")
    print(json.dumps({"encrypt": encrypt, "decrypt": decrypt}))


main()
