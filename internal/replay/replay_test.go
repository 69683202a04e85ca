package replay

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/store"
)

// scene is one transaction on a fresh database.
type scene struct {
	*store.Tx
	account  int64
	messages int
}

func inScene(t *testing.T, play func(*scene)) {
	t.Helper()
	db, err := store.Open(store.InMemory, store.Options{LeaseTTL: time.Hour, MaxRestarts: 2})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if err := db.Update(func(tx *store.Tx) { play(&scene{Tx: tx, account: tx.Accounts.Open("discord", "1")}) }); err != nil {
		t.Fatal(err)
	}
}

// ask claims a turn. A chat that is not named after the person is a group.
func (s *scene) ask(chat, person, scopes string) *store.Lease {
	s.messages++
	conversation := s.Conversations.Open(s.account, contract.Chat{ID: chat, Group: chat != person})
	s.People.SaveScopes(conversation, person, strings.Fields(scopes))
	s.Messages.Arrive(conversation, contract.Message{PlatformID: fmt.Sprint(s.messages), Author: person, Content: contract.Content{Text: "hello"}, Sent: s.Now()})
	return s.Leases.Claim(conversation)
}

func (s *scene) bury(chat, person, scopes string) {
	s.Leases.MakeDeadLetter(s.ask(chat, person, scopes), "HTTP 402")
}

func (s *scene) burySend(conversation int64, person string) {
	s.Outbox.Queue(conversation, store.Part{Text: "answer", Person: person})
	s.Sends.MakeDeadLetter(s.Sends.Claim(conversation), "HTTP 403", false)
}

func (s *scene) expectLeft(t *testing.T, rules Rules, reason Reason, want ...int64) {
	t.Helper()
	var left []int64
	for _, l := range rules.Plan(s.Tx, Between(s.Tx, 1, math.MaxInt64)).Left {
		left = append(left, l.ID)
		if l.Reason != reason {
			t.Errorf("letter %d is left for reason %d", l.ID, l.Reason)
		}
	}
	if slices.Sort(left); !slices.Equal(left, want) {
		t.Errorf("left %v, want %v", left, want)
	}
}

func TestTheDailyLimitCountsTheAnswersThatAReplayWillBring(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bury("ann", "ann", "")
		s.bury("ann", "ann", "") // it shares the first one's answer
		acted := s.ask("ann", "ann", "")
		s.Journal.StartEffect(acted, contract.Call{Tool: "order"})
		s.Leases.MakeDeadLetter(acted, "HTTP 402")
		s.bury("club", "ann", "")
		s.bury("club", "bob", "")
		s.Spending.Charge(s.account, "ann", store.Usage{Replies: 1})

		var rules Rules
		for limit, left := range map[int][]int64{0: nil, 1: {1, 2, 3, 4}, 2: {3, 4}, 3: {4}, 4: nil} {
			rules.Limits.RepliesPerDay = limit
			s.expectLeft(t, rules, DaySpent, left...)
		}

		rules.Limits.RepliesPerDay = 2
		rules.Replay(s.Tx, Between(s.Tx, 4, 4))
		s.expectLeft(t, rules, DaySpent, 1, 2, 3) // one at a time gets no further
		s.Accounts.SaveAccess(s.account, store.Access{Allow: []string{"everyone"}, Owners: []string{"ann"}})
		s.expectLeft(t, rules, DaySpent)
	})
}

func TestNothingIsReplayedForThoseWhoHaveLostAccess(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bury("ann", "ann", "")
		s.burySend(s.Conversations.Find(s.account, contract.Chat{ID: "ann"}), "ann")
		s.bury("club", "bob", "server role")
		answered := s.ask("club", "cat", "server")
		s.Leases.Commit(answered, "answer")
		s.burySend(answered.Conversation, "cat")
		s.burySend(answered.Conversation, "dan") // a reminder, say, of someone whose roles are not on record

		s.expectLeft(t, Rules{}, NoAccess) // no lists are known
		s.Accounts.SaveAccess(s.account, store.Access{Allow: []string{"server"}})
		s.expectLeft(t, Rules{}, NoAccess, 1, 2)
		s.Members.Admit(s.account, "ann", "Ann")
		s.expectLeft(t, Rules{}, NoAccess)
		s.expectLeft(t, Rules{Access: map[string]store.Access{"discord": {Allow: []string{"role"}}}}, NoAccess, 4)
		s.expectLeft(t, Rules{Access: map[string]store.Access{"discord": {}}}, NoAccess, 3, 4)
	})
}
