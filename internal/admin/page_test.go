package admin

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/health"
	"lull/store"
)

func TestOnlyAHealthyPageSaysThatAllIsWell(t *testing.T) {
	s := newSite(t, "")
	wantText(t, s.request("GET /").body, "<h1>All is well</h1>")
	wantText(t, s.request("GET /health").body, `{"level":"well","headline":"All is well","problems":[],`)
	s.setDiscord(stats.Stopped, "the token was revoked")
	page := s.request("GET /").body
	wantText(t, page, "<h1>Cut off from Discord</h1>", "the token was revoked")
	if strings.Contains(page, "All is well") {
		t.Error("an unhealthy page holds the words")
	}
}

func TestReplayAndDropWithoutTheScript(t *testing.T) {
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
		{"1/replay", "Replayed dead letter 1. lull is working on it.", 1},
		{"1/replay", "That press changed nothing. Dead letter 1 has already been replayed. lull is working on it.", 1},
		{"1/drop", "That press changed nothing. Dead letter 1 has already been replayed.", 1},
		{"2/replay", "Dead letter 2 stays: an event that could not be read cannot be replayed", 1},
		{"replay?through=2", "That press changed nothing. Left, because they are events that could not be read: 1.", 1},
		{"replay", "Give the ID", 1},
		{"9/replay", "There is no dead letter 9.", 1},
		{"two/drop", "404", 1},
		{"2/drop", "Dropped dead letter 2.", 0},
		{"2/drop", "That press changed nothing. Dead letter 2 has already been dropped.", 0},
		{"2/replay", "That press changed nothing. Dead letter 2 has already been dropped.", 0},
		{"replay?through=2", "That press changed nothing. Those dead letters have already been replayed or dropped.", 0},
	} {
		wantText(t, s.request("POST /dead-letters/"+step.path).body, step.says)
		if status := s.status(); status.DeadLetters != step.letters || status.WaitingMessages != 1 {
			t.Errorf("after %s: %+v", step.path, status)
		}
	}
	if got := s.request("GET /?letter=words&page=-99999999999999999999&through=5&first=90&last=99"); got.code != 200 || strings.Contains(got.body, `id="outcome"`) {
		t.Error("a link put words on the page")
	}
}

func TestASecondReplayAllLeavesWhatFailedAgain(t *testing.T) {
	s := newSite(t, "")
	s.bury("hello", "HTTP 400")
	first := s.request("POST /dead-letters/replay?through=1")
	s.update(func(tx *store.Tx) { tx.Leases.MakeDeadLetter(s.ask(tx, "100"), "HTTP 400") })
	wantText(t, s.request("POST /dead-letters/replay?through=1").body, "That press changed nothing.")
	wantText(t, s.request("GET "+first.path).body, "Replayed 1 dead letter. Failed again: 1.")
}

func TestASpentBudgetKeepsALetterFromBeingLost(t *testing.T) {
	for cause, limits := range map[string]contract.Limits{
		"before 1 Apr 00:00, because this month": {TokensPerMonth: 100},
		"before 10 Mar 00:00, because its asker": {RepliesPerDay: 1},
	} {
		s := newSite(t, "")
		s.bury("hello", "HTTP 400")
		s.burySend("an answer", "HTTP 403", false)
		s.update(func(tx *store.Tx) { tx.Spending.Charge(account(tx), "100", store.Usage{Replies: 1, Tokens: 100}) })
		s.set(func(f *health.Facts) { f.Limits = limits })
		wantText(t, s.request("POST /dead-letters/1/replay").body, "Dead letter 1 stays: it cannot be replayed "+cause)
		wantText(t, s.request("POST /dead-letters/replay?through=2").body, "Replayed 1 dead letter.", "Left, because")
		s.set(func(f *health.Facts) {
			f.Limits.TokensPerMonth, f.Access = 0, map[string]store.Access{"telegram": {Owners: []string{"100"}}}
		})
		wantText(t, s.request("POST /dead-letters/1/replay").body, "Replayed dead letter 1.")
	}
}

func (s *site) diskHolds(text string) bool {
	database, _ := os.ReadFile(s.path)
	log, _ := os.ReadFile(s.path + "-wal")
	return bytes.Contains(database, []byte(text)) || bytes.Contains(log, []byte(text))
}

func TestDropLeavesNoTextOnTheDisk(t *testing.T) {
	s := newSite(t, "")
	s.bury("a private matter", "HTTP 400")
	if !s.diskHolds("a private matter") {
		t.Fatal("the text was never there")
	}
	s.request("POST /dead-letters/1/drop")
	if s.diskHolds("a private matter") {
		t.Error("the text is still there")
	}
}

func TestDropOutwaitsAnotherReader(t *testing.T) {
	s := newSite(t, "")
	s.bury("a private matter", "HTTP 400")
	other, err := sql.Open("sqlite", s.path)
	check(t, err)
	t.Cleanup(func() { check(t, other.Close()) })
	reading, err := other.Begin()
	check(t, err)
	check(t, reading.QueryRow(`SELECT count(*) FROM messages`).Scan(new(int)))

	const lingers = "the last traces will leave the disk"
	press := s.request("POST /dead-letters/1/drop")
	wantText(t, press.body, "Dropped dead letter 1.", lingers)
	check(t, reading.Rollback())
	check(t, s.db.Scrub()) // as the bot does once a second
	if strings.Contains(s.request("GET "+press.path).body, lingers) {
		t.Error("the page still warns of traces")
	}
	if s.diskHolds("a private matter") {
		t.Error("the text is still there")
	}
}

func TestPageIsBounded(t *testing.T) {
	s := newSite(t, "")
	for i := range lettersShown + 1 {
		s.bury(strings.Repeat("é", textShown)+"the end", "HTTP 400")
		s.retry(fmt.Sprint(i), "HTTP 503")
	}
	page := s.request("GET /").body
	wantText(t, page, "1–10 of 11", "There is more.", "é…")
	if strings.Contains(page, "the end") || strings.Contains(page, "#11 ") || strings.Count(page, "HTTP 503") != rowsShown {
		t.Error("the page shows too much")
	}
	wantText(t, s.request("GET /?page=99").body, "11–11 of 11", "#11 ")
}

func TestBrokenDatabaseIsNotReportedAsWell(t *testing.T) {
	s := newSite(t, "")
	check(t, s.db.Close())
	for _, line := range []string{"GET /", "GET /metrics", "POST /try-now", "POST /dead-letters/1/drop", "POST /dead-letters/replay?through=1"} {
		if got := s.request(line); got.code != 500 {
			t.Errorf("%s: got %+v", line, got)
		}
	}
	wantText(t, s.request("GET /health").body, `"level":"failing","headline":"The database cannot be read"`)
}
