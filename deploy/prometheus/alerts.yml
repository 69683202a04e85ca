# Example alerts. They expect a scrape job named lull; see docs/monitoring.md.
groups:
  - name: lull
    rules:
      - alert: LullDown
        expr: up{job="lull"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "lull does not answer. Read its log."}

      - alert: LullPlatformDown
        expr: lull_platform_up == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "lull is cut off from {{ $labels.platform }}. Run lull doctor."}

      - alert: LullRepliesLate
        expr: lull_oldest_waiting_seconds > 300
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "A message has waited over five minutes. Run lull status."}

      - alert: LullOutboxStuck
        expr: lull_oldest_unsent_seconds > 300
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "Replies are not being delivered. Run lull status."}

      # The other alerts cover the remaining areas. A fallback at work, or someone's daily limit, raises nothing.
      - alert: LullUnwell
        expr: lull_health_level{area=~"models|budgets"} == 2 or lull_health_level{area=~"disk|catch_up|tool_servers"} > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "lull has trouble with {{ $labels.area }}. Run lull status."}

      - alert: LullDeadLetters
        expr: lull_dead_letters > 0
        labels: {severity: warning}
        annotations: {summary: "lull gave up on some work. Run lull dlq list."}
