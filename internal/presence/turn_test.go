package presence

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tell"
	"lull/store"
)

// scene is a fresh database with one account, and a log of what its chats have seen.
type scene struct {
	*testing.T
	db      *store.Store
	account int64
	began   time.Time
	seen    []string
	fault   error // of typing and previews
}

func inScene(t *testing.T, name string, play func(*scene)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			db, err := store.Open(store.InMemory, store.Options{LeaseTTL: time.Hour, MaxRestarts: 3})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = db.Close() })
			s := &scene{T: t, db: db, began: time.Now()}
			s.update(func(tx *store.Tx) { s.account = tx.Accounts.Open("test", "1") })
			play(s)
		})
	})
}

func (s *scene) do(apply func(*store.Tx)) {
	if err := s.db.Update(apply); err != nil {
		s.Error(err)
	}
}

// update also delivers what has been queued.
func (s *scene) update(apply func(*store.Tx)) bool {
	s.do(apply)
	s.do(func(tx *store.Tx) {
		var due []store.Work
		tx.Outbox.EachDue(s.account, false, func(w store.DuePart) bool {
			due = append(due, w.Work)
			return true
		})
		for _, w := range due {
			send := tx.Sends.Claim(w.Conversation)
			s.see(strings.TrimSpace(fmt.Sprint(send.Role, " ", send.Text, " ", send.ReplyTo)))
			tx.Sends.Sent(send, "id")
		}
	})
	return true
}

// see logs something with its second.
func (s *scene) see(what string) {
	s.seen = append(s.seen, fmt.Sprint(int(time.Since(s.began).Seconds()), " ", what))
}

func (s *scene) expect(want ...string) {
	s.Helper()
	equal(s.T, "seen", strings.Join(s.seen, " | "), strings.Join(want, " | "))
}

func (s *scene) typing(_ context.Context, chat contract.Chat) (time.Duration, error) {
	s.see("typing in " + chat.ID)
	return 4 * second, s.fault
}

func (s *scene) preview(_ context.Context, _ contract.Chat, text string) error {
	s.see("preview " + text)
	return s.fault
}

func render(text string) []store.Part { return []store.Part{{Text: text}, {Text: "second part"}} }

func (s *scene) arrive(chat string) (conversation int64) {
	s.do(func(tx *store.Tx) {
		conversation = tx.Conversations.Open(s.account, contract.Chat{ID: chat, Group: true})
		tx.Messages.Arrive(conversation, contract.Message{PlatformID: "m1", Author: "ann"})
	})
	return conversation
}

func (s *scene) claim() *Turn {
	conversation := s.arrive("club")
	turn := &Turn{
		Audience: tell.Audience{Conversation: conversation, Person: "ann"}, Timeline: &Timeline{}, Draft: Draft{Began: time.Now()},
		Now: time.Now, Update: s.update, WhileSilent: func() {},
	}
	s.do(func(tx *store.Tx) { turn.Lease = tx.Leases.Claim(conversation) })
	turn.Timeline.Start(turn.Lease, time.Now(), "model")
	return turn
}

func (s *scene) show(turn *Turn, steps ...step) {
	stop := turn.Show(s.Context())
	play(turn.Timeline, steps)
	stop()
}

func late(at int, cause notice.Text) string { return fmt.Sprint(at, " late ", cause) }

func TestTyping(t *testing.T) {
	inScene(t, "not for a quick answer", func(s *scene) {
		turn := s.claim()
		turn.Typing = s.typing
		s.show(turn, silence(showAfter/2))
		s.expect()
	})
	inScene(t, "as often as the platform asks", func(s *scene) {
		turn := s.claim()
		turn.Typing = s.typing
		s.show(turn, silence(9*second))
		s.expect("0 typing in club", "4 typing in club", "8 typing in club")
	})
	inScene(t, "until it fails", func(s *scene) {
		turn := s.claim()
		turn.Typing, s.fault = s.typing, errors.New("refused")
		s.show(turn, silence(9*second))
		s.expect("0 typing in club")
	})
}

