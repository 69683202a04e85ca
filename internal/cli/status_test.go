package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/admin"
	"lull/internal/health"
	"lull/internal/outage"
	"lull/store"
)

// runStatus runs the command on a database, with Telegram configured and the admin server at an address or off.
func runStatus(t *testing.T, database, address string, flags ...string) string {
	t.Helper()
	t.Setenv("DISCORD_BOT_TOKEN", "")
	file := filepath.Join(t.TempDir(), "lull.yaml")
	settings := fmt.Sprintf("database: %q\ntelegram: {token: '1:example'}\nadmin: {listen: %q, token: open-sesame-open-sesame}\n", database, address)
	var out strings.Builder
	root := new(app).root()
	root.SetOut(&out)
	root.SetErr(io.Discard)
	root.SetArgs(append([]string{"status", "--config", file}, flags...))
	if err := errors.Join(os.WriteFile(file, []byte(settings), 0o600), root.Execute()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func statusDatabase(t *testing.T, fill func(tx *store.Tx, account int64)) (db *store.Store, path string, account int64) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "lull.db")
	db, err := store.Open(path, store.Options{LeaseTTL: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if err := db.Update(func(tx *store.Tx) {
		account = tx.Accounts.Open("telegram", "1")
		fill(tx, account)
	}); err != nil {
		t.Fatal(err)
	}
	return db, path, account
}

func TestStatusBeforeTheFirstRun(t *testing.T) {
	folder := t.TempDir()
	got := strings.Join(strings.Fields(runStatus(t, filepath.Join(folder, "lull.db"), "", "--json")), "")
	const want = `{"waiting_messages":0,"oldest_waiting_seconds":0,"open_runs":0,"running_turns":0,"retrying_turns":0,"unsent_parts":0,"oldest_unsent_seconds":0,` +
		`"dead_letters":0,"tokens_this_month":0,"platforms":[{"platform":"telegram","state":"not_running"}],"pending":[],` +
		`"health":{"level":"failing","headline":"lullisnotrunning","problems":[{"area":"platforms","level":"failing",` +
		`"headline":"lullisnotrunning","detail":"lullisnotrunning,sonobodygetsananswer."}]}}`
	if files, _ := os.ReadDir(folder); got != want || len(files) > 0 {
		t.Errorf("printed %s and created %v", got, files)
	}
}

func TestStatusShowsWorkAsText(t *testing.T) {
	_, path, _ := statusDatabase(t, func(tx *store.Tx, account int64) {
		conversation := tx.Conversations.Open(account, contract.Chat{ID: "100"})
		tx.Messages.Arrive(conversation, contract.Message{PlatformID: "1", Content: contract.Content{Text: "hello"}})
		tx.Leases.Retry(tx.Leases.Claim(conversation), store.FailedTry{Error: "HTTP 503\x1b[2J", Counts: true, Wait: 5 * time.Hour}, time.Hour)
		tx.Letters.AddEvent(account, 0, []byte("{"), "unexpected end")
	})
	got := strings.Join(strings.Fields(runStatus(t, path, "")), " ")
	for _, want := range []string{"lull is not running.", "1 answer has failed", "telegram not running", "Waiting messages 1", "1 retrying", "Dead letters 1", `turn telegram 100 in 5 h 1 HTTP 503\u001b[2J`} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %q", want, got)
		}
	}
}

func TestStatusOfAPlatform(t *testing.T) {
	db, path, account := statusDatabase(t, func(tx *store.Tx, account int64) { tx.Accounts.SetListening(account, true) })
	serve := func(database string, state stats.State, token string) (address string) {
		var log strings.Builder
		t.Cleanup(admin.Start(admin.Options{
			Listen: "127.0.0.1:0", Token: token, Log: slog.New(slog.NewTextHandler(&log, nil)), Store: db, Database: database,
			Facts: func() health.Facts {
				return health.Facts{
					Snapshot: stats.Snapshot{Platforms: []stats.Platform{{Platform: "telegram", State: state}}},
					Outages:  []outage.Outage{{Outage: store.Outage{Model: "small", Cause: "HTTP 401"}}},
				}
			},
		}))
		return regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(log.String())
	}
	expect := func(address string, state stats.State, cause, headline string) {
		t.Helper()
		var got statusReport
		err := json.Unmarshal([]byte(runStatus(t, path, address, "--json")), &got)
		want := []stats.Platform{{Platform: "telegram", State: state, Error: cause}}
		if err != nil || !slices.Equal(got.Platforms, want) || got.Health.Headline != headline {
			t.Errorf("got %v and %q (%v), want %v and %q", got.Platforms, got.Health.Headline, err, want, headline)
		}
	}
	const token, unseen = "open-sesame-open-sesame", "Nothing is seen to be wrong"
	expect(serve(path, stats.Listening, token), health.NotRunning, "the last listener did not exit cleanly", "lull is not running")

	unlock, err := db.LockListener(account)
	if unlock == nil {
		t.Fatalf("status kept the lock: %v", err)
	}
	defer func() { _ = unlock() }()
	expect(serve(path, stats.Listening, token), stats.Listening, "", "A model is failing")
	expect(serve(path, stats.Unreachable, token), stats.Unreachable, "", "Cut off from Telegram")
	expect(serve(path, stats.Unreachable, "another token"), stats.Unreachable, "", "Cut off from Telegram")
	expect(serve(path, stats.Listening, "another token"), stats.Listening, "", unseen)
	expect(serve(path, stats.Standby, token), health.Running, "", unseen)
	expect(serve(path+".other", stats.Unreachable, token), health.Running, "", unseen)
	expect("", health.Running, "", unseen)
}

func TestStatusOfTasks(t *testing.T) {
	_, path, _ := statusDatabase(t, func(tx *store.Tx, account int64) {
		chat := tx.Conversations.Open(account, contract.Chat{ID: "-5", Group: true})
		task := tx.Reminders.Add(store.Reminder{Conversation: chat, Person: "1", Repeat: store.Hook, Task: store.Task{IsTask: true}})
		_ = tx.Tasks.RunNow(task) // it has no run yet
		tx.Tasks.SetPaused(task, true)
	})
	got := runStatus(t, path, "")
	for _, want := range []string{"1 task is paused (number 1)", "1 waiting or running", "run of task 1"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}
