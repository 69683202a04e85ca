package tell

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/command"
	"lull/internal/notice"
	"lull/store"
)

// scene is a fresh database with one account, on a clock that the test sets.
type scene struct {
	*testing.T
	db   *store.Store
	now  time.Time
	from Account
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, now: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)}
	db, err := store.Open(store.InMemory, store.Options{Now: func() time.Time { return s.now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	s.db = db
	s.do(func(tx *store.Tx) {
		s.from = Account{ID: tx.Accounts.Open("test", "1"), Language: "en", PrivateChat: func(person string) string { return "with " + person }}
	})
	return s
}

func (s *scene) do(apply func(*store.Tx)) {
	s.Helper()
	if err := s.db.Update(apply); err != nil {
		s.Fatal(err)
	}
}

// expect sends all that waits for a person's private chat, and compares its roles and texts.
func (s *scene) expect(tx *store.Tx, person string, role store.Role, want ...notice.Text) {
	s.Helper()
	to := s.from.InPrivate(tx, person)
	var got, wanted []string
	for send := tx.Sends.Claim(to.Conversation); send != nil; send = tx.Sends.Claim(to.Conversation) {
		got = append(got, fmt.Sprint(send.Chat.ID, ", ", send.Role, ": ", send.Text))
		tx.Sends.Sent(send, "id")
	}
	for _, text := range want {
		wanted = append(wanted, fmt.Sprint("with ", person, ", ", role, ": ", text.In(to.Language)))
	}
	equal(s.T, "sent", strings.Join(got, "\n"), strings.Join(wanted, "\n"))
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestAPersonsChoiceOfLanguageComesFirst(t *testing.T) {
	for person, want := range map[store.Person]string{
		{}:                           "es",
		{Hint: "de-AT"}:              "de",
		{Hint: "en-GB"}:              "en",
		{Hint: "tlh"}:                "es",
		{Hint: "de", Language: "fr"}: "fr",
	} {
		equal(t, fmt.Sprintf("%+v", person), Account{Language: "es"}.LanguageOf(person), want)
	}
}

func TestANoticeAndItsButtonsAreInTheLanguageOfTheLastSpeaker(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		tx.People.Meet(s.from.ID, store.Person{ID: "ann", Hint: "de"})
		club := tx.Conversations.Visit(s.from.ID, contract.Chat{ID: "club", Group: true}, store.Place{Person: "ann"})
		equal(t, "someone else", s.from.Audience(tx, club, "bob"), Audience{Conversation: club, Person: "bob", Language: "en"})

		to := s.from.Audience(tx, club, "")
		to.ReplyTo = "m1"
		to.Tell(tx, notice.AskYesOrNo.Text(), YesOrNo(7)...)
		sent := tx.Sends.Claim(club)
		equal(t, "text", sent.Text, notice.AskYesOrNo.Text().In("de"))
		equal(t, "buttons", fmt.Sprint(sent.Buttons), "[{Ja /yes #7} {Nein /no #7}]")
		equal(t, "for whom", sent.Person+" "+sent.ReplyTo, "ann m1")
		equal(t, "it is yet to be rendered", sent.Unrendered, true)
	})
}

func TestEveryButtonIsAcceptedWhenPressed(t *testing.T) {
	for _, b := range append(YesOrNo(1), Retry(2), Resend(3)) {
		equal(t, b.command, command.IsButton(b.command), true)
	}
}

func TestANoticeIsNotRepeatedWhileItWaits(t *testing.T) {
	s := newScene(t)
	stopped, onIt := notice.Stopped.Text(), notice.OnIt.Text()
	s.do(func(tx *store.Tx) {
		ann := s.from.InPrivate(tx, "ann")
		for _, text := range []notice.Text{stopped, nil, onIt, stopped} {
			ann.Tell(tx, text)
		}
		s.expect(tx, "ann", store.Notice, stopped, onIt)

		for _, letter := range []int64{1, 1, 2} {
			ann.Tell(tx, stopped, Retry(letter))
		}
		s.expect(tx, "ann", store.Notice, stopped, stopped)
	})
}

func TestAnApologySaysWhetherThePartMayHaveArrived(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		s.from.InPrivate(tx, "ann").Apologise(tx, 1, true)
		s.from.InPrivate(tx, "ann").Apologise(tx, 2, false)
		s.expect(tx, "ann", store.Apology, notice.UnsureSend.Text(), notice.FailedSend.Text())
	})
}

