package builtin

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"testing"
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
	return tool.Result{Text: untimed(result.Text), Quoted: untimed(result.Quoted)}
}

func TestSearchRanksByTheWordsFound(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	s.exchange(s.scope("ann", "club"), "Ann", "the club's password", "")
	s.exchange(ann, "Ann", "the WiFi\npassword", "")
	s.exchange(ann, "Ann", "a password", "")
	s.exchange(ann, "Ann", "the end", "")
	for _, c := range []struct {
		query     string
		maxResult int
		want      string
	}{
		{"The wifi password?", 1000, "Ann: the WiFi password\nAnn: a password"},
		{"password", 1000, "Ann: a password\nAnn: the WiFi password"},
		{"password", 50, "Ann: a password"},
		{"club", 1000, noHits},
	} {
		equal(t, c.query, s.search(ann, c.query, c.maxResult).Text, c.want)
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
	equal(t, "text", result.Text, "You: tea five\nYou: tea four\nYou: tea two Ann: three\nAnn: tea one")
	equal(t, "quoted", result.Quoted, "You: tea four\nAnn: tea one\n")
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
	if !strings.Contains(got, "語needle語") || !utf8.ValidString(got) || len(got) > len("Ann: ")+excerptBytes {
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
	equal(t, "the oldest", s.search(ann, "needle", 10_000).Text, "Ann: needle")
	equal(t, "hits", strings.Count(s.search(ann, "hay", 10_000).Text, "hay"), maxHits)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := ann.searchHistory(ended, tool.Call{Arguments: `{"query":"needle"}`})
	equal(t, "it ends with its context", errors.Is(err, context.Canceled), true)
}
