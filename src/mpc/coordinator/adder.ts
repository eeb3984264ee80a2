import { equalBytes } from '../../codec/bytes.ts';
import { refusalIn } from '../../codec/error.ts';
import { detailOf } from '../../codec/failure.ts';
import { digest } from '../../codec/hash.ts';
import { encodeMessage } from '../../codec/wire.ts';
import { formOf, readRoundInput, type TermsInput } from './messages.ts';
import { type RunningTotal, startTotal } from './totals.ts';

export interface Added {
  /** Of the body, for its signature. A round with a bad one is never answered. */
  readonly digest: Uint8Array;
  /** Why the terms are malformed. */
  readonly flaw?: string;
}

/** Hashes and adds up some of the holders' terms. A hub has one on each core. */
export interface Adder {
  /** Takes the body of a contribution that has terms, and may detach its buffer. */
  add(body: Uint8Array): Promise<Added>;
  /** Gives its total, if it has been given any terms, and is then ready for the next round. */
  take(): Promise<Uint8Array | undefined>;
}

export function createAdder(sha256: typeof digest = digest): Adder {
  let round: { form: Uint8Array; total: RunningTotal } | undefined;
  return {
    async add(body) {
      const contribution = readRoundInput(body) as TermsInput;
      const form = formOf(contribution);
      let flaw: string | undefined;
      try {
        round ??= { form: encodeMessage(form), total: startTotal(form) };
        // The hub refuses a round in which two forms differ.
        if (equalBytes(round.form, encodeMessage(form))) round.total.add(contribution.terms);
      } catch (error) {
        flaw = detailOf(refusalIn(error));
      }
      return { digest: await sha256(body), flaw };
    },
    async take() {
      const packed = round?.total.packed();
      round = undefined;
      return packed;
    },
  };
}
