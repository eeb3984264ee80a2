import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from 'playwright-core';
import { installIfRoot } from './programs.ts';
import { runInstaller } from './run.mjs';

const DISABLED_FEATURES = [
  // Tabs find each other by address, since nothing answers mDNS in a private network.
  'WebRtcHideLocalIpsWithMdns',
  // Each window would load two hidden pages for its address bar, which cost more than the app.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

const FLAGS = [
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
];

function onPath(commands: readonly string[]): string[] {
  const { PATH = '' } = process.env;
  return PATH.split(delimiter).flatMap((dir) => commands.map((name) => join(dir, name)));
}

function usualPlaces(): string[] {
  const { PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programs32 } = process.env;
  const onMac = ['/Applications', join(homedir(), 'Applications')].flatMap((dir) =>
    ['Google Chrome', 'Chromium'].map((app) => join(dir, `${app}.app/Contents/MacOS`, app)),
  );
  const onWindows = [PROGRAMFILES, programs32, LOCALAPPDATA]
    .filter((dir) => dir !== undefined)
    .flatMap((dir) => [
      join(dir, 'Google/Chrome/Application/chrome.exe'),
      join(dir, 'Microsoft/Edge/Application/msedge.exe'),
    ]);
  return [...onPath(COMMANDS), ...onMac, ...onWindows];
}

/** A browser that is named but absent is an error: quietly using another would test the wrong one. */
function findChromium(preferred: readonly string[] = []): string | undefined {
  const named = process.env.KEYMOOT_CHROMIUM;
  const places = named ? [named] : [...preferred, chromium.executablePath(), ...usualPlaces()];
  return places.find((place) => existsSync(place));
}

function notFound(): Error {
  const named = process.env.KEYMOOT_CHROMIUM;
  return new Error(
    named
      ? `KEYMOOT_CHROMIUM names ${named}, which does not exist.`
      : 'No browser was found: install Chromium or Chrome, or set KEYMOOT_CHROMIUM to its path.',
  );
}

/** Options for Playwright's `chromium.launch`. Throws if there is no browser. */
export function chromiumLaunchOptions(): LaunchOptions & { args: string[] } {
  const executablePath = findChromium();
  if (!executablePath) throw notFound();
  return { executablePath, args: [...FLAGS] };
}

/** The same, but with the headless shell if there is one: it builds no window around each page. */
export function shellLaunchOptions(): LaunchOptions {
  const executablePath = findChromium(onPath(['chromium-headless-shell', 'chrome-headless-shell']));
  return { ...chromiumLaunchOptions(), executablePath };
}

/** Options for Playwright's `firefox.launch`, if this computer has a Firefox. */
export function firefoxLaunchOptions(): LaunchOptions | undefined {
  const places = [
    ...onPath(['firefox-esr', 'firefox']),
    '/Applications/Firefox.app/Contents/MacOS/firefox',
  ];
  const executablePath = process.env.KEYMOOT_FIREFOX ?? places.find((place) => existsSync(place));
  // As for Chromium: nothing answers mDNS in a private network.
  const firefoxUserPrefs = { 'media.peerconnection.ice.obfuscate_host_addresses': false };
  return executablePath ? { channel: 'moz-firefox', executablePath, firefoxUserPrefs } : undefined;
}

/** Installs a browser if there is none, and throws if it cannot. Call it outside the namespace. */
export async function ensureChromium(): Promise<void> {
  if (findChromium()) return;
  if (process.env.KEYMOOT_CHROMIUM) throw notFound();
  await installIfRoot(['chromium']);
  if (!findChromium()) await runInstaller(['playwright', 'install', '--no-shell', 'chromium']);
  if (!findChromium()) throw notFound();
}
