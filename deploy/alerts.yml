# Prometheus alert rules, for one scrape job per cluster whose name begins with "xpaxos".
# Each runbook is a section of docs/operating.md. Rules about the whole cluster take the median of what the replicas
# say, so that one which lies or is cut off does not decide.
groups:
  - name: xpaxos
    rules:
      - alert: XpaxosUnavailable
        expr: (sum by (job) (xpaxos_ready) or 0 * count by (job) (up{job=~"xpaxos.*"})) == 0 or quantile by (job) (0.5, xpaxos_fault_margin{until="quorum_loss"}) < 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.job }} has no quorum, or no replica that is ready.'
          runbook: docs/operating.md#xpaxosunavailable

      # No waiting: what is lost in a moment of anarchy stays lost.
      - alert: XpaxosAnarchy
        expr: quantile by (job) (0.5, xpaxos_fault_margin{until="anarchy"}) < 1
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.job }} has a Byzantine replica, and more faults than it tolerates.'
          runbook: docs/operating.md#xpaxosanarchy

      - alert: XpaxosFaultProven
        expr: max by (job, peer, kind) (xpaxos_proven_fault)
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.peer }} is proven faulty: {{ $labels.kind }}.'
          runbook: docs/operating.md#xpaxosfaultproven

      - alert: XpaxosMarginLow
        expr: quantile by (job) (0.5, min without (until) (xpaxos_fault_margin)) < 2 and count by (job) (count by (job, peer) (xpaxos_replica_condition)) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'One more fault would cost {{ $labels.job }} its quorum or its safety.'
          runbook: docs/operating.md#xpaxosmarginlow

      - alert: XpaxosReplicaDown
        expr: up{job=~"xpaxos.*"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} does not answer.'
          runbook: docs/operating.md#xpaxosreplicadown

      - alert: XpaxosReplicaNotReady
        expr: xpaxos_ready == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.replica }} runs, but is behind, cut off or unfit.'
          runbook: docs/operating.md#xpaxosreplicanotready

      - alert: XpaxosLinkSlow
        expr: avg_over_time(xpaxos_link_delay_seconds[5m]) > ignoring (peer) group_left xpaxos_delta_seconds / 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'From {{ $labels.replica }} to {{ $labels.peer }} takes more than half of delta.'
          runbook: docs/operating.md#xpaxoslinkslow

      - alert: XpaxosDiskSlow
        expr: histogram_quantile(0.99, rate(xpaxos_sync_duration_seconds_bucket[5m])) > xpaxos_delta_seconds / 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The slowest syncs of {{ $labels.replica }} take more than half of delta.'
          runbook: docs/operating.md#xpaxosdiskslow

      - alert: XpaxosDiskDamaged
        expr: increase(xpaxos_damaged_entries_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.replica }} could not read back what it wrote.'
          runbook: docs/operating.md#xpaxosdiskdamaged

      - alert: XpaxosClockSkew
        expr: abs(xpaxos_clock_offset_seconds) > ignoring (peer) group_left xpaxos_skew_limit_seconds / 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The clocks of {{ $labels.replica }} and {{ $labels.peer }} differ by more than half of skewMs.'
          runbook: docs/operating.md#xpaxosclockskew

      # A replica that shuts down hands over its view, and its peers call that "peer" or "unfit".
      - alert: XpaxosViewsChanging
        expr: max by (job) (sum without (reason) (increase(xpaxos_view_changes_total{reason!~"peer|unfit|closing"}[15m]))) > 5
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.job }} keeps changing its view.'
          runbook: docs/operating.md#xpaxosviewschanging

      - alert: XpaxosCheckpointsStalled
        expr: increase(xpaxos_call_bytes_total[1h]) > 2^32 and increase(xpaxos_checkpoints_total[1h]) == 0
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.replica }} has logged 4 GiB in an hour with no stable checkpoint.'
          runbook: docs/operating.md#xpaxoscheckpointsstalled
