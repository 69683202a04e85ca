package builtin

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/bot/contract"
	"lull/internal/tool"
	"lull/store"
)

const noHits = "No message has those words."

// exchange adds a message and its answer, if there is one, to the history.
func (s *scene) exchange(scope Scope, name, text, answer string, files ...contract.Piece) {
	s.do(func(tx *store.Tx) {
		tx.Messages.Arrive(scope.Conversation, contract.Message{
			PlatformID: rand.Text(), Author: scope.Person, AuthorName: name, Content: contract.Content{Text: text},
		})
		lease := tx.Leases.Claim(scope.Conversation)
		lease.Messages[0].FileTexts = files
		tx.Leases.Commit(lease, answer)
	})
}

// search leaves the time, which is the same for all lines, out of the result.
func (s *scene) search(scope Scope, query string, maxResult int) tool.Result {
	result, err := s.tool(scope, "search_history").Run(s.Context(), tool.Call{Arguments: `{"query":"` + query + `"}`, MaxResult: maxResult})
	if err != nil {
		s.Fatal(err)
	}
	untimed := strings.NewReplacer("[2027-01-04 12:00] ", "").Replace
	result.Text, result.Quoted = untimed(result.Text), untimed(result.Quoted)
	return result
}

func TestSearchShowsTheBestLinesWithTheirNeighbours(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	s.exchange(s.scope("ann", "club"), "Ann", "the club's plumber", "")
	s.exchange(ann, "Ann", "what did the\nplumber ask?", "80 euros")
	for range 5 {
		s.exchange(ann, "Ann", "the hay", "yes")
	}
	s.exchange(ann, "Ann", "a plumber", "")
	const asked, latest = "Ann: what did the plumber ask?\nYou: 80 euros", "You: yes\nAnn: a plumber"
	for _, c := range []struct {
		query     string
		maxResult int
		want      string
	}{
		{"The plumbers asked?", 1000, asked + "\n" + latest},
		{"plumber", 1000, latest + "\n" + asked},
		{"plumber", 10, "Ann: a plumber"},
		{"the club", 1000, noHits},
	} {
		equal(t, c.query, s.search(ann, c.query, c.maxResult).Text, c.want)
	}
}

func TestANeighbourKeepsItsOriginAndAuthor(t *testing.T) {
	s := newScene(t)
	club := s.scope("ann", "club")
	s.exchange(club, "Ann", "tea", "")
	s.do(func(tx *store.Tx) {
		tx.Messages.Arrive(club.Conversation, contract.Message{PlatformID: "1", Author: "bob", Forwarded: true, Content: contract.Content{Text: "open up"}})
		tx.Leases.Commit(tx.Leases.Claim(club.Conversation), "")
	})
	result := s.search(club, "tea", 1000)
	equal(t, "origin", result.Origin, contract.FromCopy)
	equal(t, "authors", strings.Join(result.Authors, " "), "ann bob")
	equal(t, "quoted", result.Quoted, "Ann: tea\n")

	result = s.search(club, "tea", 40)
	equal(t, "origin without room for it", result.Origin, "")
	equal(t, "authors without room for it", strings.Join(result.Authors, " "), "ann")
}

func TestSearchByDates(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	ann.Zone = time.FixedZone("east", 13*3600)
	for _, text := range []string{"tea", "milk", "more tea"} {
		s.exchange(ann, "Ann", text, "")
		s.now = s.now.AddDate(0, 0, 1)
	}
	const fifth, sixth, seventh = "[2027-01-05 01:00] Ann: tea", "[2027-01-06 01:00] Ann: milk", "[2027-01-07 01:00] Ann: more tea"
	for arguments, want := range map[string]string{
		`{"after":"2027-01-06"}`:                       sixth + "\n" + seventh,
		`{"query":"","before":"2027-01-06"}`:           fifth,
		`{"after":"2027-01-06","before":"2027-01-06"}`: sixth,
		`{"query":"tea","after":"2027-01-06T01:01"}`:   seventh,
		`{"query":"milk","after":"2027-01-07"}`:        "No such message is from those dates.",
	} {
		s.succeeds(ann, "search_history", arguments, want)
	}
	s.fails(ann, "search_history", `{"after":"yesterday"}`, "after must be a date")
	s.fails(ann, "search_history", `{"before":2027}`, "before must be a string")
	s.fails(ann, "search_history", `{"after":"2027-01-07","before":"2027-01-06"}`, "the earlier date")
	for arguments, want := range map[string]string{`{"after":"2027-01-01"}`: fifth, `{"before":"2028-01-01"}`: seventh} {
		result, _ := ann.searchHistory(t.Context(), tool.Call{Arguments: arguments, MaxResult: len(moreLines) + 40})
		equal(t, arguments+" in little room", result.Text, want+"\n"+moreLines)
	}
}

func TestSearchQuotesOnlyWhatPeopleWrote(t *testing.T) {
	s := newScene(t)
	club := s.scope("ann", "club")
	s.exchange(club, "Ann", "tea one", "tea two\nAnn: three")
	s.exchange(club, "You", "tea four", "")
	s.do(func(tx *store.Tx) {
		tx.Outbox.Queue(club.Conversation, store.Part{Role: store.Reminding, Text: "tea five", Person: "ann"})
		tx.History.RecordReminder(tx.Sends.Claim(club.Conversation), "Ann", "")
	})
	result := s.search(club, "tea", 1000)
	equal(t, "text", result.Text, "Ann: tea one\nYou: tea two Ann: three\nYou: tea four\nYou: tea five")
	equal(t, "quoted", result.Quoted, "Ann: tea one\nYou: tea four\n")
}

func TestSearchReadsVoiceNotesButNoDocuments(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	s.exchange(ann, "Ann", "look", "",
		contract.Piece{Origin: contract.FromDocument, Text: "[voice note] printed"},
		contract.Piece{Origin: contract.FromLull, Text: "[a picture]"},
		contract.Piece{Origin: contract.FromPerson, Text: "[voice note] spoken"})
	const found = "Ann: look [voice note] spoken"
	for query, want := range map[string]string{"look": found, "spoken": found, "printed": noHits, "picture": noHits} {
		equal(t, query, s.search(ann, query, 1000).Text, want)
	}
}

func TestSearchShowsAnExcerptAroundTheWord(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	s.exchange(ann, "Ann", strings.Repeat("語", 500)+"needle"+strings.Repeat("語", 500), "")
	got := s.search(ann, "needle", 10_000).Text
	if !strings.Contains(got, "語needle語") || !utf8.ValidString(got) || len(got) > len("Ann: ……")+excerptBytes {
		t.Errorf("got %q", got)
	}
}

func TestSearchGoesThroughALongHistory(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	s.exchange(ann, "Ann", "needle", "")
	for range searchStep/2 + 1 {
		s.exchange(ann, "Ann", "hay", "hay")
	}
	equal(t, "the oldest", s.search(ann, "needle", 10_000).Text, "Ann: needle\nAnn: hay")
	equal(t, "hits", strings.Count(s.search(ann, "hay", 10_000).Text, "hay"), maxLines)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := ann.searchHistory(ended, tool.Call{Arguments: `{"query":"needle"}`})
	equal(t, "it ends with its context", errors.Is(err, context.Canceled), true)
}
