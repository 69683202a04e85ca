package access

import (
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

// Wait is how long a burst that has waited so long for a Reserved budget waits
// before it looks again. That grows, because a question may stay open for an hour.
func Wait(waited time.Duration) time.Duration {
	const shortest, longest, share = 500 * time.Millisecond, 30 * time.Second, 8
	return min(max(waited/share, shortest), longest)
}

// Refuse ends a turn whose budget is spent, and returns what to tell its chat, if anything.
// The burst is dropped, except that the messages that a replay brought back stay dead letters.
func (b Budget) Refuse(tx *store.Tx, lease *store.Lease, spent Spent, zone *time.Location) notice.Text {
	text := whatWasDone(tx.Journal.Calls(lease))
	if text != nil || !lease.IsAside() && spent.IsNews(tx.Accounts, b.Account, lease.Conversation, b.Person) {
		text = text.Then(spent.Notice(zone))
	}
	tx.Letters.Restore(lease)
	tx.Leases.Abandon(lease)
	return text
}

// whatWasDone reports a burst's effects in lull's own words, since no model may. The chat has been told of an unknown outcome.
func whatWasDone(calls []contract.Call) (text notice.Text) {
	for _, c := range calls {
		switch {
		case !c.Effect || c.IsUnsure():
		case c.State == contract.CallDone:
			text = text.Then(notice.Join(": ", notice.Verbatim(c.Tool), notice.Done.Text()))
		default:
			text = text.Then(notice.CallNotDone.With(c.Tool))
		}
	}
	return text
}
