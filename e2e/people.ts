import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';

/** Where `npm run pictures` wants the README's pictures. */
const PICTURES = process.env.KEYMOOT_PICTURES;

/**
 * Gives `person`, which opens the app in a browser profile of its own. Every test fails on a script
 * error, a breach of the content security policy, or a request to anyone but the server and a given `box`.
 */
export const test = base.extend({
  person: async ({ browser, baseURL }, use) => {
    const contexts = [];
    const faults = [];
    await use(async ({ prepare, path = '/', from = browser, box } = {}) => {
      const context = await from.newContext({ baseURL, deviceScaleFactor: PICTURES ? 2 : 1 });
      contexts.push(context);
      context.on('weberror', (error) => faults.push(String(error.error())));
      context.on('console', (message) => {
        if (/Content Security Policy/.test(message.text())) faults.push(message.text());
      });
      context.on('request', (request) => {
        if (![baseURL, box].includes(new URL(request.url()).origin)) faults.push(request.url());
      });
      const page = await context.newPage();
      await prepare?.(page);
      await page.goto(path);
      return page;
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
});

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. Axe's Playwright wrapper is far slower, to allow for frames. */
async function findViolations() {
  const { violations } = await window.axe.run({ resultTypes: ['violations'] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

const SIZES = { desktop: { width: 1200, height: 800 }, phone: { width: 360, height: 740 } };

/** A page learns of its new size only in the next frame, just before it is painted. */
export async function resize(page, size) {
  await page.setViewportSize(size);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Checks a screen in both themes and at both widths. With KEYMOOT_SCREENSHOTS set, saves pictures there. */
export async function look(page, name) {
  await page.getByRole('heading', { level: 1 }).waitFor();
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  for (const [device, colorScheme] of [
    ['phone', 'dark'],
    ['desktop', 'light'],
  ]) {
    await resize(page, SIZES[device]);
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate(findViolations), name).toEqual([]);
    const { overflow, menuRows } = await page.evaluate(() => ({
      overflow: document.documentElement.scrollWidth - innerWidth,
      menuRows: new Set([...document.querySelectorAll('nav a')].map((a) => a.offsetTop)).size,
    }));
    expect(overflow, `${name} fits a ${device}`).toBeLessThanOrEqual(0);
    expect(menuRows, `rows of the menu on a ${device}`).toBe(1);
    const folder = process.env.KEYMOOT_SCREENSHOTS;
    if (folder)
      await page.screenshot({ path: join(folder, `${name}-${device}.png`), fullPage: true });
  }
}

/** For the README: the card that holds `part` on a phone, or else the top of the page on a desktop. */
export async function picture(page, name, part) {
  if (!PICTURES) return;
  const path = join(PICTURES, `${name}.png`);
  await page.mouse.move(0, 0);
  await resize(page, part ? { width: 440, height: 800 } : SIZES.desktop);
  await (part ? page.locator('.card', { has: part }).last() : page).screenshot({ path });
  await resize(page, SIZES.desktop);
}

/** Lets a test hold back all that a page sends to its peers, from the moment it has sent `limit` bytes. */
export function holdAfter(limit) {
  return (page) =>
    page.addInitScript((bytes) => {
      const send = RTCDataChannel.prototype.send;
      const held = [];
      let left = bytes;
      RTCDataChannel.prototype.send = function (packet) {
        left -= packet.length;
        if (left < 0) held.push([this, packet]);
        else send.call(this, packet);
      };
      window.holdNow = () => {
        left = -1;
      };
      window.release = () => {
        left = Number.POSITIVE_INFINITY;
        for (const [channel, packet] of held.splice(0)) {
          // A link that was silent for long may have been rebuilt meanwhile.
          if (channel.readyState === 'open') send.call(channel, packet);
        }
      };
    }, limit);
}
