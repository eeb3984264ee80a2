import { describeOdds } from '../../ceremony/blame/wording.ts';
import { describeCoordinatorCost, describeCost } from '../../ceremony/choice.ts';
import { isChange, limitOnChanges } from '../../ceremony/custody/plan.ts';
import { changeRows, oldSharesWarning } from '../../ceremony/custody/wording.ts';
import type { Aim } from '../../ceremony/terms.ts';
import { colludersResisted } from '../../ceremony/trust.ts';
import { KeymootError } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { listed, plural } from '../../codec/text.ts';
import { fewNames } from '../../room/names.ts';
import type { Place } from '../../room/place.ts';
import {
  type CeremonyView,
  type CoordinatedView,
  type LobbyView,
  type Member,
  participants,
  type RoomView,
  type SaveView,
  type Seated,
} from '../../room/room-view.ts';
import { otherVersion } from '../../room/trouble.ts';
import { confirm } from '../confirm.ts';
import { type Row, table } from '../describe.ts';
import { writeNewFiles } from '../output-folder.ts';
import { progressLine } from '../progress.ts';
import { print, say } from '../terminal.ts';

/** With nobody watching, a room that keeps failing must not go on for ever. */
const MAX_UNASKED_ATTEMPTS = 3;
const MAX_UNASKED_ABSENCE_MS = 10 * 60_000;

const USES: Readonly<Record<Aim, string>> = {
  general: "any numbers: holders cannot tell a total from one person's number",
  tallies: "polls and sums only: each holder's software opens nothing but their totals",
  modulus: 'an RSA modulus alone, with no shares',
};

/** Resolves with the first view that passes, the present one included. */
export function viewWhere(room: Place, passes: (view: RoomView) => boolean): Promise<RoomView> {
  return new Promise((resolve) => {
    const look = (): void => {
      if (!passes(room.view())) return;
      unsubscribe();
      resolve(room.view());
    };
    const unsubscribe = room.subscribe(look);
    look();
  });
}

/** Tells the user what happens in a room, and answers for them, from the lobby until there is a key. */
export class Sitting {
  readonly #room: Place;
  readonly #asks: boolean;
  readonly #folder: string;
  readonly #showProgress = progressLine();
  /** The last thing said on each subject, so that only news is told. */
  readonly #told = new Map<string, string | undefined>();
  #absence: ReturnType<typeof setTimeout> | undefined;
  #attempts = 0;

  constructor(room: Place, asks: boolean, folder: string) {
    this.#room = room;
    this.#asks = asks;
    this.#folder = folder;
  }

  async untilKey(): Promise<SaveView | CoordinatedView> {
    for (let view = this.#room.view(); ; ) {
      this.#watchAbsences(view.phase === 'lobby' || view.phase === 'ceremony' ? view : undefined);
      if (view.phase === 'save' || view.phase === 'coordinated') return view;
      if (view.phase === 'closed') throw new KeymootError(view.message);
      if (view.phase === 'joining' && view.unreachable) {
        this.#tell('seat', `No connection to ${view.unreachable} yet: a network is in the way.`);
      }
      if (view.phase === 'outside')
        this.#tell(
          'seat',
          'No seat is free, so you wait for one. A holder of an old key needs --share.',
        );
      if (view.phase === 'lobby') await this.#inLobby(view);
      if (view.phase === 'ceremony') this.#inCeremony(view);
      const seen = view;
      view = await viewWhere(this.#room, (next) => next !== seen);
    }
  }

