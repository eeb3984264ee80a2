import { fingerprint, type GroupKey, type KeyShare } from '../ceremony/group-key.ts';
import type { Transcript } from '../ceremony/transcript.ts';
import {
  type DecryptionShare,
  type Request,
  requestCode,
  requestHash,
} from '../paillier/reveal.ts';
import type { Format } from './format.ts';
import { formatJson } from './json.ts';
import { keyShareFormat, publicKeyFormat, transcriptFormat } from './key-formats.ts';
import { ciphertextFormat, ciphertextListFormat, decryptionShareFormat } from './number-formats.ts';

// A name starts with the code that the screen shows, so files can be told apart months later.

export function toFile<T>(format: Format<T>, value: T, name: string): File {
  return new File([formatJson(format.write(value))], `${name}.json`, { type: 'application/json' });
}

function keyPrefix(key: GroupKey): string {
  return `${key.rehearsal ? 'rehearsal' : 'key'}-${fingerprint(key).slice(0, 4)}`;
}

function requestPrefix(request: Uint8Array): string {
  return `encrypted-${requestCode(request).slice(0, 9)}`;
}

export function publicKeyFile(key: GroupKey): File {
  return toFile(publicKeyFormat, key, `${keyPrefix(key)}-public-key`);
}

export function shareFile(share: KeyShare): File {
  return toFile(keyShareFormat, share, `${keyPrefix(share.key)}-share-${share.index}.secret`);
}

export function transcriptFile(transcript: Transcript): File {
  return toFile(transcriptFormat, transcript, `${keyPrefix(transcript.key)}-transcript`);
}

export function requestFile(request: Request): File {
  const format = request.length === 1 ? ciphertextFormat : ciphertextListFormat;
  return toFile(format, request, requestPrefix(requestHash(request)));
}

export function decryptionShareFile(part: DecryptionShare): File {
  return toFile(decryptionShareFormat, part, `${requestPrefix(part.request)}-part-${part.index}`);
}
