import type { Histogram, Metrics } from '@xpaxos/core';

type Labels = Readonly<Record<string, string>>;
type Sample = readonly [value: number, labels?: Labels, suffix?: string];
type Family = readonly [
  name: string,
  type: 'gauge' | 'counter' | 'histogram',
  help: string,
  samples: Sample[],
];

const seconds = (ms: number): number => Math.round(ms * 1000) / 1e6;

function histogram({ buckets, count, sumMs }: Histogram): Sample[] {
  return [
    ...buckets.map((bucket): Sample => [bucket.count, { le: String(seconds(bucket.upToMs)) }, '_bucket']),
    [count, { le: '+Inf' }, '_bucket'],
    [seconds(sumMs), {}, '_sum'],
    [count, {}, '_count'],
  ];
}

function health({ id, role, ready, margin, replicas, faults, deltaMs, skewMs, probes }: Metrics): Family[] {
  const perPeer = (figure: 'delayMs' | 'clockOffsetMs'): Sample[] =>
    replicas.flatMap(({ id: peer, [figure]: ms }) =>
      ms === null || peer === id ? [] : [[seconds(ms), { peer }]],
    );
  const margins: Sample[] = [
    [margin.untilQuorumLoss, { until: 'quorum_loss' }],
    [margin.untilAnarchy, { until: 'anarchy' }],
  ];
  const conditions = replicas.map(({ id: peer, condition }): Sample => [1, { peer, condition }]);
  const proven = faults.map(({ replica: peer, kind }): Sample => [1, { peer, kind }]);
  return [
    [
      'ready',
      'gauge',
      'Whether this replica is fit, caught up, and reaches the members of a started view.',
      [[Number(ready)]],
    ],
    ['role', 'gauge', 'The role of this replica.', [[1, { role }]]],
    [
      'fault_margin',
      'gauge',
      'The fewest further faults that would lose the quorum or bring anarchy.',
      margins,
    ],
    ['replica_condition', 'gauge', 'The condition of each replica, as this one sees it.', conditions],
    ['proven_fault', 'gauge', 'Faults that are proven and not pardoned.', proven],
    ['delta_seconds', 'gauge', 'The time within which replicas must reach each other.', [[seconds(deltaMs)]]],
    [
      'link_delay_seconds',
      'gauge',
      'The recent worst of half a round trip plus the disk sync of the peer.',
      perPeer('delayMs'),
    ],
    ['probe_delay_seconds', 'histogram', 'The same delay, for every probe of any peer.', histogram(probes)],
    ['skew_limit_seconds', 'gauge', 'How far apart the clocks may be.', [[seconds(skewMs)]]],
    ['clock_offset_seconds', 'gauge', 'How far the clock of the peer is ahead.', perPeer('clockOffsetMs')],
  ];
}

function progress(metrics: Metrics): Family[] {
  const { epoch, view, viewChanges, applied, machineVersion, lag, checkpoint, totals, syncs } = metrics;
  const changes = Object.entries(viewChanges).map(([reason, count]): Sample => [count, { reason }]);
  return [
    ['epoch', 'gauge', 'The epoch, which rises with each change of the members.', [[epoch]]],
    ['view', 'gauge', 'The view, counted within the epoch.', [[view]]],
    [
      'view_changes_total',
      'counter',
      'Views that started, by why this replica left the one before.',
      changes,
    ],
    ['applied_position', 'gauge', 'The last log entry that was applied.', [[applied]]],
    [
      'machine_version',
      'gauge',
      'The version of the machine that is in force at that entry.',
      machineVersion === null ? [] : [[machineVersion]],
    ],
    [
      'lag_entries',
      'gauge',
      'Entries that the cluster has and this replica has not applied.',
      [[lag.entries]],
    ],
    ['lag_seconds', 'gauge', 'For how long it has known of the first of those.', [[seconds(lag.ms)]]],
    ['entries_total', 'counter', 'Log entries applied.', [[totals.entries]]],
    ['calls_total', 'counter', 'Calls that ran in those entries.', [[totals.calls]]],
    ['call_bytes_total', 'counter', 'The encoded size of those calls.', [[totals.bytes]]],
    ['reads_total', 'counter', 'Queries answered as the primary, outside the log.', [[totals.reads]]],
    [
      'sync_duration_seconds',
      'histogram',
      'The time to write and sync one batch of the log.',
      histogram(syncs),
    ],
    [
      'checkpoint_position',
      'gauge',
      'The entry at which the latest stable checkpoint was taken.',
      [[checkpoint]],
    ],
    ['checkpoints_total', 'counter', 'Checkpoints that became stable here.', [[totals.checkpoints]]],
    [
      'damaged_entries_total',
      'counter',
      'Log entries that could not be read back from the disk.',
      [[totals.damaged]],
    ],
  ];
}

function labelText(labels: Labels): string {
  const escaped = (value: string): string => value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${escaped(value)}"`)
    .join();
}

/** What `replica.metrics()` gave, in version 0.0.4 of Prometheus's text format. */
export function prometheusText(metrics: Metrics): string {
  const lines = [...health(metrics), ...progress(metrics)].flatMap(([name, type, help, samples]) => [
    `# HELP xpaxos_${name} ${help}`,
    `# TYPE xpaxos_${name} ${type}`,
    ...samples.map(
      ([value, labels, suffix = '']) =>
        `xpaxos_${name}${suffix}{${labelText({ replica: metrics.id, ...labels })}} ${value}`,
    ),
  ]);
  return `${lines.join('\n')}\n`;
}
