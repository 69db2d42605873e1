import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { chromiumProgram, findProgram } from '@shirabe/testing';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { ADMIN_KEY } from '../harness/api.ts';

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

interface Visit extends BrowserContextOptions {
  /** Null is signed out. */
  key?: string | null;
  /** In place of the gateway's address. */
  at?: string;
  /** Origins besides the gateway's that the browser may go to. */
  alsoAllowed?: string[];
}

/**
 * Chromium for the enclosing suite. A test fails if one of its pages throws, breaks the content security
 * policy or asks for anything from another origin; such a request is never sent.
 */
export function browse(url: () => string) {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findProgram(chromiumProgram.command) });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  /** Opens a view, such as "/collections", in a fresh profile. */
  return async function open(
    view = '/',
    { key = ADMIN_KEY, at = url(), alsoAllowed = [], ...options }: Visit = {},
  ) {
    const { origin: own } = new URL(at);
    const localStorage = key ? [{ name: 'shirabe.session', value: JSON.stringify({ token: key }) }] : [];
    const context = await browser.newContext({
      ...DESKTOP,
      locale: 'en-US',
      reducedMotion: 'reduce',
      storageState: { cookies: [], origins: [{ origin: own, localStorage }] },
      ...options,
    });
    context.setDefaultTimeout(45_000);
    await context.route(
      ({ origin }) => ![own, ...alsoAllowed].includes(origin),
      (route) => {
        faults.push(`Asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    context.on('weberror', (thrown) => faults.push(String(thrown.error().stack)));
    context.on('console', (message) => {
      if (/Content Security Policy|Trusted ?(HTML|Script)/.test(message.text())) faults.push(message.text());
    });
    const page = await context.newPage();
    await page.goto(`${at}/#${view}`);
    return page;
  };
}

export type Open = ReturnType<typeof browse>;

const LOOKS = [
  ['desktop', DESKTOP, 'light', 'en'],
  ['desktop', DESKTOP, 'dark', 'ja'],
  ['phone', PHONE, 'light', 'ja'],
  ['phone', PHONE, 'dark', 'en'],
] as const;

/** As another tab would. */
function setLanguage(page: Page, stored: string | null) {
  return page.evaluate((text) => {
    if (text) localStorage.setItem('shirabe.language', text);
    else localStorage.removeItem('shirabe.language');
    dispatchEvent(new StorageEvent('storage'));
  }, stored);
}

/** With TEST_SCREENSHOTS set to a folder, saves the page there in both sizes, themes and languages. */
async function photograph(page: Page, name: string) {
  const folder = process.env.TEST_SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  const size = page.viewportSize();
  const own = await page.evaluate(() => localStorage.getItem('shirabe.language'));
  for (const [device, { viewport }, colorScheme, language] of LOOKS) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await setLanguage(page, JSON.stringify(language));
    await page.screenshot({ path: join(folder, `${name}-${device}-${colorScheme}.png`) });
  }
  await page.setViewportSize(size);
  await setLanguage(page, own);
}

/** Axe finds no serious fault in the page as it stands, and nothing pushes it sideways. */
export async function expectAccessible(page: Page, name: string) {
  await photograph(page, name);
  // The legacy mode saves opening a second page, which only frames need.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${name}: ${id}: ${html} ${failureSummary}`),
    );
  expect(serious).toEqual([]);
  const overflowing = await page.$$eval('html, main, .dialog-body', (all) =>
    all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName),
  );
  expect(overflowing).toEqual([]);
}
