import type { RequestListener } from 'node:http';
import type { Socket } from 'node:net';

interface Line {
  /** The answers that are owed. Only the first has been started. */
  readonly owed: (() => void)[];
  /** What the HTTP parser is reading at this moment. */
  reading?: Buffer;
}

/**
 * Answers a connection's requests one at a time, and caps those that wait their turn on all
 * connections together. Browsers send none before they have read the last answer.
 */
export class Pipelining {
  readonly #limit: number;
  readonly #respond: RequestListener;
  readonly #lines = new WeakMap<Socket, Line>();
  #waiting = 0;

  constructor(limit: number, respond: RequestListener) {
    this.#limit = limit;
    this.#respond = respond;
  }

  /** Call with each connection that the HTTP server has just begun to read. */
  readonly watch = (connection: Socket): void => {
    const line: Line = { owed: [] };
    this.#lines.set(connection, line);
    connection.prependListener('data', (bytes: Buffer) => {
      line.reading = bytes;
    });
    connection.on('data', () => {
      line.reading = undefined;
    });
    connection.once('close', () => {
      this.#waiting -= line.owed.splice(0).slice(1).length;
    });
  };

  readonly take: RequestListener = (request, response) => {
    const { socket } = request;
    const { owed } = this.#lines.get(socket) as Line;
    if (socket.destroyed || (owed.length > 0 && this.#waiting >= this.#limit)) {
      this.cutOff(socket);
      return;
    }
    // No request here has a use for a body.
    request.resume();
    response.once('close', () => {
      owed.shift();
      if (owed.length === 0) return;
      this.#waiting--;
      owed[0]?.();
    });
    owed.push(() => this.#respond(request, response));
    if (owed.length === 1) owed[0]?.();
    else this.#waiting++;
  };

  cutOff(connection: Socket): void {
    connection.destroy();
    // Node would still parse the rest of this read, which can hold thousands of requests.
    this.#lines.get(connection)?.reading?.fill(0);
  }
}
