package command

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/models"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/internal/tool/builtin"
	"lull/store"
)

// asker is a person in a chat. A chat that is not named after the person is a group, and only olga is an owner.
type asker struct{ person, chat string }

var (
	guest       = asker{"ann", "ann"}
	guestInClub = asker{"ann", "club"}
	otherInClub = asker{"bob", "club"}
	owner       = asker{"olga", "olga"}
	ownerInClub = asker{"olga", "club"}
)

func (a asker) place() contract.Chat { return contract.Chat{ID: a.chat, Group: a.chat != a.person} }

// listedModel is a model on a server that offers two more.
type listedModel struct {
	contract.Model
	name  string
	fault error
}

func (m listedModel) Name() string                       { return m.name }
func (m listedModel) Sibling(name string) contract.Model { return listedModel{name: name} }
func (m listedModel) Models(context.Context) ([]string, error) {
	return []string{"llama:latest", "qwen"}, m.fault
}

// scene is a fresh database with one account, on a clock that the test sets.
type scene struct {
	*testing.T
	Setup
	db      *store.Store
	now     time.Time
	account int64
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, now: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)}
	db, err := store.Open(store.InMemory, store.Options{Zone: time.UTC, Now: func() time.Time { return s.now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	s.db = db
	s.Setup = Setup{
		Models: new(models.Knowledge).NewSet(listedModel{name: "main"}, nil, []contract.Model{listedModel{name: "small"}}),
		Tools:  &tool.Kit{}, SystemPrompt: "Be kind.", PromptBytes: 40, DefaultZone: time.UTC,
		Health: func(string) []string { return []string{"All is well."} },
	}
	s.do(func(tx *store.Tx) { s.account = tx.Accounts.Open("test", "1") })
	return s
}

func (s *scene) do(apply func(*store.Tx)) {
	s.Helper()
	if err := s.db.Update(apply); err != nil {
		s.Fatal(err)
	}
}

func (s *scene) conversation(tx *store.Tx, a asker) int64 {
	return tx.Conversations.Open(s.account, a.place())
}

func (s *scene) message(a asker, text string) contract.Message {
	return contract.Message{PlatformID: rand.Text(), Author: a.person, Content: contract.Content{Text: text}, Sent: s.now}
}

// run carries a command out, with the part that comes after the commit.
func (s *scene) run(a asker, text string) (outcome Outcome) {
	command, argument := Parse(text)
	s.do(func(tx *store.Tx) {
		tx.People.Meet(s.account, store.Person{ID: a.person})
		scope := builtin.Scope{
			Asker: tool.Asker{Owner: a.person == owner.person}, Store: s.db,
			Account: s.account, Conversation: s.conversation(tx, a), Person: a.person, Zone: time.UTC,
			TaskInterval: 15 * time.Minute, CanWatch: s.Tools.Look != nil,
		}
		scope.UploadLimit = 1 << 20
		outcome = command.Run(Request{
			Scope: scope, Setup: s.Setup, Tx: tx, Chat: a.place(), Message: s.message(a, text), Argument: argument,
			StartLink: func(code string) string { return "link/" + code },
			HearsAll:  func(context.Context) bool { return true },
		})
	})
	if outcome.Later != nil {
		return outcome.Later(s.Context())
	}
	return outcome
}

// says checks the whole reply to a command.
func (s *scene) says(a asker, text string, want ...notice.Text) {
	s.Helper()
	equal(s.T, a.person+" in "+a.chat+": "+text, s.run(a, text).Reply.String(), notice.Join("\n", want...).String())
}

func (s *scene) mentions(a asker, text, want string) {
	s.Helper()
	if got := s.run(a, text).Reply.String(); !strings.Contains(got, want) {
		s.Errorf("%v: %s: got %q, want it to hold %q", a, text, got, want)
	}
}

func (s *scene) write(a asker) {
	s.do(func(tx *store.Tx) { tx.Messages.Arrive(s.conversation(tx, a), s.message(a, "hello")) })
}

// turn has someone write, and ends the turn for that.
func (s *scene) turn(a asker, end func(*store.Tx, *store.Lease)) {
	s.write(a)
	s.do(func(tx *store.Tx) { end(tx, tx.Leases.Claim(s.conversation(tx, a))) })
}

func answered(tx *store.Tx, lease *store.Lease) { tx.Leases.Commit(lease, "answer") }
func failed(tx *store.Tx, lease *store.Lease)   { tx.Leases.MakeDeadLetter(lease, "HTTP 400") }

func (s *scene) left(waiting, unsent, letters int) {
	s.Helper()
	var status store.Status
	s.do(func(tx *store.Tx) { status = tx.Reports.Status() })
	equal(s.T, "waiting messages, unsent parts and dead letters",
		[...]int{status.WaitingMessages, status.UnsentParts, status.DeadLetters}, [...]int{waiting, unsent, letters})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
