// What the holders can be asked for. Each kind says what it is, how a holder answers it, and what
// the answers make. `share`, `combine` and their pages work on all of them alike.

import { at } from '../../codec/lists.ts';
import { type Source, withFileName } from '../../codec/source.ts';
import { type Parsed, parse, type ValueOf } from '../../formats/load.ts';
import {
  decryptionShareFile,
  maskedProductFile,
  productMaskFile,
  proofFile,
  randomnessShareFile,
  requestFile,
} from '../../formats/save.ts';
import { type RequestFacts, requestFacts } from '../../keys/facts.ts';
import type { GroupKey, KeyShare } from '../../keys/group-key.ts';
import type { Engine } from '../../math/engine.ts';
import { checkCiphertexts } from '../../paillier/ciphertext.ts';
import { countNumbers } from '../../paillier/numbers.ts';
import type { Part, Parts } from '../../paillier/parts.ts';
import {
  checkIsAsked,
  checkProduct,
  MaskCombiner,
  type MaskedProduct,
  maskedProductHash,
  ProductCombiner,
  type ProductRequest,
  productHash,
  productMask,
  productShare,
  reviewMasked,
} from '../../paillier/product.ts';
import { checkProof } from '../../paillier/proof.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import type { Reading, ReadOptions } from '../../paillier/reading.ts';
import { RandomnessCombiner, randomnessShare, recoveryHash } from '../../paillier/recovery.ts';
import { Combiner, decryptShare, type Request, requestCode } from '../../paillier/reveal.ts';
import { ASKED_KINDS } from './kinds.ts';
import { judgeParts, type PartKind, type PartVerdict } from './parts.ts';

/** What enough good parts make: numbers, a file, or both. */
export interface Combined extends Partial<Reading> {
  readonly file?: File;
}

export interface Collected {
  /** In the order given. */
  readonly parts: readonly PartVerdict[];
  /** How many more holders must answer. */
  readonly missing: number;
}

export interface LoadedRequest {
  /** The key that it names, if any. */
  readonly keyId: string;
  readonly facts: RequestFacts;
  /** The checks that need N alone. */
  check(key: PublicKey): void;
  /** The further checks that a holder makes. */
  review?(engine: Engine, share: KeyShare): Promise<unknown>;
  answer(engine: Engine, share: KeyShare): Promise<File>;
  combine(
    engine: Engine,
    key: GroupKey,
    files: readonly Source[],
    options?: ReadOptions,
  ): Promise<Collected & Combined>;
}

export function loadAsked(source: Source): Promise<LoadedRequest> {
  return withFileName(source, async () => askedIn(await parse(source, ASKED_KINDS)));
}

export function askedIn({ kind, value }: Parsed<(typeof ASKED_KINDS)[number]>): LoadedRequest {
  switch (kind) {
    case 'ciphertext':
    case 'ciphertext-list':
      return decryption(value);
    case 'randomness-request':
      return recovery(value);
    case 'product-request':
      return productRoundOne(value);
    case 'masked-product':
      return productRoundTwo(value);
  }
}

async function collect<K extends PartKind>(
  key: GroupKey,
  files: readonly Source[],
  kind: K,
  collector: Parts<ValueOf<K> & Part>,
  finish: () => Promise<Combined>,
): Promise<Collected & Combined> {
  const parts = await judgeParts(key, files, kind, collector);
  const { missing } = collector;
  return { parts, missing, ...(missing > 0 ? { values: undefined } : await finish()) };
}

function decryption(request: Request): LoadedRequest {
  return {
    keyId: at(request, 0).keyId,
    facts: requestFacts(request),
    check: (key) => checkCiphertexts(key, request),
    answer: async (engine, share) =>
      decryptionShareFile(await decryptShare(engine, share.key, share, request)),
    combine(engine, key, files, options) {
      const combiner = new Combiner(engine, key, request);
      return collect(key, files, 'decryption-share', combiner, () => combiner.read(options));
    },
  };
}

function recovery(request: Request): LoadedRequest {
  return {
    ...decryption(request),
    facts: {
      code: requestCode(recoveryHash(request)),
      count: countNumbers(request),
      service: 'randomness',
    },
    answer: async (engine, share) =>
      randomnessShareFile(await randomnessShare(engine, share.key, share, request)),
    combine(engine, key, files, options) {
      const combiner = new RandomnessCombiner(engine, key, request);
      return collect(key, files, 'randomness-share', combiner, async () => {
        const proof = await combiner.prove({
          salt: key.ceremony,
          nthRoots: key.certificate.nthRoots,
        });
        return { ...(await checkProof(engine, key, proof, options)), file: proofFile(key, proof) };
      });
    },
  };
}

function productRoundOne(request: ProductRequest): LoadedRequest {
  return {
    keyId: request.keyId,
    facts: { code: requestCode(productHash(request)), count: request.x.length, service: 'mask' },
    check: (key) => checkCiphertexts(key, [...request.x, ...request.y]),
    async review(_, { key, index }) {
      checkProduct(key, request);
      checkIsAsked(key, request, index);
    },
    answer: async (engine, share) =>
      productMaskFile(await productMask(engine, share.key, share, request)),
    combine(engine, key, files) {
      const combiner = new MaskCombiner(engine, key, request);
      return collect(key, files, 'product-mask', combiner, async () => ({
        file: maskedProductFile(combiner.next()),
      }));
    },
  };
}

function productRoundTwo(request: MaskedProduct): LoadedRequest {
  return {
    ...productRoundOne(request),
    facts: {
      code: requestCode(maskedProductHash(request)),
      count: request.x.length,
      service: 'product',
    },
    review: (engine, share) => reviewMasked(engine, share.key, share, request),
    answer: async (engine, share) =>
      decryptionShareFile(await productShare(engine, share.key, share, request)),
    async combine(engine, key, files) {
      const combiner = await ProductCombiner.start(engine, key, request);
      return collect(key, files, 'decryption-share', combiner, async () => ({
        file: requestFile(await combiner.product()),
      }));
    },
  };
}
