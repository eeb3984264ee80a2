import { areOfOneLine } from '../../ceremony/custody/chain.ts';
import type { GroupKey } from '../../ceremony/group-key.ts';
import { explain, isRefusal, KeymootError } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { toPlainText } from '../../codec/text.ts';
import { requestCode } from '../../paillier/reveal.ts';
import { latestOfEach } from '../../tally/replacing.ts';
import type { Result } from '../../tally/result.ts';
import type { Work } from '../../tally/work.ts';
import { about, loadKey, parse } from '../load.ts';
import type { Store } from '../store.ts';
import { attachEndorsements, checkEntries, closeTally } from '../tally/close.ts';
import { type EntryFacts, entryFacts, type TallyFacts, tallyFacts } from '../tally/facts.ts';
import { loadTally } from '../tally/loading.ts';
import { checkRequest, combineTally, type TallyCombination } from '../tally/results.ts';
import { endorsementFile } from '../tally/saving.ts';
import { standing } from '../tally/standing.ts';
import { Shelf } from './shelf.ts';

const MAX_REJECTIONS_KEPT = 1000;

/** Where an organiser's tally stands. */
export interface Ledger {
  /** Every good entry, the replaced ones too. Once it is closed, only those that count. */
  readonly entries: readonly EntryFacts[];
  /** Why each file was turned away, the latest first. */
  readonly rejections: readonly string[];
  /** Present once it is closed. */
  readonly asking?: Asking;
  readonly result?: Result;
}

/** The request that is with the holders, who are counted from 1. */
export interface Asking {
  readonly code: string;
  readonly endorsers: readonly number[];
  readonly answerers: readonly number[];
  /** At the second stage of a sum with groups: what the first one was, and what it revealed. */
  readonly first?: { readonly code: string; readonly counts: TallyCombination['counts'] };
}

/**
 * All that an organiser collects for one tally. Files are stored before the ledger names them, so
 * a crash at any point leaves it whole. The caller lets one change finish before the next starts.
 */
export class Inbox {
  readonly #shelf: Shelf;

  constructor(store: Store) {
    this.#shelf = new Shelf(store);
  }

  async start(key: File, tally: File): Promise<void> {
    await this.#shelf.putFile('key', key);
    await this.#shelf.putFile('tally', tally);
    await this.#save({ entries: [], rejections: [] });
  }

  ledger(): Promise<Ledger> {
    return this.#shelf.get('ledger');
  }

