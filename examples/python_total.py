"""Encrypts with python-paillier, and gets the total back from a Keymoot key's holders.

    pip install phe
    python examples/python_total.py KEY_FOLDER [KEYMOOT_COMMAND...]

KEY_FOLDER is what `keymoot simulate` wrote. In real use each holder runs `keymoot share`, or opens
the Decrypt page, on their own machine.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from phe import paillier, util

if len(sys.argv) < 2:
    sys.exit(__doc__)
folder = Path(sys.argv[1])
command = sys.argv[2:] or ["keymoot"]


def keymoot(*args):
    return subprocess.run([*command, *args], check=True, stdout=subprocess.PIPE).stdout


# A ceremony's public key is also a python-paillier key.
key_file = folder / "public-key.json"
fields = json.loads(key_file.read_text())
key = paillier.PaillierPublicKey(util.base64_to_int(fields["n"]))

total = sum(key.encrypt(amount) for amount in [310, 45.5, -12.25])

with tempfile.TemporaryDirectory() as scratch:
    request = Path(scratch, "total.json")
    request.write_text(json.dumps({"v": str(total.ciphertext()), "e": total.exponent}))

    parts = []
    for holder in range(1, fields["threshold"] + 1):
        share = folder / f"share-{holder}.secret.json"
        parts.append(Path(scratch, f"part-{holder}.json"))
        parts[-1].write_bytes(keymoot("share", "--yes", "--share", share, request))

    result = json.loads(keymoot("combine", "--json", "--key", key_file, request, *parts))

print("Total:", result["values"][0])
