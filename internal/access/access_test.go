package access

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/store"
)

// scene is a fresh database with one account, on a clock that the test sets.
type scene struct {
	*testing.T
	db      *store.Store
	now     time.Time
	account int64
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, now: time.Date(2026, 12, 15, 12, 0, 0, 0, time.UTC)}
	db, err := store.Open(store.InMemory, store.Options{Zone: time.UTC, Now: func() time.Time { return s.now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	s.db = db
	s.do(func(tx *store.Tx) { s.account = tx.Accounts.Open("test", "1") })
	return s
}

func (s *scene) do(apply func(*store.Tx)) {
	s.Helper()
	if err := s.db.Update(apply); err != nil {
		s.Fatal(err)
	}
}

func (s *scene) rules(allow, owners []string) Rules {
	return Rules{Account: s.account, Access: store.Access{Allow: allow, Owners: owners}}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func private(person string) Who { return Who{Person: person, Chat: contract.Chat{ID: person}} }

var annInThread = Who{Person: "ann", Chat: contract.Chat{ID: "thread", Group: true}, Parent: "channel", Scopes: []string{"server", "role"}}

func TestEachKindOfIDLetsIn(t *testing.T) {
	for _, c := range []struct {
		id                  string
		inThread, inPrivate bool
	}{
		{"ann", true, true},
		{"thread", true, false},
		{"channel", true, false},
		{"server", true, false},
		{"role", true, false},
		{"former-thread", true, false},
		{"bob", false, false},
	} {
		s := newScene(t)
		s.do(func(tx *store.Tx) {
			tx.Conversations.Open(s.account, contract.Chat{ID: "former-thread", Group: true})
			tx.Conversations.Move(s.account, "former-thread", "thread")
			expect := func(how string, rules Rules) {
				equal(t, c.id+how+"in the thread", rules.Allows(tx, annInThread), c.inThread)
				equal(t, c.id+how+"in private", rules.Allows(tx, private("ann")), c.inPrivate)
				equal(t, c.id+how+"an owner", rules.IsOwner(tx, "ann"), false)
			}
			expect(" listed: ", s.rules([]string{c.id}, nil))
			tx.Members.Admit(s.account, c.id, "")
			expect(" admitted: ", s.rules(nil, nil))

			other := Rules{Account: tx.Accounts.Open("test", "2")}
			equal(t, c.id+" admitted: on another account", other.Allows(tx, annInThread), false)
		})
	}
}

func TestListsWithSpecialEntries(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		equal(t, "empty lists", s.rules(nil, nil).Allows(tx, annInThread), false)
		equal(t, "everyone", s.rules([]string{"everyone"}, nil).Allows(tx, annInThread), true)
		equal(t, "an empty ID", s.rules([]string{""}, nil).Allows(tx, private("ann")), false)
		equal(t, "an owner", s.rules(nil, []string{"ann"}).Allows(tx, annInThread), true)

		notPeople := s.rules(nil, []string{"everyone", "thread", "role"})
		equal(t, "owners that are no people let in", notPeople.Allows(tx, annInThread), false)
		equal(t, "owners that are no people make an owner", notPeople.IsOwner(tx, "ann"), false)
	})
}

func TestOwnersComeFromTheConfigurationAndFromPairing(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		tx.Members.Redeem(s.account, s.rules(nil, nil).PairingCode(tx), "paired", "")
		tx.Members.Redeem(s.account, tx.Members.Invite(s.account), "guest", "")
		rules := s.rules(nil, []string{"zoe"})
		for person, want := range map[string]bool{"zoe": true, "paired": true, "guest": false, "stranger": false} {
			equal(t, person, rules.IsOwner(tx, person), want)
		}
		equal(t, "all", fmt.Sprint(rules.AllOwners(tx)), "[paired zoe]")
		equal(t, "all, with one named twice", fmt.Sprint(s.rules(nil, []string{"paired"}).AllOwners(tx)), "[paired]")
		equal(t, "the code after pairing", s.rules(nil, nil).PairingCode(tx), "")
	})
}