  async facts(): Promise<TallyFacts> {
    return tallyFacts(await loadTally(await this.tally()), undefined, await this.#key());
  }

  /** Takes the key of a later epoch. Parts made with the old shares no longer count. */
  async renew(file: File): Promise<void> {
    const [offered, key] = [await loadKey(file), await this.#key()];
    if (!areOfOneLine(offered, key)) {
      throw new KeymootError(
        `${toPlainText(file.name)}: This key did not come of epoch ${key.epoch}, which the tally uses here, so ask its holders for their newest public key.`,
      );
    }
    if (offered.epoch <= key.epoch) return;
    const ledger = await this.ledger();
    if (ledger.result) return;
    const asking = ledger.asking && { ...ledger.asking, endorsers: [], answerers: [] };
    await this.#save({ ...ledger, ...(asking && { asking }) });
    await this.#shelf.putFile('key', file);
  }

  async #key(): Promise<GroupKey> {
    return loadKey(await this.#shelf.file('key'));
  }

  tally(): Promise<File> {
    return this.#shelf.file('tally');
  }

  /** Those that count. */
  async entries(): Promise<File[]> {
    const counted = latestOfEach((await this.ledger()).entries);
    return this.#shelf.files(counted.map(({ receipt }) => `entry.${receipt}`));
  }

  /** With the endorsements that have come in. */
  request(code: string): Promise<File> {
    return this.#shelf.file(`request.${code}`);
  }

  endorsement(holder: number): Promise<File> {
    return this.#shelf.file(`endorsement.${holder}`);
  }

  record(): Promise<File> {
    return this.#shelf.file('record');
  }

  /** Gives, for each file, why it does not count, or nothing if it does. */
  async takeEntries(work: Work, files: readonly File[]): Promise<(string | undefined)[]> {
    const ledger = await this.ledger();
    const facts = await this.facts();
    const known = new Map(ledger.entries.map((entry) => [entry.receipt, entry]));
    const authors = new Set(ledger.entries.map(({ author }) => author));
    const verdicts = await checkEntries(work, await this.tally(), files);
    const reasons: (string | undefined)[] = [];
    for (const [i, { file, entry, reason }] of verdicts.entries()) {
      const refuse = (cause: string): number =>
        reasons.push(`${toPlainText(file)}: The entry of "${entry?.name}" ${cause}.`);
      if (!entry || known.has(entry.receipt)) reasons.push(reason);
      else if (ledger.asking) refuse('came after the tally was closed');
      else if (!authors.has(entry.author) && authors.size >= facts.capacity) {
        refuse(`is one too many, since this tally takes ${facts.capacity} at most`);
      } else {
        await this.#shelf.putFile(`entry.${entry.receipt}`, at(files, i));
        known.set(entry.receipt, entry);
        authors.add(entry.author);
        reasons.push(undefined);
      }
    }
    const entries = [...known.values()];
    const replaced = new Set(standing(facts, entries).replaced.map(({ receipt }) => receipt));
    const outcomes = verdicts.map(({ file, entry }, i) =>
      entry && replaced.has(entry.receipt)
        ? `${toPlainText(file)}: A later entry of "${entry.name}" counts instead.`
        : reasons[i],
    );
    await this.#save({ ...ledger, entries }, outcomes);
    return outcomes;
  }

  /** Takes out all of one author's entries. They can still enter again. */
  async leaveOut(author: string): Promise<void> {
    const ledger = stillOpen(await this.ledger());
    await this.#save({ ...ledger, entries: ledger.entries.filter((e) => e.author !== author) });
  }

  async clearRejections(): Promise<void> {
    await this.#save({ ...(await this.ledger()), rejections: [] });
  }

  async close(work: Work): Promise<void> {
    stillOpen(await this.ledger());
    const closing = await closeTally(work, await this.tally(), await this.entries());
    if (!closing.request) throw new KeymootError(closing.refusal ?? 'The tally cannot close.');
    const reasons = closing.verdicts.map(({ reason }) => reason);
    await this.closeWith(work, closing.request, reasons);
  }

  /** Closes the tally over the entries that this request lists. */
  async closeWith(work: Work, request: File, reasons: (string | undefined)[] = []): Promise<void> {
    const ledger = await this.ledger();
    const { code, closed, list } = await checkRequest(work, await this.#shelf.file('key'), request);
    if (ledger.asking?.code === code || ledger.asking?.first?.code === code) return;
    stillOpen(ledger);
    const entries = list.entries.map(entryFacts);
    const endorsers = closed.endorsements.map(({ index }) => index);
    for (const endorsement of closed.endorsements) {
      const file = endorsementFile(closed.tally, endorsement);
      await this.#shelf.putFile(`endorsement.${endorsement.index}`, file);
    }
    await this.#shelf.putFile(`request.${code}`, request);
    await this.#save(
      { entries, rejections: [], asking: { code, endorsers, answerers: [] } },
      reasons,
    );
  }

  /** Takes a holder's endorsement or part. Gives why it was turned away, or nothing. */
  async takeAnswer(work: Work, file: File): Promise<string | undefined> {
    const ledger = await this.ledger();
    try {
      const parsed = await about(file, () =>
        parse(file, ['decryption-share', 'tally-endorsement']),
      );
      const { index } = parsed.value;
      if (parsed.kind === 'tally-endorsement') await this.#endorse(ledger, file, index);
      // A part for a stage that is over is late, not wrong.
      else if (requestCode(parsed.value.request) !== ledger.asking?.first?.code) {
        await this.#combine(work, ledger, file, index);
      }
      return undefined;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await this.#save(ledger, [explain(error)]);
      return explain(error);
    }
  }

  async #endorse(ledger: Ledger, file: File, holder: number): Promise<void> {
    const asking = askingOf(ledger);
    const request = await attachEndorsements(
      await this.request(asking.code),
      [file],
      await this.#key(),
    );
    await this.#shelf.putFile(`request.${asking.code}`, request);
    await this.#shelf.putFile(`endorsement.${holder}`, file);
    const endorsers = [...new Set([...asking.endorsers, holder])];
    await this.#save({ ...ledger, asking: { ...asking, endorsers } });
  }

  async #combine(work: Work, ledger: Ledger, file: File, holder: number): Promise<void> {
    const asking = askingOf(ledger);
    const slotOf = (index: number): string => `part.${asking.code}.${index}`;
    const key = await this.#shelf.file('key');
    const parts = [...(await this.#shelf.files(asking.answerers.map(slotOf))), file];
    const combined = await combineTally(work, key, await this.request(asking.code), parts);
    const { status, message } = at(combined.parts, parts.length - 1);
    if (status === 'bad') throw new KeymootError(`${toPlainText(file.name)}: ${message}`);
    if (ledger.result || asking.answerers.includes(holder)) return;

    await this.#shelf.putFile(slotOf(holder), file);
    const { next, counts, record, result } = combined;
    if (next) {
      const { code } = await checkRequest(work, key, next);
      await this.#shelf.putFile(`request.${code}`, next);
      const first = { code: asking.code, counts };
      return this.#save({ ...ledger, asking: { ...asking, code, answerers: [], first } });
    }
    if (record) await this.#shelf.putFile('record', record);
    const answerers = [...asking.answerers, holder];
    return this.#save({ ...ledger, asking: { ...asking, answerers }, result });
  }

  #save(ledger: Ledger, reasons: readonly (string | undefined)[] = []): Promise<void> {
    const all = [...reasons.filter((reason) => reason !== undefined), ...ledger.rejections];
    const rejections = [...new Set(all)].slice(0, MAX_REJECTIONS_KEPT);
    return this.#shelf.put('ledger', { ...ledger, rejections });
  }
}

function stillOpen(ledger: Ledger): Ledger {
  if (ledger.asking)
    throw new KeymootError('This tally has been closed already, and that is final.');
  return ledger;
}

function askingOf({ asking }: Ledger): Asking {
  if (!asking) throw new KeymootError('This tally has not been closed yet.');
  return asking;
}
