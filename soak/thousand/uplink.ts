// Frames from a process of holders to the coordinator, each read straight into its own buffer. A child
// process's channel copies a message twice more, which would cost the coordinator as much as its hub does.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** The sender and the length. */
const HEAD_WORDS = 2;

type Deliver = (from: number, frame: Uint8Array) => void;

const pathOf = (pid: number | undefined): string => `\0keymoot-uplink-${pid}`;

/** In a process of holders. It listens at once, and the coordinator connects after its first report. */
export async function openUplink(): Promise<Deliver> {
  const server = createServer().listen(pathOf(process.pid));
  const [socket] = (await once(server, 'connection')) as [Socket];
  server.close();
  // A busy process would otherwise queue a round's frames, and send gigabytes at once as no network can.
  (socket as unknown as { _handle: { setBlocking(on: boolean): void } })._handle.setBlocking(true);
  return (from, frame) => {
    socket.write(new Uint8Array(Uint32Array.of(from, frame.length).buffer));
    socket.write(frame);
  };
}

export function readUplink(pid: number | undefined, deliver: Deliver): void {
  const head = new Uint32Array(HEAD_WORDS);
  const headBytes = new Uint8Array(head.buffer);
  let [target, filled] = [headBytes, 0];
  const callback = (length: number): boolean => {
    filled += length;
    if (filled < target.length) return true;
    const [from = 0, frameLength = 0] = head;
    if (target !== headBytes) deliver(from, target);
    [target, filled] = [target === headBytes ? new Uint8Array(frameLength) : headBytes, 0];
    return true;
  };
  connect({ path: pathOf(pid), onread: { buffer: () => target.subarray(filled), callback } });
}
