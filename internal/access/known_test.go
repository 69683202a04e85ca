package access

import (
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/store"
)

func TestKnownListsTheLikeliestFirst(t *testing.T) {
	s := newScene(t)
	rules := s.rules([]string{everyone, "listed", "owner"}, []string{"owner"})
	s.do(rules.Enforce)
	s.now = s.now.Add(time.Hour)
	s.do(func(tx *store.Tx) {
		tx.Members.Admit(s.account, "member", "")
		by := func(author string) contract.Message {
			return contract.Message{PlatformID: author, Author: author, Content: contract.Content{Text: "hi"}}
		}
		group := contract.Chat{ID: "group", Group: true}
		here := tx.Conversations.Open(s.account, group)
		for _, author := range []string{"earlier", "listed", "later", "deleted"} {
			tx.Messages.Arrive(here, by(author))
		}
		tx.Messages.Delete(here, "deleted")
		tx.Messages.Overhear(here, by("overheard"), 5)
		tx.Messages.Arrive(tx.Conversations.Open(s.account, contract.Chat{ID: "private"}), by("in private"))
		tx.Messages.Arrive(tx.Conversations.Open(tx.Accounts.Open("test", "2"), group), by("another bot's"))
		equal(t, "the known", strings.Join(rules.Known(tx), ", "), "owner, member, listed, later, earlier")
	})
}

func TestLetInIsWhenThePresentAccessBegan(t *testing.T) {
	s := newScene(t)
	start := s.now
	for hour, step := range []struct {
		allow []string
		since int // in hours; -1 for no access
	}{
		{nil, -1},
		{[]string{"ann"}, 1},
		{[]string{"ann", everyone}, 1},
		{[]string{everyone}, 2},
		{[]string{"ann", everyone}, 2},
		{[]string{"bo"}, -1},
		{[]string{"ann"}, 6},
	} {
		s.now = start.Add(time.Duration(hour) * time.Hour)
		var want time.Time
		if step.since >= 0 {
			want = start.Add(time.Duration(step.since) * time.Hour)
		}
		rules := s.rules(step.allow, nil)
		s.do(func(tx *store.Tx) {
			if got := rules.LetIn(tx, "ann"); !got.Equal(want) {
				t.Errorf("at hour %d Ann is let in since %v, want %v", hour, got, want)
			}
			rules.Enforce(tx)
		})
	}
}