func TestThePairingCodeLastsWhileNobodyIsAllowed(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		for _, configured := range []Rules{s.rules([]string{"ann"}, nil), s.rules(nil, []string{"ann"})} {
			code := s.rules(nil, nil).PairingCode(tx)
			equal(t, "there is a code", code != "", true)
			equal(t, "the code when asked again", s.rules(nil, nil).PairingCode(tx), code)
			equal(t, "the code once someone is listed", configured.PairingCode(tx), "")
			_, valid := tx.Members.Redeem(s.account, code, "bob", "")
			equal(t, "the earlier code is valid", valid, false)
		}
	})
}

func TestEnforceStopsTheQuestionsOfThoseWhoLostAccess(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		ask := func(who Who) {
			conversation := tx.Conversations.Visit(s.account, who.Chat, store.Place{Parent: who.Parent})
			tx.Messages.Arrive(conversation, contract.Message{PlatformID: who.Person, Author: who.Person})
			tx.People.SaveScopes(conversation, who.Person, who.Scopes)
			tx.Questions.Ask(tx.Leases.Claim(conversation), contract.Call{Tool: "order"}, func(int64) store.Part { return store.Part{Role: store.Question} })
		}
		ask(annInThread)
		ask(Who{Person: "bob", Chat: annInThread.Chat, Parent: "channel"})
		ask(private("cat"))

		for _, step := range []struct{ allow, asked []string }{
			{allow: []string{"channel", "cat"}, asked: []string{"ann", "bob", "cat"}},
			{allow: []string{"role"}, asked: []string{"ann"}},
			{allow: []string{"dan"}},
		} {
			s.rules(step.allow, nil).Enforce(tx)
			var asked []string
			for _, q := range tx.Questions.Open(s.account) {
				asked = append(asked, q.Person)
			}
			slices.Sort(asked)
			equal(t, fmt.Sprint("asked under ", step.allow), fmt.Sprint(asked), fmt.Sprint(step.asked))
			saved, _ := tx.Accounts.Access(s.account)
			equal(t, "the saved list", fmt.Sprint(saved.Allow), fmt.Sprint(step.allow))
		}
	})
}

func TestAStrangerIsRefusedOnceADayForEachReason(t *testing.T) {
	s := newScene(t)
	for i, step := range []struct {
		after   time.Duration
		who     Who
		reason  string
		refused bool
	}{
		{0, private("ann"), "stranger", true},
		{0, private("ann"), "code", true},
		{0, private("bob"), "stranger", true},
		{0, annInThread, "other", false},
		{23 * time.Hour, private("ann"), "stranger", false},
		{2 * time.Hour, private("ann"), "stranger", true},
	} {
		s.now = s.now.Add(step.after)
		s.do(func(tx *store.Tx) {
			equal(t, fmt.Sprint("step ", i), s.rules(nil, nil).TurnAway(tx, step.who, "Name", step.reason), step.refused)
		})
	}
	s.do(func(tx *store.Tx) {
		knocks := tx.Members.Knocks(s.account)
		equal(t, "knocks", len(knocks), 3)
		equal(t, "a person knocks", slices.Contains(knocks, store.Knock{ID: "ann", Name: "Name"}), true)
		equal(t, "a thread knocks as its channel", slices.Contains(knocks, store.Knock{ID: "channel", Name: "Name", Group: true}), true)
	})
}

func TestACrowdOfStrangersCannotFillTheOutbox(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		for i := range maxRefusals + 5 {
			who := private(fmt.Sprint(i))
			if s.rules(nil, nil).TurnAway(tx, who, "", "stranger") {
				tx.Outbox.Queue(tx.Conversations.Open(s.account, who.Chat), store.Part{Role: store.Refusal})
			}
		}
		equal(t, "refusals", tx.Outbox.Refusals(s.account), maxRefusals)
	})
}
