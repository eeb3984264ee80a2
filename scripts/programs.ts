import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { runInstaller } from './run.mjs';

/** For each Debian package that the tests use, a shell command that succeeds if it is there. */
const NEEDED = {
  age: 'age --version',
  git: 'git --version',
  openssl: 'openssl version',
  'python3-venv': 'python3 -c "import ensurepip"',
};

/** Without these the tests still run, and say if they left something out. */
const WANTED = {
  'chromium-headless-shell': 'command -v chromium-headless-shell',
  iproute2: 'PATH="$PATH:/usr/sbin:/sbin" command -v ip',
  'firefox-esr': 'command -v firefox-esr || command -v firefox',
};

function missing(packages: Record<string, string>): string[] {
  return Object.entries(packages)
    .filter(([, probe]) => spawnSync(probe, { shell: true }).status !== 0)
    .map(([name]) => name);
}

/** Does nothing unless this is root on Debian, as it is in a container. */
export async function installIfRoot(packages: readonly string[]): Promise<void> {
  if (packages.length === 0 || process.getuid?.() !== 0 || !existsSync('/etc/debian_version'))
    return;
  await runInstaller(['apt-get', 'update']);
  await runInstaller(['apt-get', 'install', '-y', '--no-install-recommends', ...packages], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}

/** `packages` has a shell command for each, which succeeds if it is there. */
export function installMissing(packages: Record<string, string>): Promise<void> {
  return installIfRoot(missing(packages));
}

/** Installs the outside programs that the tests call, or else throws and names them. */
export async function ensurePrograms(): Promise<void> {
  await installMissing({ ...NEEDED, ...WANTED });
  const absent = missing(NEEDED);
  if (absent.length > 0)
    throw new Error(`Some tests need these, so install them: ${absent.join(', ')}.`);
}
