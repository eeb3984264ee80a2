import type { ReactNode } from 'react';
import { OFFLINE_PAGE } from '../../files/safe-sheet.ts';
import { OFFLINE } from '../offline.ts';
import { Page } from '../parts/page.tsx';
import { type Tile, Tiles } from '../parts/tiles.tsx';
import { Identify } from './identify.tsx';
import { KeptShares } from './kept-shares.tsx';

const TOOLS: readonly Tile[] = [
  {
    page: 'tallies',
    icon: 'check',
    title: 'Run a poll or a sum',
    text: 'Send people a link to vote or give figures in secret, and learn only the result.',
  },
  {
    page: 'encrypt',
    icon: 'lock',
    title: 'Encrypt and add',
    text: 'Lock a number with the public key, or add up locked numbers without seeing them.',
  },
  {
    page: 'decrypt',
    icon: 'key',
    title: 'Decrypt a share',
    text: 'You hold a share, and someone has asked you to help reveal a total.',
  },
  {
    page: 'reveal',
    icon: 'sum',
    title: 'Reveal a total',
    text: 'Ask the holders for their parts, and see the number once enough are in.',
  },
];

export function Home(): ReactNode {
  return (
    <div className="home">
      <Page
        wide
        title="Add up secret numbers. Reveal only the total."
        lead={
          OFFLINE
            ? 'This copy checks files, encrypts, makes decryption shares and reveals totals, with the network off. To make a new key, use a Keymoot site.'
            : 'A few people open one link and, in seconds, make a key that none of them ever holds whole. Anyone can then encrypt figures or votes and add them, and it takes several holders together to reveal the total.'
        }
      >
        {!OFFLINE && (
          <div className="actions hero-actions">
            <a className="button primary" href="#/new">
              Create a key
            </a>
            <a className="button" href="#/rehearse">
              Try it alone
            </a>
            <span className="hint">No account, and no server sees a secret.</span>
          </div>
        )}
        {!OFFLINE && <KeptShares />}
        <section className="stack" aria-labelledby="tools">
          <h2 id="tools">Already have a key?</h2>
          <Tiles tiles={TOOLS} />
          <p>
            To keep a key alive for years, <a href="#/custody">check who still has their share</a>
            {!OFFLINE && (
              <>
                , or <a href="#/renew">renew the shares or change the holders</a>
              </>
            )}
            .
          </p>
          <Identify />
          {!OFFLINE && (
            <p className="hint">
              Rather not rely on this server?{' '}
              <a href={OFFLINE_PAGE} download>
                Download the offline page
              </a>
              , which does all of this from your disk.
            </p>
          )}
        </section>
      </Page>
    </div>
  );
}
