package admin

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"lull/bot/stats"
	"lull/internal/health"
)

func exampleMetrics(t *testing.T) string {
	s := newSite(t, "")
	s.bury("hello", "HTTP 400")
	s.retry("200", "HTTP 503")
	s.pass(1500 * time.Millisecond)
	s.facts.Store(&health.Facts{Snapshot: stats.Snapshot{
		Runs:     map[string]int64{"spoke": 2, "failed": 0},
		Replaced: 5, ToolCalls: map[string]int64{"done": 7, "unknown": 1},
		Platforms: []stats.Platform{{Platform: "telegram", State: stats.Standby}, {Platform: "discord", State: stats.Unreachable}},
		Messages:  9, Replies: 4, Discarded: 2, Tokens: 12345678, Retries: map[string]int64{"retryable": 3, "unsure": 0},
		ReplyTime: stats.Histogram{Buckets: []stats.Bucket{{Limit: time.Second, Count: 1}, {Limit: time.Minute, Count: 3}}, Count: 4, Sum: 90500 * time.Millisecond},
	}})
	return s.request("GET /metrics").body
}

func TestMetrics(t *testing.T) {
	wantText(t, exampleMetrics(t),
		"\nlull_messages_total 9\n", "\nlull_replies_total 4\n", "\nlull_discarded_replies_total 2\n", "\nlull_tokens_total 12345678\n",
		"\nlull_waiting_messages 1\n", "\nlull_oldest_waiting_seconds 1.5\n", "\nlull_unsent_parts 0\n", "\nlull_dead_letters 1\n", `
lull_retries_total{class="retryable"} 3
lull_retries_total{class="unsure"} 0
`, `
lull_reply_seconds_bucket{le="1"} 1
lull_reply_seconds_bucket{le="60"} 3
lull_reply_seconds_bucket{le="+Inf"} 4
lull_reply_seconds_sum 90.5
lull_reply_seconds_count 4
`, `
lull_platform_up{platform="telegram"} 1
lull_platform_up{platform="discord"} 0
`, `
lull_tool_calls_total{outcome="done"} 7
lull_tool_calls_total{outcome="unknown"} 1
`, `
lull_task_runs_total{outcome="failed"} 0
lull_task_runs_total{outcome="spoke"} 2
`, "\nlull_open_runs 0\n", `
lull_health_level{area="platforms"} 2
lull_health_level{area="models"} 0
lull_health_level{area="budgets"} 0
lull_health_level{area="replies"} 1
`, "\nlull_replaced_replies_total 5\n", `
lull_build_info{version="v1.0.0",goversion="`)
}

func TestPromtoolAcceptsMetricsAndAlerts(t *testing.T) {
	promtool, metrics := needTool(t, "promtool"), exampleMetrics(t)
	for _, arguments := range []string{"check metrics", "check rules alerts.yml", "test rules alerts_test.yml"} {
		command := exec.Command(promtool, strings.Fields(arguments)...)
		command.Dir, command.Stdin = "../../deploy/prometheus", strings.NewReader(metrics)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("promtool %s: %v\n%s", arguments, err, output)
		}
	}
}
