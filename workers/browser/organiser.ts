import { zipSync } from 'fflate';
import { fromBase64url, toBase64url } from '../../src/codec/bytes.ts';
import { Inbox, type Ledger } from '../../src/files/inbox/inbox.ts';
import { Shelf } from '../../src/files/inbox/shelf.ts';
import { about, loadKey, parse } from '../../src/files/load.ts';
import { defineTally, type NewTally, type TallySpec } from '../../src/files/tally/define.ts';
import { type TallyFacts, tallyFacts } from '../../src/files/tally/facts.ts';
import type { PersonalLink } from '../../src/files/tally/invitations.ts';
import { fragmentFor } from '../../src/files/tally/links.ts';
import { tallyFile } from '../../src/files/tally/saving.ts';
import { Identity } from '../../src/identity/signing.ts';
import { Invitation } from '../../src/room/invitation.ts';
import { checkKeyOf } from '../../src/tally/stages.ts';
import { checkTally } from '../../src/tally/tally.ts';
import type { Work } from '../../src/tally/work.ts';
import { eraseSeat, seatStore } from './seat-stores.ts';

// Each tally that is organised in this browser has a database of its own.

const PREFIX = 'keymoot-tally-';

export type Report = Work['onProgress'];

/** The ends of a tally's links. They stay the same for as long as the tally is kept. */
export interface Links {
  /** For contributors, if anyone may enter. */
  readonly open: string | undefined;
  readonly personal: readonly PersonalLink[];
  /** The invitations by which entries, and holders, reach the organiser's page. */
  readonly post: string;
  readonly hold: string;
}

export interface Organised {
  readonly tally: TallyFacts;
  readonly links: Links;
  readonly publicKey: Uint8Array;
}

interface Cover {
  readonly id: string;
  readonly title: string;
  readonly startedAt: number;
  /** The organiser's signing key, by which links know their page. */
  readonly secret: string;
}

export interface Listed extends Omit<Cover, 'secret'> {
  readonly state: 'open' | 'closed' | 'revealed';
}

function shelfOf(id: string): Shelf {
  return new Shelf(seatStore(PREFIX + id));
}

function inboxOf(id: string): Inbox {
  return new Inbox(seatStore(PREFIX + id));
}

async function identityOf(id: string): Promise<Identity> {
  return new Identity(fromBase64url((await shelfOf(id).get<Cover>('cover')).secret));
}

async function keep(key: File, { file, tally, fragment, invitations }: NewTally): Promise<void> {
  const { id, definition } = tally;
  const identity = new Identity();
  const post = Invitation.create('post', identity.publicKey).fragment;
  const hold = Invitation.create('hold', identity.publicKey).fragment;
  const withPost = (start: string): string => start + post.slice(post.lastIndexOf('/'));
  const personal = invitations.map((link) => ({ ...link, fragment: withPost(link.fragment) }));
  const links: Links = { open: fragment && withPost(fragment), personal, post, hold };
  const secret = toBase64url(identity.exportSecret());
  const cover: Cover = { id, title: definition.title, startedAt: Date.now(), secret };
  await inboxOf(id).start(key, file);
  await shelfOf(id).put('links', links);
  await shelfOf(id).put('cover', cover);
}

/** The organiser's side of the desk. */
export class Organiser {
  readonly #work: (report: Report) => Promise<Work>;

  constructor(work: (report: Report) => Promise<Work>) {
    this.#work = work;
  }

  /** The newest first. */
  async list(): Promise<Listed[]> {
    const names = (await indexedDB.databases()).map(({ name }) => name ?? '');
    const listing = names
      .filter((name) => name.startsWith(PREFIX))
      .map(async (name): Promise<Listed[]> => {
        const { id, title, startedAt } = await shelfOf(name.slice(PREFIX.length)).get<Cover>(
          'cover',
        );
        const { asking, result } = await inboxOf(id).ledger();
        return [{ id, title, startedAt, state: result ? 'revealed' : asking ? 'closed' : 'open' }];
      });
    // One tally that cannot be read must not hide the others.
    const lists = await Promise.all(listing.map((one) => one.catch(() => [])));
    return lists.flat().sort((a, b) => b.startedAt - a.startedAt);
  }

