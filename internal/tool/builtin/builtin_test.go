package builtin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

var wholeKit = &tool.Kit{Reminders: true, Memory: true, Tasks: true}

// scene is a fresh database with one account, on a clock that the test sets.
type scene struct {
	*testing.T
	db  *store.Store
	now time.Time
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, now: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)} // a Monday
	db, err := store.Open(store.InMemory, store.Options{Now: func() time.Time { return s.now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	s.db = db
	return s
}

func (s *scene) do(apply func(*store.Tx)) {
	s.Helper()
	if err := s.db.Update(apply); err != nil {
		s.Fatal(err)
	}
}

// scope is a person in a chat. A chat that is not named after the person is a group.
func (s *scene) scope(person, chat string) Scope {
	scope := Scope{Asker: tool.Asker{IDs: []string{person, chat}}, Store: s.db, Person: person, Zone: time.UTC, FactBytes: 10_000}
	s.do(func(tx *store.Tx) {
		scope.Account = tx.Accounts.Open("test", "1")
		scope.Conversation = tx.Conversations.Open(scope.Account, contract.Chat{ID: chat, Group: chat != person})
	})
	return scope
}

func (s *scene) tool(scope Scope, name string) tool.Tool {
	offered := scope.Offer(s.Context(), wholeKit)
	return offered[slices.IndexFunc(offered, func(t tool.Tool) bool { return t.Name == name })]
}

// call uses a tool as a turn would.
func (s *scene) call(scope Scope, name, arguments string) (outcome Outcome) {
	t := s.tool(scope, name)
	if t.Local {
		s.do(func(tx *store.Tx) { outcome = scope.Change(tx, contract.Call{Tool: name, Arguments: arguments}) })
		return outcome
	}
	result, err := t.Run(s.Context(), tool.Call{Arguments: arguments, MaxResult: 10_000})
	if err != nil {
		return failed(err.Error())
	}
	return Outcome{Result: result.Text}
}

func (s *scene) succeeds(scope Scope, name, arguments, want string) {
	s.Helper()
	if got := s.call(scope, name, arguments); got.Failed || got.Result != want {
		s.Errorf("%s %s: got %q (failed: %t), want %q", name, arguments, got.Result, got.Failed, want)
	}
}

// fails also checks that the chat is told nothing, since the model can correct its call.
func (s *scene) fails(scope Scope, name, arguments, why string) {
	s.Helper()
	if got := s.call(scope, name, arguments); !got.Failed || got.Told != nil || !strings.Contains(got.Result, why) {
		s.Errorf("%s %.80s: got %+v, want a failure with %q", name, arguments, got, why)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestTheOrderOnOffer(t *testing.T) {
	web := []tool.Tool{{ToolSpec: contract.ToolSpec{Name: "web"}}}
	for want, kit := range map[string]tool.Kit{
		"": {},
		"set_reminder list_reminders cancel_reminder":       {Reminders: true},
		"use_list calculate":                                {Lists: true, Calculator: true},
		"remember forget_fact search_history read_document": {Memory: true},
		"set_reminder list_reminders cancel_reminder remember forget_fact search_history read_document web": {Reminders: true, Memory: true, Web: web},
	} {
		var names []string
		for _, offered := range (Scope{}).Offer(t.Context(), &kit) {
			names = append(names, offered.Name)
		}
		equal(t, "offered", strings.Join(names, " "), want)
	}
}

func TestEveryToolOnOfferCanBeCarriedOut(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	for _, offered := range ann.Offer(t.Context(), wholeKit) {
		var outcome Outcome
		s.do(func(tx *store.Tx) { outcome = ann.Change(tx, contract.Call{Tool: offered.Name, Arguments: "{}"}) })
		equal(t, offered.Name+" is known to Change", outcome.Result != "there is no such tool", offered.Local)
		equal(t, offered.Name+" has no Run", offered.Run == nil, offered.Local)
		equal(t, offered.Name+" is an effect", offered.Effect, offered.Local)
		equal(t, offered.Name+" has a valid schema", json.Valid([]byte(offered.Parameters)), true)
	}
}

func TestBadArgumentsChangeNothing(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	long := strings.Repeat("a", 501)
	for _, c := range []struct{ tool, arguments, why string }{
		{"remember", `{}`, "fact is missing"},
		{"remember", `{"fact":" \n"}`, "fact is missing"},
		{"remember", `{"fact":7}`, "fact must be a string"},
		{"remember", `{"fact":"` + long + `"}`, "too long"},
		{"forget_fact", `{}`, "no fact with that id"},
		{"forget_fact", `{"id":"first"}`, "id must be a number"},
		{"search_history", `{"query":"?!"}`, "query is missing"},
		{"search_history", `{"query":["tea"]}`, "query must be a string"},
		{"set_reminder", `{"when":"20m"}`, "text is missing"},
		{"set_reminder", `{"text":"tea"}`, "the time must be"},
		{"set_reminder", `{"text":"tea","when":20}`, "when must be a string"},
		{"set_reminder", `{"text":"tea","when":"2027-01-04T11:00"}`, "in the past; it is now 2027-01-04 12:00 (UTC)"},
		{"set_reminder", `{"text":"tea","when":"2027-01-04T11:00 UTC"}`, "in the past"},
		{"set_reminder", `{"text":"tea","when":"20m","repeat":"now and then"}`, "repeat"},
		{"set_reminder", `{"text":"` + long + `","when":"20m"}`, "500 characters"},
		{"cancel_reminder", `{"id":1}`, "no reminder with that id"},
		{"cancel_reminder", `{"id":1.5}`, "id must be a number"},
	} {
		s.fails(ann, c.tool, c.arguments, c.why)
	}
	s.succeeds(ann, "list_reminders", `{}`, "There are none.")
	s.do(func(tx *store.Tx) { equal(t, "facts", len(tx.Facts.List(ann.Conversation)), 0) })
}

func TestFactsBelongToTheirConversation(t *testing.T) {
	s := newScene(t)
	ann, inClub := s.scope("ann", "ann"), s.scope("ann", "club")
	s.succeeds(ann, "remember", `{"fact":" likes\n tea"}`, "Kept as fact 1.")
	s.succeeds(ann, "remember", `{"fact":"likes tea"}`, "That is fact 1 already.")
	s.succeeds(inClub, "remember", `{"fact":"likes tea"}`, "Kept as fact 2.")
	s.fails(inClub, "forget_fact", `{"id":1}`, "no fact with that id")
	s.succeeds(ann, "forget_fact", `{"id":"#1"}`, "Erased.")
	s.fails(ann, "forget_fact", `{"id":1}`, "no fact with that id")
}

func TestAQuestionShowsWhatWouldChange(t *testing.T) {
	s := newScene(t)
	ann, bob := s.scope("ann", "ann"), s.scope("bob", "bob")
	s.call(ann, "remember", `{"fact":"likes tea"}`)
	s.call(ann, "set_reminder", `{"text":"tea","when":"20m"}`)
	for _, tc := range []struct {
		scope                 Scope
		tool, arguments, want string
	}{
		{ann, "remember", `{"fact":"likes\n jam"}`, "Shall I remember: “likes jam”?"},
		{ann, "forget_fact", `{"id":1}`, "Shall I forget: “likes tea”?"},
		{ann, "cancel_reminder", `{"id":1}`, "Shall I cancel your reminder for 2027-01-04 12:20 (UTC): “tea”?"},
		{ann, "forget_fact", `{"id":"one"}`, `a page or an id must be a number, not "one"`},
		{bob, "forget_fact", `{"id":1}`, errNoSuchFact.Error()},
		{bob, "cancel_reminder", `{"id":1}`, errNoSuchReminder.Error()},
	} {
		asking := s.tool(tc.scope, tc.tool)
		question, err := asking.Ask(tool.Call{Arguments: tc.arguments})
		if err != nil {
			question = notice.Verbatim(err.Error())
		}
		equal(t, "when "+tc.tool+" asks", asking.Confirm, tool.AfterForeign)
		equal(t, "question", question.String(), tc.want)
	}
}

func TestFactsAndRemindersAreBounded(t *testing.T) {
	s := newScene(t)
	ann, bob := s.scope("ann", "ann"), s.scope("bob", "bob")
	for i := 1; i <= maxFacts; i++ {
		s.succeeds(ann, "remember", fmt.Sprintf(`{"fact":"%d"}`, i), fmt.Sprintf("Kept as fact %d.", i))
	}
	s.fails(ann, "remember", `{"fact":"more"}`, "limit of 50 facts")

	bob.FactBytes = 5
	s.succeeds(bob, "remember", `{"fact":"12345"}`, "Kept as fact 51.")
	s.fails(bob, "remember", `{"fact":"6"}`, "share of the prompt")

	const tea = `{"text":"tea","when":"20m"}`
	for range maxReminders {
		equal(t, "a reminder within the limit fails", s.call(ann, "set_reminder", tea).Failed, false)
	}
	s.fails(s.scope("ann", "club"), "set_reminder", tea, "100")
	equal(t, "someone else's fails", s.call(bob, "set_reminder", tea).Failed, false)
}

func TestOnlyItsOwnRemovalUndoesAFactOrAReminder(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	for maker, remover := range map[string]string{"remember": "forget_fact", "set_reminder": "cancel_reminder"} {
		result := s.call(ann, maker, `{"fact":"has 2 cats","text":"feed 2 cats","when":"20m"}`).Result
		undoneBy := s.tool(ann, maker).UndoneBy
		equal(t, maker+", by its removal", undoneBy(result, contract.Call{Tool: remover, Arguments: `{"id":"#1"}`}), true)
		equal(t, maker+", by another's", undoneBy(result, contract.Call{Tool: remover, Arguments: `{"id":2}`}), false)
		equal(t, maker+", by another tool", undoneBy(result, contract.Call{Tool: "lamp", Arguments: `{"id":1}`}), false)
	}
}