  /** Says whether it was news. */
  #tell(subject: string, line: string | undefined, write = say): boolean {
    const isNews = line !== undefined && line !== this.#told.get(subject);
    this.#told.set(subject, line);
    if (isNews) write(line);
    return isNews;
  }

  #watchAbsences(view: Seated | undefined): void {
    const away = view && names(participants(view).filter(({ gone }) => gone));
    const remedy = view?.coordinator?.gone
      ? 'Nothing can go on without the coordinator.'
      : 'The same link and name bring a holder back.';
    const line = away ? `Out of reach: ${away}. ${remedy}` : undefined;
    const isNews = this.#tell('away', line);
    if (isNews || !away) clearTimeout(this.#absence);
    if (!isNews || this.#asks) return;
    const giveUp = (): void => this.#room.leave(`No key was made: ${away} did not come back.`);
    this.#absence = setTimeout(giveUp, MAX_UNASKED_ABSENCE_MS).unref();
  }

  async #inLobby(view: LobbyView): Promise<void> {
    const { members, settings, offer, setback, coordinator } = view;
    const isHost = coordinator?.isSelf || members.some((member) => member.isSelf && member.isHost);
    if (isHost && this.#tell('link', view.link, (link = '') => print([link]))) {
      say('Anyone with that link can take a seat, so send it to the holders only.');
      if (coordinator) say('You coordinate, and hold no share. To hold one too, join by the link.');
    }
    this.#tell('ceremony', undefined);
    this.#tell('setback', setback);
    const { evidence } = view;
    const saving =
      evidence && `Saving the evidence as ${evidence.name}: "keymoot verify" checks it.`;
    if (this.#tell('evidence', saving) && evidence) writeNewFiles(this.#folder, [evidence]);
    if (evidence && !this.#asks) {
      throw new KeymootError(
        'No key was made, and nothing is accepted unasked after proved cheating.',
      );
    }
    if (setback && settings.audit && !this.#asks) {
      throw new KeymootError(
        'No key was made. An audited attempt is not repeated unasked, since each gives a cheater another toss.',
      );
    }
    this.#tell(
      'server',
      view.serverLost ? 'The server is lost, so nobody new can join.' : undefined,
    );
    for (const { name, version } of view.otherVersions) {
      this.#tell(`version of ${name}`, otherVersion(name, version));
    }
    // In a crowd, the news is who came last.
    const present = names(coordinator ? [...members].reverse() : members);
    if (present)
      this.#tell('holders', `Holders, ${members.length} of ${settings.parties}: ${present}.`);
    if (this.#attempts >= MAX_UNASKED_ATTEMPTS && !this.#asks) {
      throw new KeymootError(`No key was made in ${plural(this.#attempts, 'attempt')}.`);
    }
    if (offer === undefined) {
      const unlinked = members.filter((member) => member.unlinked.length > 0);
      if (members.length === settings.parties && unlinked.length > 0)
        this.#tell('wait', `Waiting for ${names(unlinked)} to connect.`);
      return;
    }
    if (participants(view).some(({ isSelf, accepted }) => isSelf && !accepted))
      return this.#answer(view, offer);
    const awaited = participants(view).filter(({ accepted }) => !accepted);
    if (awaited.length > 0) this.#tell('wait', `Waiting for ${names(awaited)} to accept.`);
  }

  async #answer(view: LobbyView, offer: string): Promise<void> {
    say('', ...termsOf(view), '');
    if (!this.#asks) {
      say('Accepting unasked, so compare these words with every holder before the key is used.');
      return this.#room.accept(offer);
    }
    say('Read the words aloud on a call or in person, and hear every holder confirm them.');
    const isStale = (now: RoomView): boolean => now.phase !== 'lobby' || now.offer !== offer;
    const answer = confirm('Do they match, and do you accept these holders and settings?');
    await Promise.race([answer, viewWhere(this.#room, isStale)]);
    const now = this.#room.view();
    if (now.phase === 'closed') return;
    if (isStale(now)) {
      // Whatever was half typed is about the old words, and must not answer the next question.
      say('', 'The holders have changed, so those words no longer count. Press Enter.');
      await answer;
    } else if (await answer) {
      this.#room.accept(offer);
    } else {
      throw new KeymootError('You did not accept, so you have left the room.');
    }
  }

  #inCeremony({ settings, members, progress, waitingFor, awaitingSignatures }: CeremonyView): void {
    const doing = settings.change ? 'Dealing new shares' : 'Making the key';
    if (this.#tell('ceremony', `Everyone has accepted. ${doing}…`)) this.#attempts++;
    this.#tell('setback', undefined);
    const tried = plural(progress?.funnel.opened ?? 0, 'candidate');
    const awaited = names(waitingFor.map((holder) => at(members, holder - 1)));
    if (awaitingSignatures) {
      this.#tell(
        'signatures',
        `Your share is kept, but the key awaits the signature of ${awaited}.`,
      );
      return;
    }
    this.#showProgress(
      `${doing}${settings.change ? '' : `: ${tried} tried`}${awaited && `, waiting for ${awaited}`}`,
    );
  }
}

export function names(members: readonly Pick<Member, 'name'>[]): string {
  return fewNames(members.map(({ name }) => name));
}

function termsOf({ settings, members, coordinator, safetyWords = [] }: LobbyView): string[] {
  if (isChange(settings)) {
    const people = listed(members.map(({ name, isSelf }) => (isSelf ? `${name} (you)` : name)));
    const rows: Row[] = [
      ['In the room', people],
      ...changeRows(settings),
      ['Safety words', safetyWords.join(' ')],
    ];
    return [oldSharesWarning(settings.change), ...table(rows)];
  }
  const { parties, threshold, bits, purpose, multiplier } = settings;
  const sharing: Row[] = [
    ['To decrypt', `any ${threshold} of the ${parties}`],
    ['May be lost', plural(parties - threshold, 'share file')],
  ];
  const limit = limitOnChanges(settings);
  if (limit) sharing.push(['Later changes', limit]);
  const coordination: Row[] = coordinator
    ? [
        ['Coordinator', `${coordinator.name}${coordinator.isSelf ? ' (you)' : ''}, with no share`],
        ['They carry', describeCoordinatorCost(settings)],
        ['They can', 'stop the ceremony, or misreport who has left or saved'],
        ['They cannot', 'read a share, or alter a message of a key that gets signed'],
      ]
    : [];
  return table([
    ...members.map(
      ({ name, isSelf }, i): Row => [`Holder ${i + 1}`, isSelf ? `${name} (you)` : name],
    ),
    ['Purpose', USES[purpose]],
    ['Size', `${bits} bits`],
    ...(purpose === 'modulus' ? [] : sharing),
    [
      'Resists',
      `${plural(colludersResisted(settings), 'colluding holder')} (${multiplier} multiplier)`,
    ],
    ...(settings.audit ? [['Audit', describeOdds(settings.audit)] as const] : []),
    ['Takes', describeCost(settings)],
    ...coordination,
    ['The server sees', 'network addresses and times, but no names, shares or numbers'],
    ['Safety words', safetyWords.join(' ')],
  ]);
}
