import { logMachine, XPaxosError } from '@xpaxos/core';
import { decodeValue, readLog, Source } from '@xpaxos/core/internal';
import { expect } from 'vitest';
import { awaitPages } from '../../../src/checkers/pages.ts';
import { follow } from '../../../src/runs/audience.ts';
import { OFTEN, passCheckpoints } from './checkpoints.ts';
import { Stage, type StageOptions } from './stage.ts';

/** A cluster that runs the log, with pages of 2 KiB. */
export class LogStage extends Stage {
  /** The values that were acknowledged, in order. */
  readonly appended: string[] = [];

  constructor(options?: StageOptions) {
    super({ ...OFTEN, machine: logMachine, ...options });
  }

  /** A record that fills a page. */
  append() {
    const value = `record ${this.appended.length + 1} `.padEnd(2048, '.');
    expect(this.commit('append', value)).toMatchObject({ index: this.appended.push(value) });
  }

  passCheckpoints(count: number) {
    this.runUntil(() => this.view > 0);
    passCheckpoints(this, count, () => this.append());
    return this;
  }

  /** With the shipped reader, on the first client. */
  readAll() {
    const { core, running } = this.client;
    const range = {
      from: undefined,
      after: undefined,
      to: Number.MAX_SAFE_INTEGER,
      isLive: false,
      mayBeLocal: false,
    };
    const values: unknown[] = [];
    let isOver = false;
    follow(
      { core, process: running.process, local: undefined },
      readLog(new Source(core), range),
      () => 0,
      (batch) => {
        if (batch instanceof XPaxosError) throw batch;
        isOver = !batch;
        values.push(...(batch ?? []).map(({ bytes }) => decodeValue(bytes)));
      },
    );
    this.runUntil(() => isOver, 'a reader does not get to the end');
    return values;
  }

  /** Every replica holds every page, and a reader gets all that was acknowledged from `first` on. */
  expectWhole(first = 1) {
    this.settle();
    awaitPages(this, this.benign, 400);
    expect(this.readAll(), 'the records that a reader gets').toEqual(this.appended.slice(first - 1));
  }
}
