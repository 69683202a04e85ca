package bot

import (
	"sync/atomic"
	"time"

	"lull/bot/contract"
	"lull/debounce"
	"lull/internal/lineup"
	"lull/internal/pause"
	"lull/store"
)

// senders deliver one account's outbox, one conversation each. A sender never sleeps for a chat that must wait.
type senders struct {
	*lineup.Lineup
	account   *account
	questions atomic.Int64 // how many are being sent now
}

func newSenders(a *account) *senders {
	var pace func(contract.Chat) time.Duration
	if pacer, ok := a.Platform.(Pacer); ok {
		pace = pacer.Pace
	}
	return &senders{Lineup: lineup.New(pace), account: a}
}

// offer starts those that the pacing allows, and says when to look again.
func (s *senders) offer(parts []store.DuePart) (next time.Duration) {
	return s.Offer(parts, func(w store.Work) { s.start(w, nil) })
}

// start takes a conversation whose pacing has been counted, and its first part if that is claimed already.
func (s *senders) start(w store.Work, claimed *store.Send) {
	b := s.account.bot
	s.Begin(w)
	b.spawn(func() {
		emptied := s.deliver(w, claimed)
		if awaited := s.End(w, emptied); awaited || b.serving.Err() != nil {
			b.ticker.Wake()
		}
	})
}

// deliver sends a private chat's parts in order, for as long as they are due and the pacing allows.
// In a group, or of files, it sends one, since it may then be another's turn. It reports whether none is left.
func (s *senders) deliver(w store.Work, send *store.Send) (emptied bool) {
	if send == nil {
		send = s.claim(w)
	}
	for send != nil {
		next := newDelivery(s.account, w, send).run()
		if next != sendNext || w.Chat.Group || w.Lane != store.TextLane || s.Pace(w.Chat) > 0 {
			return next == allSent
		}
		send = s.claim(w)
	}
	return false
}

// claim comes after the pacing, so that a part is marked only while it is really on its way.
func (s *senders) claim(w store.Work) (send *store.Send) {
	b := s.account.bot
	stored := b.update(func(tx *store.Tx) { send = s.claimIn(tx, w) })
	if !stored {
		pause.Sleep(b.working, debounce.Interval) // or the dispatcher would offer it again at once
		return nil
	}
	return send
}

func (s *senders) claimIn(tx *store.Tx, w store.Work) *store.Send {
	switch {
	case !s.mayStart():
		return nil
	case w.Lane != store.TextLane:
		return tx.Sends.ClaimFile(w.Conversation, w.Lane)
	case w.Chat.Group:
		return tx.Sends.ClaimFor(w.Conversation, w.Person)
	}
	return tx.Sends.Claim(w.Conversation)
}

func (s *senders) mayStart() bool {
	a := s.account
	return a.bot.working.Err() == nil && !a.bot.closing.Load() && a.fatal() == nil && a.offlineFor() == 0
}
