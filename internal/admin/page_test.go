package admin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/store"
)

func TestVerdictNamesTheWorstThing(t *testing.T) {
	s := newSite(t, "")
	for _, step := range []struct {
		worsen func()
		want   string
	}{
		{func() {}, "All is well"},
		{func() { s.setDiscord(bot.Connecting, "") }, "Connecting to Discord"},
		{func() { s.retry("200", "HTTP 503") }, "Trying again"},
		{func() { s.bury("hello", "HTTP 400") }, "1 dead letter to look at"},
		{func() { s.pass(6 * time.Minute) }, "Replies are late"},
		{func() { s.setDiscord(bot.Stopped, "the token was revoked") }, "Cut off from Discord"},
	} {
		step.worsen()
		wantText(t, s.request("GET /").body, "<h1>"+step.want+"</h1>")
	}
}

func TestStuckOutboxIsNotReportedAsWell(t *testing.T) {
	s := newSite(t, "")
	check(t, s.db.Update(func(tx *store.Tx) {
		tx.Enqueue(tx.OpenConversation(tx.OpenAccount("telegram", "1"), store.Chat{ID: "100"}), store.Part{Text: "hello"})
	}))
	s.pass(6 * time.Minute)
	wantText(t, s.request("GET /").body, "<h1>Replies are stuck</h1>")
	wantText(t, s.request("GET /metrics").body, "\nlull_oldest_unsent_seconds 360\n")
}

func TestReplayAndDrop(t *testing.T) {
	s := newSite(t, "")
	s.bury("hello", "HTTP 400")
	s.buryEvent("{", "unexpected end")
	if page := s.request("GET /").body; !strings.Contains(page, "/1/replay") || strings.Contains(page, "/2/replay") {
		t.Error("only the turn should offer Replay")
	}
	for _, step := range []struct {
		path, says string
		letters    int
	}{
		{"1/replay", "Replayed dead letter 1.", 1},
		{"1/replay", "dead letter 1 was already replayed or dropped", 1},
		{"1/drop", "dead letter 1 was already replayed or dropped", 1},
		{"2/replay", "dead letter 2 is an unreadable event", 1},
		{"two/drop", "404", 1},
		{"2/drop", "Dropped dead letter 2.", 0},
	} {
		wantText(t, s.request("POST /dead-letters/"+step.path).body, step.says)
		if status := s.status(); status.DeadLetters != step.letters || status.WaitingMessages != 1 {
			t.Errorf("after %s: %+v", step.path, status)
		}
	}
	if strings.Contains(s.request("GET /?dropped=words").body, `id="outcome"`) {
		t.Error("a link put words on the page")
	}
}

func TestPageIsBounded(t *testing.T) {
	s := newSite(t, "")
	for i := range lettersShown + 1 {
		s.bury(strings.Repeat("é", textShown)+"the end", "HTTP 400")
		s.retry(fmt.Sprint(i), "HTTP 503")
	}
	page := s.request("GET /").body
	wantText(t, page, "the newest 25 of 26", "There is more.", "é… (cut short")
	if strings.Contains(page, "the end") || strings.Contains(page, "#1 ") || strings.Count(page, "HTTP 503") != pendingShown {
		t.Error("the page shows too much")
	}
	if strings.Index(page, "#26 ") > strings.Index(page, "#25 ") {
		t.Error("the newest letter is not first")
	}
}

func TestBrokenDatabaseIsNotReportedAsWell(t *testing.T) {
	s := newSite(t, "")
	check(t, s.db.Close())
	for _, line := range []string{"GET /", "GET /metrics", "POST /dead-letters/1/drop"} {
		if got := s.request(line); got.code != 500 {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}
