import type { ServerMessage } from './messages.ts';
import type { Settings } from './settings.ts';

export type Refusal = Extract<ServerMessage, { type: 'refused' }>['reason'];

/** One socket, as a room sees it. */
export interface Member {
  readonly id: string;
  send(message: ServerMessage): void;
  /** Tells the member why, and closes its socket. */
  refuse(reason: Refusal): void;
}

interface Room {
  readonly id: string;
  readonly members: Map<string, Member>;
  readonly expiry: NodeJS.Timeout;
}

/** Who is in which room. A room exists only while someone is in it. */
export class Rooms {
  readonly #settings: Settings;
  readonly #byId = new Map<string, Room>();
  readonly #byMember = new Map<Member, Room>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  join(member: Member, roomId: string, create: boolean): void {
    const room = this.#roomWithSpace(roomId, create);
    if (typeof room === 'string') {
      member.refuse(room);
      return;
    }
    const others = [...room.members.values()];
    room.members.set(member.id, member);
    this.#byMember.set(member, room);

    const { iceServers, publicUrl } = this.#settings;
    const ids = others.map((other) => other.id);
    member.send({ type: 'joined', self: member.id, others: ids, iceServers, publicUrl });
    for (const other of others) other.send({ type: 'arrived', socket: member.id });
  }

  /** An unknown recipient is no offence: it may have left a moment ago. */
  relay(sender: Member, to: string, sealed: string): void {
    const recipient = this.#byMember.get(sender)?.members.get(to);
    if (recipient !== sender) recipient?.send({ type: 'relay', from: sender.id, sealed });
  }

  leave(member: Member): void {
    const room = this.#byMember.get(member);
    if (!room) return;
    this.#byMember.delete(member);
    room.members.delete(member.id);
    for (const other of room.members.values()) other.send({ type: 'left', socket: member.id });
    if (room.members.size === 0) this.#remove(room);
  }

  /** Forgets every room without telling anyone that the others left, since they did not. */
  clear(): void {
    for (const room of this.#byId.values()) this.#remove(room);
  }

  #roomWithSpace(id: string, create: boolean): Room | Refusal {
    const { limits } = this.#settings;
    const existing = this.#byId.get(id);
    if (existing) return existing.members.size < limits.socketsPerRoom ? existing : 'full';
    if (!create) return 'expired';
    if (this.#byId.size >= limits.rooms) return 'busy';

    const expiry = setTimeout(() => {
      this.#remove(room);
      for (const member of room.members.values()) member.refuse('expired');
    }, limits.roomLifetimeMs);
    const room: Room = { id, members: new Map(), expiry };
    this.#byId.set(id, room);
    return room;
  }

  #remove(room: Room): void {
    clearTimeout(room.expiry);
    this.#byId.delete(room.id);
    for (const member of room.members.values()) this.#byMember.delete(member);
  }
}
