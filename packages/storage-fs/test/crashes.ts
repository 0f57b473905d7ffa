// Watches the calls that the storage makes to the file system.
import promises from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { fstatSync, statSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { fileHandle, fingerprint, snapshot, without } from './support.ts';

const BY_PATH = ['open', 'mkdir', 'readdir', 'rename', 'unlink', 'rm', 'rmdir'];
const BY_HANDLE = ['read', 'stat', 'writev', 'truncate', 'sync', 'datasync'];

/** `around(name, proceed, target, args)` stands in for every call until the returned function is called. */
export function intercept(around) {
  const spies = [
    [promises, BY_PATH],
    [fileHandle, BY_HANDLE],
  ].flatMap(([owner, names]) =>
    names.map((name) => {
      const real = owner[name];
      return vi.spyOn(owner, name).mockImplementation(async function (...args) {
        return around(name, () => real.apply(this, args), owner === promises ? args[0] : this, args);
      });
    }),
  );
  const stop = () => {
    for (const spy of spies.splice(0)) spy.mockRestore();
    syncBuiltinESMExports();
  };
  syncBuiltinESMExports();
  onTestFinished(stop);
  return stop;
}

/** Stalls the first call of that name. */
export function stall(wanted) {
  let release, arrive;
  const released = new Promise((resolve) => (release = resolve));
  const reached = new Promise((resolve) => (arrive = resolve));
  const stop = intercept(async (name, proceed) => {
    if (name === wanted) {
      stop();
      arrive();
      await released;
    }
    return proceed();
  });
  onTestFinished(() => release());
  return { reached, release };
}

/**
 * What a crash before each call of `action`, or after the last, could leave. A power cut may keep any of the
 * changes made in `directory` since its last sync, so each is also tried alone, and left out alone.
 */
export async function crashesDuring(directory, action) {
  const { ino } = statSync(directory);
  const states = new Map();
  let synced = snapshot(directory);
  const crash = () => {
    const now = snapshot(directory);
    const names = [...new Set([...synced.keys(), ...now.keys()])].filter((name) => !name.includes('/'));
    const mixed = (files, other, name) =>
      other.has(name) ? new Map(files).set(name, other.get(name)) : without(files, name);
    for (const files of [
      now,
      ...names.flatMap((name) => [mixed(now, synced, name), mixed(synced, now, name)]),
    ]) {
      states.set(String(fingerprint(files)), files);
    }
  };
  const stop = intercept(async (name, proceed, target) => {
    crash();
    const result = await proceed();
    if (name === 'sync' && fstatSync(target.fd).ino === ino) synced = snapshot(directory);
    return result;
  });
  await action();
  stop();
  crash();
  return [...states.values()];
}
