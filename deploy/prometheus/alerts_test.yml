# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: short trouble and a busy outbox raise nothing
    interval: 1m
    input_series:
      - {series: 'up{job="lull"}', values: 1 0 0 1x17}
      - {series: 'up{job="other"}', values: 0x20}
      - {series: 'lull_platform_up{platform="discord"}', values: 1 0x3 1x15}
      - {series: lull_oldest_waiting_seconds, values: 0+60x5 0x14}
      - {series: lull_oldest_unsent_seconds, values: 3x20}
      - {series: lull_dead_letters, values: 0x20}
      - {series: 'lull_health_level{area="budgets"}', values: 1x20}
      - {series: 'lull_health_level{area="models"}', values: 0 2x3 0x15}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: []}

  - name: lasting trouble raises each alert
    interval: 1m
    input_series:
      - {series: 'up{job="lull"}', values: 0x10}
      - {series: 'lull_platform_up{platform="discord"}', values: 0x10}
      - {series: 'lull_platform_up{platform="telegram"}', values: 1x10}
      - {series: lull_oldest_waiting_seconds, values: 0+60x10}
      - {series: lull_oldest_unsent_seconds, values: 0+60x10}
      - {series: lull_dead_letters, values: 0 1x9}
      - {series: 'lull_health_level{area="budgets"}', values: 2x10}
      - {series: 'lull_health_level{area="disk"}', values: 1x10}
    alert_rule_test:
      - alertname: LullDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: lull}
            exp_annotations: {summary: "lull does not answer. Read its log."}
      - alertname: LullPlatformDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, platform: discord}
            exp_annotations: {summary: "lull is cut off from discord. Run lull doctor."}
      - alertname: LullRepliesLate
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A message has waited over five minutes. Run lull status."}
      - alertname: LullOutboxStuck
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Replies are not being delivered. Run lull status."}
      - alertname: LullUnwell
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, area: budgets}
            exp_annotations: {summary: "lull has trouble with budgets. Run lull status."}
          - exp_labels: {severity: warning, area: disk}
            exp_annotations: {summary: "lull has trouble with disk. Run lull status."}
      - alertname: LullDeadLetters
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "lull gave up on some work. Run lull dlq list."}
