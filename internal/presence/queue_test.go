package presence

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tell"
	"lull/store"
)

// watch looks after the queue once a second, as the bot does. The turn of the conversation begun has begun.
func (s *scene) watch(q *Queue, seconds int, begun int64) {
	for range seconds {
		q.ReadClock(time.Now())
		var waiting []store.Work
		s.do(func(tx *store.Tx) { waiting = q.Waiting(tx) })
		q.ShowTyping(s.Context(), waiting, func(conversation int64) bool { return conversation == begun })
		s.update(func(tx *store.Tx) { q.TellLate(tx, tell.Account{ID: s.account}) })
		time.Sleep(second)
	}
}

func TestQueuedChatsSeeTyping(t *testing.T) {
	inScene(t, "until their turn begins", func(s *scene) {
		s.arrive("club")
		s.watch(&Queue{Account: s.account, Typing: s.typing}, 6, s.arrive("begun"))
		s.expect("1 typing in club", "5 typing in club")
	})
	inScene(t, "with a pause after a failure", func(s *scene) {
		s.arrive("club")
		s.fault = errors.New("refused")
		s.watch(&Queue{Account: s.account, Typing: s.typing}, 29, 0)
		s.expect("1 typing in club")
	})
}

func TestTypingNeverGoesAheadOfASend(t *testing.T) {
	inScene(t, "sends", func(s *scene) {
		q := Queue{Account: s.account, Typing: s.typing}
		s.arrive("club")
		sending := s.arrive("sending")
		time.Sleep(second)
		s.do(func(tx *store.Tx) {
			equal(s.T, "chats", len(q.Waiting(tx)), 2)
			tx.Outbox.Queue(sending, store.Part{})
			equal(s.T, "chats while one has a part", len(q.Waiting(tx)), 1)
			for i := range maxChats - 1 {
				tx.Outbox.Queue(tx.Conversations.Open(s.account, contract.Chat{ID: fmt.Sprint(i)}), store.Part{})
			}
			equal(s.T, "chats while many have", len(q.Waiting(tx)), 0)
		})
	})
}

func TestAQueuedChatIsToldOnceThatLullIsBusy(t *testing.T) {
	busyAt := func(at int) string { return late(at, notice.LateBusy.Text()) + " m1" }
	inScene(t, "when it is overdue", func(s *scene) {
		q := &Queue{Account: s.account}
		s.watch(q, 10, 0)
		s.arrive("club")
		s.watch(q, 70, 0)
		s.expect(busyAt(40))
	})
	inScene(t, "not for a downtime", func(s *scene) {
		s.arrive("club")
		time.Sleep(100 * second)
		s.watch(&Queue{Account: s.account}, 40, 0)
		s.expect(busyAt(130))
	})
	inScene(t, "not for a jump of the clock", func(s *scene) {
		q := &Queue{Account: s.account}
		s.arrive("club")
		s.watch(q, 20, 0)
		q.ReadClock(time.Now().Add(time.Hour))
		s.watch(q, 40, 0)
		s.expect(busyAt(50))
	})
}
