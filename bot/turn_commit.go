package bot

import (
	"time"

	"lull/internal/answer"
	"lull/store"
)

// commit makes the final check and queues the reply. An empty answer ends the burst with its notes alone.
func (t *turn) commit(reply answer.Reply, stopShowing func()) {
	l, sends := t.lease, t.account.sends
	took := time.Since(t.began)
	reply.Before = t.task.late.Then(reply.Before)
	r := t.replier.render(reply)
	var err error
	if l.Due.After(t.bot.db.Now()) {
		err = l.awaitWindow()
	}
	stopShowing() // first, so that no "typing" or draft outlives the reply
	if err != nil {
		t.giveUp()
		return
	}

	// Claiming the first part in the same commit saves the reply a sync. In a group it waits for its turn instead.
	sendNow := len(r.parts) > 0 && !l.Chat.Group && !l.IsRun() && sends.HasRoom() && sends.mayStart() && sends.Pace(l.Chat) == 0
	var send *store.Send
	var refused bool
	err = l.whenCurrent(func(tx *store.Tx) store.Standing {
		spent := t.meter.DaySpent(tx.Spending)
		send, refused = nil, spent.Refuses() && r.replies() > 0
		if refused { // it was let in as a replacement, or on another day
			return t.endIfCurrent(tx, func(tx *store.Tx) { t.refuse(tx, spent) })
		}
		standing := t.store(tx, r, took)
		if standing == store.Current && sendNow {
			send = sends.claimIn(tx, l.Work)
		}
		return standing
	})
	switch {
	case err != nil:
		t.giveUp()
		return
	case send != nil:
		sends.start(l.Work, send)
	default:
		t.bot.ticker.Wake()
	}
	if len(r.parts) > 0 && !refused {
		t.answered(r.Reply)
	}
}

// store is the body of the commit. Took is how long the reply took to write.
func (t *turn) store(tx *store.Tx, r rendered, took time.Duration) store.Standing {
	var draft string
	if len(r.parts) > 0 {
		draft = t.presence.KeepDraft(tx)
	}
	answered := *t.lease.Lease
	answered.Messages = r.Messages
	commit := tx.Leases.Commit
	if r.Replaces {
		commit = tx.Leases.Replace
	}
	standing := commit(&answered, r.shownText())
	if standing != store.Current {
		return standing
	}
	t.replier.Tell(tx, r.Before)
	key := t.replier.queue(tx, r, draft)
	files := tx.Uploads.QueueStaged(&answered, t.replier.filePart(store.File))
	if answered.IsRun() {
		t.runSpoke(tx, r)
	} else if key != "" {
		tx.Replies.Note(&answered, key, time.Since(t.began), files == 0 && t.replier.mayBeReplaced(r, took))
	}
	if r.CutThrough != 0 {
		tx.History.Cut(answered.Conversation, r.CutThrough)
	}
	t.meter.ChargeRest(tx.Spending, r.replies())
	return standing
}

func (t *turn) answered(reply answer.Reply) {
	b, l := t.bot, t.lease
	took := b.db.Now().Sub(l.Last().At)
	b.stats.Replied(took, reply.Replaces)
	b.log.Debug("answered", "conversation", l.Conversation, "messages", len(l.Messages), "final", l.Final, "took", took)
	if reply.Summarise && !l.IsRun() {
		t.account.summariseSoon(l.Work, l.Last())
	}
}

// endWithoutReply ends the turn under the same conditions as a commit.
func (t *turn) endWithoutReply(end func(*store.Tx)) {
	if t.lease.whenCurrent(func(tx *store.Tx) store.Standing { return t.endIfCurrent(tx, end) }) != nil {
		t.giveUp()
	}
	t.bot.ticker.Wake()
}

func (t *turn) endIfCurrent(tx *store.Tx, end func(*store.Tx)) store.Standing {
	standing, _ := tx.Leases.Check(t.lease.Lease)
	if standing == store.Current {
		end(tx)
		t.meter.ChargeRest(tx.Spending, 0)
	}
	return standing
}
