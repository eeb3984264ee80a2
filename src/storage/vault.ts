import { parse } from '../formats/load.ts';
import { shareFile } from '../formats/save.ts';
import { Identity } from '../identity/signing.ts';
import { type KeyShare, sharesId } from '../keys/group-key.ts';
import { PledgeLog } from './pledge-log.ts';
import { SigningCheckpoint } from './signing-checkpoint.ts';
import type { Store } from './store.ts';

const IDENTITY = 'identity';
const SHARE = 'share-';

export function isShareEntry(name: string): boolean {
  return name.startsWith(SHARE);
}

/** One seat's secrets in its store: who it is, and its shares in the format of a share file. */
export class Vault {
  readonly checkpoint: SigningCheckpoint;
  readonly pledges: PledgeLog;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
    this.checkpoint = new SigningCheckpoint(store);
    this.pledges = new PledgeLog(store);
  }

  /** The seat's identity, made on first use. One who came with a share has it in their new one. */
  async identity(): Promise<Identity> {
    const secret = (await this.#store.get(IDENTITY)) ?? (await this.shares())[0]?.signingSecret;
    const identity = new Identity(secret);
    if (!secret) await this.#store.set(IDENTITY, identity.exportSecret());
    return identity;
  }

  async keep(share: KeyShare): Promise<void> {
    const content = await shareFile(share).arrayBuffer();
    await this.#store.set(SHARE + sharesId(share.key), new Uint8Array(content));
  }

  async discard({ key }: Pick<KeyShare, 'key'>): Promise<void> {
    if ((await this.checkpoint.read())?.keyId === sharesId(key)) await this.checkpoint.clear();
    await this.#store.delete(SHARE + sharesId(key));
  }

  /** Erases a share that is safe in its holder's file, and all that the seat needed to make it. */
  async retire(id: string): Promise<void> {
    await this.#store.delete(SHARE + id);
    await this.#store.delete(IDENTITY);
    await this.checkpoint.clear();
  }

  /** Every share kept here, including any whose key still awaits signatures. */
  async shares(): Promise<KeyShare[]> {
    const names = (await this.#store.names()).filter(isShareEntry);
    const reading = names.map(async (name) => {
      const content = new Uint8Array((await this.#store.get(name)) ?? []);
      return (await parse(new File([content], name), ['key-share'])).value;
    });
    return Promise.all(reading);
  }
}