  async define(key: File, spec: TallySpec): Promise<string> {
    const made = await defineTally(key, spec);
    await keep(key, made);
    return made.tally.id;
  }

  /** Takes over a tally, open or closed, that was started elsewhere. */
  async adopt(key: File, file: File, report: Report): Promise<string> {
    const parsed = await about(file, () => parse(file, ['tally', 'tally-request']));
    const whole = parsed.kind === 'tally' ? parsed.value : parsed.value.tally;
    const groupKey = await loadKey(key);
    await about(file, async () => {
      await checkTally(whole);
      checkKeyOf(whole, groupKey);
    });
    const tally = tallyFacts(whole);
    await this.#change(tally.id, report, async (inbox, work) => {
      if (!(await shelfOf(tally.id).find('cover'))) {
        const fragment = tally.invited > 0 ? undefined : fragmentFor(whole);
        await keep(key, { file: tallyFile(whole), tally, fragment, invitations: [] });
      }
      await inbox.renew(key);
      if (parsed.kind === 'tally-request') await inbox.closeWith(work, file);
    });
    return tally.id;
  }

  async open(id: string): Promise<Organised> {
    const { publicKey } = await identityOf(id);
    return { tally: await inboxOf(id).facts(), links: await shelfOf(id).get('links'), publicKey };
  }

  async sign(id: string, message: Uint8Array): Promise<Uint8Array> {
    return (await identityOf(id)).sign(message);
  }

  ledger(id: string): Promise<Ledger> {
    return inboxOf(id).ledger();
  }

  file(id: string, which: 'tally' | 'record'): Promise<File> {
    return inboxOf(id)[which]();
  }

  request(id: string, code: string): Promise<File> {
    return inboxOf(id).request(code);
  }

  endorsement(id: string, holder: number): Promise<File> {
    return inboxOf(id).endorsement(holder);
  }

  /** The tally's file and its entries, from which another browser or a terminal can go on. */
  async backup(id: string): Promise<File> {
    const inbox = inboxOf(id);
    const tally = await inbox.tally();
    const files: Record<string, Uint8Array> = {};
    for (const [i, file] of [tally, ...(await inbox.entries())].entries()) {
      files[i === 0 ? tally.name : `entry-${i}.json`] = new Uint8Array(await file.arrayBuffer());
    }
    const zip = new Uint8Array(zipSync(files, { level: 0 }));
    return new File([zip], tally.name.replace(/json$/, 'zip'), { type: 'application/zip' });
  }

  takeEntries(id: string, files: readonly File[], report: Report): Promise<(string | undefined)[]> {
    return this.#change(id, report, (inbox, work) => inbox.takeEntries(work, files));
  }

  takeAnswer(id: string, file: File, report: Report): Promise<string | undefined> {
    return this.#change(id, report, (inbox, work) => inbox.takeAnswer(work, file));
  }

  leaveOut(id: string, author: string): Promise<void> {
    return this.#change(id, undefined, (inbox) => inbox.leaveOut(author));
  }

  clearRejections(id: string): Promise<void> {
    return this.#change(id, undefined, (inbox) => inbox.clearRejections());
  }

  close(id: string, report: Report): Promise<void> {
    return this.#change(id, report, (inbox, work) => inbox.close(work));
  }

  erase(id: string): Promise<void> {
    return this.#change(id, undefined, () => eraseSeat(PREFIX + id));
  }

  /** The lock holds across tabs, so an entry is never taken while the tally closes. */
  async #change<T>(
    id: string,
    report: Report,
    change: (inbox: Inbox, work: Work) => Promise<T>,
  ): Promise<T> {
    const work = await this.#work(report);
    return navigator.locks.request(PREFIX + id, () => change(inboxOf(id), work));
  }
}
