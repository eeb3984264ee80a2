import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import type { Page } from 'playwright-core';

const BUFFER_BYTES = 4 * 2 ** 20;

/** Has each ICE candidate that a page hears lead to the relay. */
function reroute(): void {
  const relayPort = Reflect.get(window, 'relayPort') as (
    at: string,
    port: number,
  ) => Promise<number>;
  const add = RTCPeerConnection.prototype.addIceCandidate as (
    given: RTCIceCandidateInit,
  ) => Promise<void>;
  RTCPeerConnection.prototype.addIceCandidate = async function (this: RTCPeerConnection, given) {
    const words = given?.candidate?.split(' ') ?? [];
    const [, , protocol, , address = '', port] = words;
    if (protocol !== 'udp' || address.includes(':')) return;
    const candidate = words.with(5, String(await relayPort(address, Number(port)))).join(' ');
    await add.call(this, { candidate, sdpMid: given?.sdpMid, sdpMLineIndex: given?.sdpMLineIndex });
  };
}

/** Holds back each UDP packet between tabs, so that SCTP's congestion control feels the delay too. */
export class Latency {
  readonly #oneWayMs: number;
  readonly #sockets = new Set<Socket>();

  constructor(roundTripMs: number) {
    this.#oneWayMs = roundTripMs / 2;
  }

  /** Call before the page opens the app. */
  async impose(page: Page): Promise<void> {
    await page.exposeFunction('relayPort', (at: string, port: number) => this.#relayTo(at, port));
    await page.addInitScript(reroute);
  }

  close(): void {
    for (const socket of this.#sockets) socket.close();
    this.#sockets.clear();
  }

  async #relayTo(address: string, port: number): Promise<number> {
    const front = this.#bind(address);
    const backs = new Map<number, Socket>();
    front.on('message', (packet, sender) => {
      const back =
        backs.get(sender.port) ??
        this.#bind(address).on('message', (reply) =>
          this.#pass(front, reply, sender.port, address),
        );
      backs.set(sender.port, back);
      this.#pass(back, packet, port, address);
    });
    await once(front, 'listening');
    return front.address().port;
  }

  #bind(address: string): Socket {
    const socket = createSocket({ type: 'udp4', recvBufferSize: BUFFER_BYTES }).bind(0, address);
    this.#sockets.add(socket);
    return socket;
  }

  #pass(from: Socket, packet: Uint8Array, port: number, address: string): void {
    setTimeout(() => this.#sockets.has(from) && from.send(packet, port, address), this.#oneWayMs);
  }
}
