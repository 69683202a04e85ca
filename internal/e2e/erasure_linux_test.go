package e2e

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"lull/internal/testkit/faketelegram"
)

// BenchmarkForget erases a chat of 300,000 messages, while a bystander asks again and again.
func BenchmarkForget(b *testing.B) {
	const quiet, bystander = 100 * time.Millisecond, person + 1
	for b.Loop() {
		w := benchmarkWorld(b).with(settings{"debounce.quiet": quiet.String(), "debounce.crossed": "keep"})
		path := filepath.Join(w.home, "lull.db")
		lull := w.with(settings{"database": path}).start()
		w.telegram.Say(person, "hello")
		w.telegram.AwaitPosts(1)
		lull.stop()
		fillHistory(b, path)

		lull = w.start()
		began := time.Now()
		w.telegram.Say(person, "/forget")
		var slowest time.Duration
		isConfirmation := func(p faketelegram.Post) bool { return strings.Contains(p.Text, "erased") }
		for posts := w.telegram.Posts(); !slices.ContainsFunc(posts, isConfirmation); {
			asked := time.Now()
			w.telegram.Say(bystander, "hello")
			posts = w.telegram.AwaitPosts(len(posts) + 1)
			slowest = max(slowest, time.Since(asked)-quiet)
		}
		b.ReportMetric(time.Since(began).Seconds(), "s-to-confirm")
		b.ReportMetric(slowest.Seconds()*1000, "ms-added-at-most")
		b.ReportMetric(lull.counter("status", "VmHWM")/1024, "peak-MiB")
		for _, file := range []string{path, path + "-wal"} {
			if content, err := os.ReadFile(file); err != nil || bytes.Contains(content, []byte("tulip")) {
				b.Errorf("%s holds the word %d times: %v", file, bytes.Count(content, []byte("tulip")), err)
			}
		}
		lull.stop()
	}
}

// fillHistory adds messages of 20 to 1,200 bytes to the database's only conversation.
func fillHistory(b *testing.B, path string) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		b.Fatal(err)
	}
	_, err = db.Exec(`PRAGMA secure_delete = ON;
		WITH RECURSIVE n (i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < 300003)
		INSERT INTO messages (conversation, platform_id, state, exchange, origin, text, at)
		SELECT conversation, iif(i % 2, NULL, 'old' || i), 'history', i / 2, iif(i % 2, 'model', 'person'),
			replace(printf('%.*c', 1 + i * 7919 % 60, '.'), '.', 'a tulip in a garden '), at FROM n, messages WHERE id = 1;
		UPDATE conversations SET last_exchange = 150002`)
	if err != nil {
		b.Fatal(err)
	}
	if err := db.Close(); err != nil {
		b.Fatal(err)
	}
}
