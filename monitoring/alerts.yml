# Prometheus alerting rules for the service. Each names its runbook in the manual.
# They expect the scrape job to be named `blackjack`.
groups:
  - name: blackjack-servers
    rules:
      - alert: BlackjackServerDown
        expr: up{job="blackjack"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          description: Check that it is running, and that Prometheus has its BLACKJACK_METRICS_TOKEN.
          runbook: docs/operating/runbooks.md#a-server-is-down

      - alert: BlackjackServerErrors
        expr: >
          sum by (job, instance) (rate(blackjack_requests_total{status=~"5.."}[5m]))
          / sum by (job, instance) (rate(blackjack_requests_total[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} answers over 1% of requests with a 5xx."
          description: Look for the cause in its log, and in blackjack_refusals_total.
          runbook: docs/operating/runbooks.md#requests-or-background-jobs-fail

      # The median is not raised by a reload, during which old and new workers both run.
      - alert: BlackjackWorkersMissing
        expr: blackjack_workers < quantile_over_time(0.5, blackjack_workers[1d])
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has fewer workers than usual."
          description: Look in its log for workers that die or cannot start, and check its memory.
          runbook: docs/operating/runbooks.md#a-server-is-down

      - alert: BlackjackSweeperFailing
        expr: increase(blackjack_sweeper_failures_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} could not apply a deadline, so a round may be stuck."
          description: Its log names the round or table.
          runbook: docs/operating/runbooks.md#data-in-redis-is-damaged

      - alert: BlackjackUnreadableDocuments
        expr: increase(blackjack_unreadable_documents_total[15m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} read something in Redis that is corrupt, missing or from a later release."
          description: Its log names the key. Check that every server runs the same release.
          runbook: docs/operating/runbooks.md#data-in-redis-is-damaged

      - alert: BlackjackChoresFailing
        expr: increase(blackjack_chore_failures_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Background work has failed on {{ $labels.instance }}."
          description: Its log has the traceback.
          runbook: docs/operating/runbooks.md#requests-or-background-jobs-fail

  # Remove this group if you run with no archive.
  - name: blackjack-archive
    rules:
      - alert: BlackjackArchiveBehind
        expr: max by (job) (blackjack_archive_lag_seconds) > 60
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: The archive is over a minute behind, and Redis grows until it catches up.
          description: Check the database, and run `blackjack archive status`.
          runbook: docs/operating/runbooks.md#the-archive-is-behind

      - alert: BlackjackArchiverMissing
        expr: sum by (job) (blackjack_archivers) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No archiver is running, so history is not copied and webhooks are not sent.
          description: Check BLACKJACK_DATABASE_URL and the servers' logs.
          runbook: docs/operating/runbooks.md#the-archive-is-behind

      - alert: BlackjackArchiveStopped
        expr: max by (job) (blackjack_archive_stopped_books) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Archiving has stopped for an operator, and needs a person.
          description: Run `blackjack archive status`, which says what to do.
          runbook: docs/operating/runbooks.md#archiving-has-stopped

      # Remove this rule if the database is archived continuously.
      - alert: BlackjackHotWindowShort
        expr: min by (job) (blackjack_hot_window_seconds > 0) < 86400
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Redis keeps under a day of history, so a nightly backup of the database is not enough.
          description: Raise maxmemory or BLACKJACK_HOT_SECONDS, or archive the database continuously.
          runbook: docs/operating/runbooks.md#the-hot-window-is-short

      # One failing webhook is its operator's to mend. When most fail at once, the cause is likely here.
      - alert: BlackjackWebhooksFailing
        expr: >
          max by (job) (blackjack_webhooks{status="failing"}) >= 3
          and max by (job) (blackjack_webhooks{status="failing"}) > max by (job) (blackjack_webhooks{status="active"})
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Most webhooks are failing.
          description: Check that the archiver can look up names and call out.
          runbook: docs/operating/runbooks.md#webhooks-are-failing

  - name: blackjack-wallets
    rules:
      - alert: BlackjackWalletCallsFailing
        expr: sum by (job) (rate(blackjack_wallet_calls_total{outcome="unknown"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Calls to an external wallet keep getting no clear answer.
          description: The wallet's page in its operator's console shows the last error.
          runbook: docs/operating/runbooks.md#a-wallet-is-failing

      - alert: BlackjackWalletCallsWaiting
        expr: max by (job) (blackjack_wallet_oldest_pending_seconds) > 300
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A wallet has not accepted a call for five minutes, so a player may be waiting for money.
          description: The wallet's page in its operator's console shows the last error.
          runbook: docs/operating/runbooks.md#a-wallet-is-failing

  - name: blackjack-redis
    rules:
      # Lower this if you lower BLACKJACK_MEMORY_WATERMARK_PERCENT from 90.
      - alert: BlackjackRedisNearlyFull
        expr: max by (job) (blackjack_redis_memory_ratio) > 0.8
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Redis is over 80% full. At 90%, by default, no new round can open.
          description: Raise maxmemory, and check that the archive is keeping up.
          runbook: docs/operating/runbooks.md#redis-is-full

      - alert: BlackjackRedisUnsafe
        expr: max by (job) (blackjack_redis_unsafe_primaries) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A Redis primary could lose data, so live play is refused.
          description: The servers' logs name the Redis setting to change.
          runbook: docs/operating/runbooks.md#live-play-is-refused

      - alert: BlackjackRedisReplicasFewer
        expr: min by (job) (blackjack_redis_replicas) < max by (job) (max_over_time(blackjack_redis_replicas[1d]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Moves wait for fewer replicas than they did in the last day.
          description: Bring the replica back. If you removed it on purpose, silence this for a day.
          runbook: docs/operating/runbooks.md#a-replica-is-missing

      - alert: BlackjackRedisReplicasLost
        expr: max by (job) (blackjack_redis_replicas_lost) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Play goes on without a replica, so a failover could lose moves.
          description: Bring the replica back.
          runbook: docs/operating/runbooks.md#a-replica-is-missing
