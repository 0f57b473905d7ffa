import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { findChromium, MISSING_CHROMIUM as MISSING } from '../../../scripts/find-chromium.ts';

/** A blank page. Without Chromium it skips the test, unless XPAXOS_REQUIRE_CHROMIUM is set. */
export async function newPage(skip, args = []) {
  const executablePath = findChromium();
  if (!executablePath) {
    if (process.env.XPAXOS_REQUIRE_CHROMIUM) throw new Error(`${MISSING}.`);
    // The default reporter leaves out the reason for a skip.
    console.warn(`Skipped: ${MISSING}.`);
    skip(MISSING);
  }
  // Playwright itself turns off the first run, sync, updates and background networking.
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', ...args],
  });
  onTestFinished(() => browser.close());
  return await browser.newPage();
}
