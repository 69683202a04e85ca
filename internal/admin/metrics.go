package admin

import (
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strconv"

	"lull/internal/health"
	"lull/store"
)

// metrics writes Prometheus's text format itself: the client library costs 3 MiB of memory.
func (s *server) metrics(w http.ResponseWriter, _ *http.Request) {
	facts := s.Facts()
	stats := facts.Snapshot
	var status store.Status
	var report health.Report
	if err := s.Store.View(func(tx *store.Tx) { status, report = tx.Reports.Status(), health.Assess(tx, facts) }); err != nil {
		databaseFailed(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	// family starts a metric, and returns what writes its samples.
	family := func(name, kind, help string) func(suffix string, value float64) {
		fmt.Fprintf(w, "# HELP %[1]s %[2]s\n# TYPE %[1]s %[3]s\n", name, help, kind)
		return func(suffix string, value float64) {
			fmt.Fprintf(w, "%s%s %s\n", name, suffix, strconv.FormatFloat(value, 'f', -1, 64))
		}
	}

	family("lull_messages_total", "counter", "Messages taken in to be answered.")("", float64(stats.Messages))
	family("lull_replies_total", "counter", "Replies committed to the outbox.")("", float64(stats.Replies))
	family("lull_discarded_replies_total", "counter", "Replies discarded because the conversation moved on.")("", float64(stats.Discarded))
	family("lull_replaced_replies_total", "counter", "Replies that one answer to the whole burst was written to replace.")("", float64(stats.Replaced))
	family("lull_tokens_total", "counter", "Tokens spent on the model.")("", float64(stats.Tokens))

	retries := family("lull_retries_total", "counter", "Failures that were tried again, by class.")
	for _, class := range slices.Sorted(maps.Keys(stats.Retries)) {
		retries(fmt.Sprintf("{class=%q}", class), float64(stats.Retries[class]))
	}

	calls := family("lull_tool_calls_total", "counter", "Tool calls, by outcome.")
	for _, outcome := range slices.Sorted(maps.Keys(stats.ToolCalls)) {
		calls(fmt.Sprintf("{outcome=%q}", outcome), float64(stats.ToolCalls[outcome]))
	}

	runs := family("lull_task_runs_total", "counter", "Runs of tasks that have ended, by outcome.")
	for _, outcome := range slices.Sorted(maps.Keys(stats.Runs)) {
		runs(fmt.Sprintf("{outcome=%q}", outcome), float64(stats.Runs[outcome]))
	}

	replyTime := family("lull_reply_seconds", "histogram", "Time from a burst's last message to the commit of its reply.")
	for _, bucket := range stats.ReplyTime.Buckets {
		replyTime(fmt.Sprintf(`_bucket{le="%g"}`, bucket.Limit.Seconds()), float64(bucket.Count))
	}
	replyTime(`_bucket{le="+Inf"}`, float64(stats.ReplyTime.Count))
	replyTime("_sum", stats.ReplyTime.Sum.Seconds())
	replyTime("_count", float64(stats.ReplyTime.Count))

	family("lull_waiting_messages", "gauge", "Messages that have no answer yet.")("", float64(status.WaitingMessages))
	family("lull_oldest_waiting_seconds", "gauge", "Age of the oldest message that has no answer yet.")("", status.OldestWaitingSeconds)
	family("lull_open_runs", "gauge", "Runs of tasks that wait or are under way.")("", float64(status.OpenRuns))
	family("lull_unsent_parts", "gauge", "Parts of replies and notices that are not delivered yet.")("", float64(status.UnsentParts))
	family("lull_oldest_unsent_seconds", "gauge", "Age of the oldest part that is not delivered yet.")("", status.OldestUnsentSeconds)
	family("lull_dead_letters", "gauge", "Work that lull gave up on, until it is replayed or dropped.")("", float64(status.DeadLetters))

	platformUp := family("lull_platform_up", "gauge", "1 while this process listens to the platform or stands by for another.")
	for _, platform := range stats.Platforms {
		var up float64
		if platform.State.Ready() {
			up = 1
		}
		platformUp(fmt.Sprintf("{platform=%q}", platform.Platform), up)
	}

	level := family("lull_health_level", "gauge", "How an area stands: 0 is well, 1 a warning and 2 failing.")
	for _, area := range health.Areas() {
		level(fmt.Sprintf("{area=%q}", area), float64(report.LevelOf(area).Severity()))
	}

	family("lull_build_info", "gauge", "Always 1; the labels name the build.")(fmt.Sprintf("{version=%q,goversion=%q}", s.Version, runtime.Version()), 1)
}
