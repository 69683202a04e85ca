package store

import (
	"cmp"
	"slices"
	"time"

	"lull/bot/contract"
)

// Lease is a turn's hold on a conversation, and the burst as it was when that was claimed.
type Lease struct {
	Work // its Due is the end of the window, which is still to come after a head start

	Messages       []contract.Message // to be answered, oldest first
	Final          bool               // it was claimed as final, so new messages do not outdate it
	Failures       int                // earlier attempts that counted
	Crashes        int                // how many of them were leases left to expire; 0 unless the last one was
	BroughtForward bool               // a new message brought it forward, so its failure does not count

	// CrossedReply is the key of the reply that the burst crossed, and that this turn's reply may
	// take the place of, or empty. CrossedExchange is that reply's exchange in the history.
	CrossedReply    string
	CrossedExchange int64

	crossed []contract.Message // what that reply answered
	number  int64              // of its exchange, once it is committed

	version, fence int64
	restarts       int
	hasJournal     bool // its conversation has one; most have none, which spares the queries
}

// Last is the burst's newest message.
func (l *Lease) Last() contract.Message { return l.Messages[len(l.Messages)-1] }

// Asker is the person whom the turn answers.
func (l *Lease) Asker() string { return l.Last().Author }

// HasJournal reports whether the conversation has any readings or calls.
func (l *Lease) HasJournal() bool { return l.hasJournal }

// orphaned is the recorded error of a lease that was left to expire.
const orphaned = "the process that held the lease crashed or stalled"

// Claim takes a conversation's lease, if that is free or has expired, for the
// burst that has been due longest, or else for a run. If none is due it returns nil.
func (tx Leases) Claim(conversation int64) *Lease {
	bursts := Bursts(tx).list(selectBursts+` WHERE conversation = ?1 AND `+isNext+` AND NOT `+reportIsLeaving, conversation, tx.now)
	slices.SortFunc(bursts, func(one, other burst) int {
		if one.isRun() == other.isRun() {
			return cmp.Compare(one.due, other.due)
		}
		if one.isRun() {
			return 1
		}
		return -1
	})
	i := slices.IndexFunc(bursts, func(b burst) bool { return b.due <= tx.now || Bursts(tx).mayStartEarly(b) })
	if i < 0 {
		return nil
	}
	b := bursts[i]
	if tx.exec(`UPDATE conversations SET holder = ?2, fence = fence + 1, lease_expires = ?3, lease_set = ?4 WHERE id = ?1 AND lease_expires <= ?4`,
		conversation, tx.store.holder, tx.after(tx.store.options.LeaseTTL), tx.now) == 0 {
		return nil
	}
	Drafts(tx).withdraw(&b) // a crash may have left one
	lease := tx.read(b)
	if len(lease.Messages) == 0 { // its messages were deleted
		tx.free(lease)
		Bursts(tx).abandon(b)
		return nil
	}
	Replies(tx).readCrossed(lease, &b)
	if b.fence != 0 { // the last turn crashed; that is counted now, in case this one does too
		b.failures++
		b.crashes++
		b.attempts = tx.addAttempt(b.attempts, orphaned)
		lease.Crashes = b.crashes
	}
	lease.Failures = b.failures
	Questions(tx).expire(&b)
	if b != bursts[i] {
		Bursts(tx).save(b)
	}
	Bursts(tx).markClaimed(b, lease)
	return lease
}

func (tx Leases) read(b burst) *Lease {
	lease := &Lease{
		Work:  Work{Conversation: b.conversation, Due: time.UnixMilli(b.due), burst: b.id},
		Final: Bursts(tx).isFinal(b), BroughtForward: tx.now < b.retryAt, version: b.version, restarts: b.restarts,
	}
	tx.query(`SELECT chat, topic, is_group, fence, `+hasJournal+` FROM conversations AS c WHERE id = ?`, b.conversation).
		one(&lease.Chat.ID, &lease.Chat.Topic, &lease.Chat.Group, &lease.fence, &lease.hasJournal)
	lease.Messages = Messages(tx).waitingIn(b)
	return lease
}

// Standing says whether a turn's answer is still wanted.
type Standing int

// The standings.
const (
	Current  Standing = iota
	Early             // the window is still open
	Outdated          // the version has moved, and the turn is not final
	Lost              // the fencing number has moved
)

// IsWanted reports whether the turn should go on.
func (s Standing) IsWanted() bool { return s == Current || s == Early }

// check returns a turn's standing and, unless that is Lost, its burst.
func (tx Leases) check(lease *Lease) (Standing, burst) {
	b, found := Bursts(tx).get(lease.Conversation, lease.burst)
	held := found && b.running && b.fence == lease.fence
	moved := b.version != lease.version
	switch {
	case !held:
		return Lost, b
	case moved && !b.finalTurn, b.replaces != lease.CrossedReply:
		return Outdated, b
	case !moved && b.due > tx.now:
		return Early, b
	}
	return Current, b
}

// Check returns a turn's standing, and when its window ends.
func (tx Leases) Check(lease *Lease) (Standing, time.Time) {
	standing, b := tx.check(lease)
	return standing, time.UnixMilli(b.due)
}

// Renew extends a turn's lease, unless that is lost.
func (tx Leases) Renew(lease *Lease) {
	tx.exec(`UPDATE conversations SET lease_expires = ?, lease_set = ? WHERE id = ? AND fence = ? AND holder != ''`,
		tx.after(tx.store.options.LeaseTTL), tx.now, lease.Conversation, lease.fence)
}

// HasLaterBurst reports whether a turn's asker has written since an effect sealed its burst.
func (tx Leases) HasLaterBurst(lease *Lease) bool {
	return !lease.IsRun() && len(Bursts(tx).ofAsker(lease.Conversation, lease.Asker())) > 1
}

func (tx Leases) free(lease *Lease) {
	tx.exec(`UPDATE conversations SET holder = '', lease_expires = 0 WHERE id = ? AND fence = ?`, lease.Conversation, lease.fence)
}

// release ends a turn that is not Lost. The caller saves or deletes the burst.
func (tx Leases) release(lease *Lease, b *burst) {
	tx.free(lease)
	Drafts(tx).withdraw(b)
	b.fence, b.running, b.finalTurn = 0, false, false
}

// fenceOut leaves a conversation with no lease, so that its running turn can change nothing more.
func (tx Leases) fenceOut(conversation int64) {
	tx.exec(`UPDATE conversations SET fence = fence + 1, holder = '', lease_expires = 0 WHERE id = ?`, conversation)
}

// ExpireAll ends all of this Store's leases as a crash would, only sooner.
func (tx Leases) ExpireAll() {
	tx.exec(`UPDATE conversations SET lease_expires = 0 WHERE id IN (SELECT conversation FROM bursts) AND holder = ?`, tx.store.holder)
	tx.exec(`UPDATE outbox SET due = 0 WHERE `+unsent+` AND state = 'sending' AND holder = ?`, tx.store.holder)
}