func TestAnAsideShowsNothing(t *testing.T) {
	inScene(t, "aside", func(s *scene) {
		turn := s.claim()
		turn.Lease.Messages[0].Aside = true
		turn.Typing, turn.Draft.Preview = s.typing, s.preview
		s.show(turn, writing("so", time.Minute))
		s.update(func(tx *store.Tx) { turn.Retry(tx, store.FailedTry{Wait: time.Minute}) })
		s.expect()
	})
}

func TestASilentModelIsReportedToTheCaller(t *testing.T) {
	inScene(t, "silence", func(s *scene) {
		turn := s.claim()
		turn.WhileSilent = func() { s.see("silenced") }
		s.show(turn, silence(2*second), writing("", 2*second), running(2*second))
		s.expect("1 silenced")
	})
}

func TestPreviews(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*scene, *store.Lease)
		want   []string
	}{
		"follow the answer":     {func(*scene, *store.Lease) {}, []string{"1 preview a", "3 preview Using lamp…", "4 preview ab"}},
		"end with a failure":    {func(s *scene, _ *store.Lease) { s.fault = errors.New("refused") }, []string{"1 preview a"}},
		"wait for the window":   {func(_ *scene, l *store.Lease) { l.Due = l.Due.Add(4 * second) }, []string{"4 preview ab"}},
		"skip a crossed answer": {func(_ *scene, l *store.Lease) { l.CrossedReply = "key" }, nil},
	} {
		inScene(t, name, func(s *scene) {
			turn := s.claim()
			turn.Draft.Preview = s.preview
			c.change(s, turn.Lease)
			s.show(turn, writing("", second), writing("a", 2*second), running(second), writing("ab", second))
			s.expect(c.want...)
			s.do(func(tx *store.Tx) { equal(s.T, "the draft to keep", turn.KeepDraft(tx), "") })
		})
	}
}

func TestADraftThatIsAMessageComesLateAndIsEditedSeldom(t *testing.T) {
	inScene(t, "draft", func(s *scene) {
		turn := s.claim()
		turn.Draft.Render = render
		s.show(turn, writing("a", 5*second), writing("ab", second), writing("abc", 9*second))
		s.expect("4 draft a", "7 progress abc")
		s.do(func(tx *store.Tx) { equal(s.T, "there is a draft to keep", turn.KeepDraft(tx) != "", true) })
	})
}

func TestALateAnswerIsAnnouncedOnceWithItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		step step
		want string
	}{
		"silence": {silence(time.Minute), late(30, notice.LateModel.Text())},
		"writing": {writing("so", time.Minute), late(30, notice.LateThinking.Text())},
		"files":   {reading(time.Minute), late(30, notice.LateFiles.Text())},
		"slot":    {queuing(time.Minute), late(30, notice.LateBusy.Text())},
		"tool":    {running(time.Minute), late(10, notice.LateTool.With("lamp"))},
	} {
		inScene(t, name, func(s *scene) {
			turn := s.claim()
			s.show(turn, c.step)
			s.update(func(tx *store.Tx) { turn.Retry(tx, store.FailedTry{Wait: time.Minute}) })
			s.expect(c.want)
		})
	}
	inScene(t, "not while a draft grows", func(s *scene) {
		turn := s.claim()
		turn.Draft.Preview = s.preview
		s.show(turn, silence(25*second), writing("a", 20*second))
		s.expect("25 preview a", late(35, notice.LateThinking.Text()))
	})
	inScene(t, "not after a stop", func(s *scene) {
		turn := s.claim()
		s.do(func(tx *store.Tx) { tx.Bursts.Stop(turn.Lease.Conversation, "") })
		s.show(turn, silence(time.Minute))
		s.expect()
	})
}

func TestARetryIsAnnouncedIfItMakesTheAnswerLate(t *testing.T) {
	for name, c := range map[string]struct {
		step step
		wait time.Duration
		want []string
	}{
		"soon":  {silence(second), 29 * second, nil},
		"model": {silence(second), 30 * second, []string{late(1, notice.LateModel.Text())}},
		"files": {reading(second), 30 * second, []string{late(1, notice.LateFiles.Text())}},
	} {
		inScene(t, name, func(s *scene) {
			turn := s.claim()
			c.step(turn.Timeline)
			s.update(func(tx *store.Tx) { turn.Retry(tx, store.FailedTry{Wait: c.wait}) })
			s.expect(c.want...)
		})
	}
}