func TestOwnersHearOfACrashLoopOnlyNowAndThen(t *testing.T) {
	s := newScene(t)
	restarted := []notice.Text{notice.Restarted.Text()}
	for _, want := range [][]notice.Text{restarted, nil, restarted} {
		s.do(func(tx *store.Tx) {
			s.from.AlertOfCrash(tx, []string{"ann", "bob"})
			s.expect(tx, "ann", store.Notice, want...)
			s.expect(tx, "bob", store.Notice, want...)
		})
		s.now = s.now.Add(alertPause * 2 / 3)
	}
}

func TestOwnersHearOfTheNewestLettersOnce(t *testing.T) {
	s := newScene(t)
	owners := []string{"ann", "bob"}
	alert := func(cause string) notice.Text { return notice.AlertEvent.With("test", cause) }
	for _, step := range []struct {
		after  time.Duration
		causes string
		want   []notice.Text
	}{
		{0, "a b c d e", []notice.Text{alert("c"), alert("d"), alert("e").Then(notice.AlertMore.With(2))}},
		{alertPause - time.Second, "f", nil},
		{time.Second, "", []notice.Text{alert("f")}},
		{alertPause, "", nil},
	} {
		s.now = s.now.Add(step.after)
		s.do(func(tx *store.Tx) {
			for cause := range strings.FieldsSeq(step.causes) {
				tx.Letters.AddEvent(s.from.ID, 0, nil, cause)
			}
			equal(t, "an alert is due", s.from.AlertIsDue(tx), step.want != nil)
			s.from.AlertOfLetters(tx, owners)
			for _, owner := range owners {
				s.expect(tx, owner, store.Alert, step.want...)
			}
		})
	}
}

func TestAnAlertIsWithdrawnWithItsLetter(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		tx.Letters.AddEvent(s.from.ID, 0, nil, "dropped")
		tx.Letters.AddEvent(s.from.ID, 0, nil, "kept")
		s.from.AlertOfLetters(tx, []string{"ann"})
		equal(t, "dropping", tx.Letters.Drop(1), nil)
		s.expect(tx, "ann", store.Alert, notice.AlertEvent.With("test", "kept"))
	})
}

func TestAnAlertSaysWhoWasNotAnsweredAndWhy(t *testing.T) {
	for _, c := range []struct {
		letter store.DeadLetter
		want   notice.Text
		button string
	}{
		{store.DeadLetter{Kind: store.KindTurn, Title: "Ann", Name: "Ann"}, notice.AlertTurn.With("Ann", "HTTP 400"), "/retry #7"},
		{store.DeadLetter{Kind: store.KindTurn}, notice.AlertTurn.With("42", "HTTP 400"), "/retry #7"},
		{store.DeadLetter{Kind: store.KindTurn, Title: "Club", Name: "Ann"}, notice.AlertTurnInGroup.With("Ann", "Club", "HTTP 400"), "/retry #7"},
		{store.DeadLetter{Kind: store.KindSend, Unsure: true}, notice.AlertSend.With("42", "HTTP 400"), "/resend #7"},
		{store.DeadLetter{Kind: store.KindSend}, notice.AlertRefused.With("42", "HTTP 400"), "/resend #7"},
		{store.DeadLetter{Kind: store.KindEvent}, notice.AlertEvent.With("42", "HTTP 400"), ""},
	} {
		c.letter.ID, c.letter.Chat, c.letter.Error = 7, "42", "HTTP\n400"
		text, buttons := alertOf(c.letter)
		var commands []string
		for _, b := range buttons {
			commands = append(commands, b.command)
		}
		equal(t, "text", text.String(), c.want.String())
		equal(t, "button", strings.Join(commands, " "), c.button)
	}
}
