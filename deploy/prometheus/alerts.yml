groups:
  - name: hoplet
    rules:
      - alert: HopletNodeDown
        expr: up{job="hoplet"} == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} does not answer." }
      - alert: HopletRedirectsFailing
        expr: sum(rate(hoplet_visits_total{outcome="unavailable"}[5m])) / sum(rate(hoplet_visits_total[5m])) > 0.001
        for: 2m
        labels: { severity: page }
        annotations: { summary: "More than one visit in a thousand gets 503." }
      - alert: HopletCutOffFromDatabase
        expr: hoplet_change_feed_lag_seconds > 10
        for: 1m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} serves its cache without hearing of changes." }
      - alert: HopletApiFailing
        expr: sum(rate(hoplet_api_requests_total{status=~"5.."}[5m])) / sum(rate(hoplet_api_requests_total[5m])) > 0.01
        for: 5m
        labels: { severity: page }
        annotations: { summary: "More than one API request in a hundred fails." }
      - alert: HopletClicksDropped
        expr: increase(hoplet_clicks_dropped_total[5m]) > 0
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} drops clicks ({{ $labels.reason }})." }
      - alert: HopletClicksWaiting
        expr: hoplet_click_lag_seconds > 300
        labels: { severity: warn }
        annotations: { summary: "Clicks have waited in the spool of {{ $labels.instance }} for five minutes." }
      - alert: HopletKafkaNotConsumed
        expr: sum(rate(hoplet_kafka_produced_total[10m])) > 2 * (sum(rate(hoplet_clicks_stored_total[10m])) or vector(0))
        for: 10m
        labels: { severity: warn }
        annotations: { summary: "The workers store fewer than half of the clicks that go into Kafka." }
      - alert: HopletKafkaPoison
        expr: increase(hoplet_kafka_poison_total[1h]) > 0
        labels: { severity: warn }
        annotations: { summary: "{{ $labels.instance }} has set unreadable messages aside." }
      - alert: HopletNoWorker
        expr: (sum(hoplet_jobs_held) or vector(0)) == 0
        for: 5m
        labels: { severity: warn }
        annotations: { summary: "No node runs the background jobs." }
      - alert: HopletJobFailing
        expr: increase(hoplet_job_failures_total[3m]) > 0
        for: 10m
        labels: { severity: warn }
        annotations: { summary: "{{ $labels.instance }} cannot {{ $labels.task }}." }
      - alert: HopletBackupOverdue
        expr: min(hoplet_backup_age_seconds) > 2 * max(hoplet_backup_interval_seconds)
        for: 1h
        labels: { severity: warn }
        annotations: { summary: "No backup has been made and verified for two intervals." }
      - alert: HopletCertificateNotRenewed
        expr: hoplet_certificate_seconds_left < 7 * 86400
        for: 1h
        labels: { severity: warn }
        annotations: { summary: "A certificate of {{ $labels.instance }} ends within a week." }
      - alert: HopletRedisDown
        expr: hoplet_redis_up == 0
        for: 5m
        labels: { severity: warn }
        annotations: { summary: "{{ $labels.instance }} works without Redis." }
      - alert: HopletReplicaUnused
        expr: hoplet_replica_up == 0 or hoplet_replica_lag_changes > 50000
        for: 5m
        labels: { severity: warn }
        annotations: { summary: "{{ $labels.replica }} is down or far behind." }
      - alert: HopletFileUnreadable
        expr: hoplet_geoip_file_ok == 0 or hoplet_threat_list_ok == 0
        for: 15m
        labels: { severity: warn }
        annotations: { summary: "{{ $labels.instance }} cannot read {{ $labels.path }}." }
