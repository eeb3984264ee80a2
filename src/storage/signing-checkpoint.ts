import * as z from 'zod/mini';
import type { Progress } from '../ceremony/progress.ts';
import { unshared } from '../codec/bytes.ts';
import { bytesSchema, countSchema, decodeMessage, encodeMessage } from '../codec/wire.ts';
import { parse } from '../formats/load.ts';
import { transcriptFile } from '../formats/save.ts';
import { SIGNATURE_BYTES } from '../identity/signing.ts';
import { sharesId } from '../keys/group-key.ts';
import { MAX_PARTIES, type Terms, termsHash } from '../keys/terms.ts';
import type { Transcript } from '../keys/transcript.ts';
import type { KernelName } from '../math/engine.ts';
import type { Store } from './store.ts';

const RECORD = 'last-step';
const DRAFT = 'last-step-transcript';

/** What one holder adds in the last two rounds: READY, and their signature on the key. */
export const holderSignaturesSchema = z.strictObject({
  holder: countSchema(1, MAX_PARTIES),
  ready: bytesSchema(SIGNATURE_BYTES),
  signature: bytesSchema(SIGNATURE_BYTES),
});

export type HolderSignatures = z.infer<typeof holderSignaturesSchema>;

/** How the ceremony went, for the screen that follows it. */
export interface CeremonyFigures {
  readonly progress: Progress;
  readonly seconds: number;
  readonly bytesSent: number;
  readonly kernel: KernelName;
}

const recordSchema = z.object({
  /** A `sharesId`. */
  keyId: z.string(),
  terms: bytesSchema(),
  attempt: z.int(),
  figures: z.custom<CeremonyFigures>((value) => typeof value === 'object'),
  endorsements: z.array(holderSignaturesSchema),
});

export type CheckpointRecord = z.infer<typeof recordSchema>;

/** All but the share that a seat needs to finish its latest ceremony after a crash. None is secret. */
export class SigningCheckpoint {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Call once the share is stored. The draft is the transcript with no signatures. */
  async begin(terms: Terms, draft: Transcript, figures: CeremonyFigures): Promise<void> {
    await this.#store.set(DRAFT, new Uint8Array(await transcriptFile(draft).arrayBuffer()));
    const { key, attempt } = draft;
    await this.#write({
      keyId: sharesId(key),
      terms: termsHash(terms),
      attempt,
      figures,
      endorsements: [],
    });
  }

  async read(): Promise<CheckpointRecord | undefined> {
    const bytes = await this.#store.get(RECORD);
    return bytes && decodeMessage(recordSchema, bytes);
  }

  async draft(): Promise<Transcript> {
    const bytes = unshared((await this.#store.get(DRAFT)) ?? new Uint8Array());
    return (await parse(new File([bytes], DRAFT), ['transcript'])).value;
  }

  /** Records all the signatures so far, which must have been checked. */
  async endorse(endorsements: readonly HolderSignatures[]): Promise<void> {
    const record = await this.read();
    if (record) await this.#write({ ...record, endorsements: [...endorsements] });
  }

  async clear(): Promise<void> {
    await this.#store.delete(RECORD);
    await this.#store.delete(DRAFT);
  }

  #write(record: CheckpointRecord): Promise<void> {
    return this.#store.set(RECORD, encodeMessage(record));
  }
}
