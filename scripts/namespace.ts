import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';

/**
 * No browser flag confines WebRTC to loopback, and Chromium finds no candidates on loopback alone.
 * So the namespace gets one interface, with a default route that leads nowhere.
 */
const SET_UP_THEN_RUN = `set -e
(
  PATH="$PATH:/usr/sbin:/sbin"
  ip link set lo up
  ip link add v0 type veth peer name v1
  ip addr add 10.77.0.1/24 dev v0
  ip link set v0 up
  ip link set v1 up
  ip route add default dev v0
)
exec "$@"`;

/**
 * The words to put before a command to run it in a new private network. Where the system cannot
 * make one there are none, and a notice says so.
 */
export function namespacePrefix(): string[] {
  const args = [process.getuid?.() === 0 ? '-n' : '-rn', 'sh', '-c', SET_UP_THEN_RUN, 'isolate'];
  if (spawnSync('unshare', [...args, 'true']).status === 0) return ['unshare', ...args];
  console.error(
    "Running on this computer's own network, with no ICE servers: a private one needs Linux " +
      'network namespaces and iproute2.',
  );
  return [];
}

/** For work that rewires or loads the network, and so must never run on a real one. */
export function requirePrivateNetwork(): void {
  const { lo: _lo, v1: _v1, v0, ...others } = networkInterfaces();
  if (v0?.[0]?.address !== '10.77.0.1' || Object.keys(others).length > 0) {
    throw new Error('This runs only in a private network: use `npm run soak`, on Linux.');
  }
}
