import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const MISSING = 'Chromium is not on PATH. Install it, or set XPAXOS_CHROMIUM to its executable';

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function onPath() {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}

/** A blank page. Without Chromium it skips the test, unless XPAXOS_REQUIRE_CHROMIUM is set. */
export async function newPage(skip, args = []) {
  const executablePath = process.env.XPAXOS_CHROMIUM || onPath();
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
