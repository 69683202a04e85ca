package bot

import (
	"context"
	"strings"
	"time"

	"lull/internal/answer"
	"lull/internal/notice"
	"lull/store"
)

// maxParts bounds a reply, however rendering blows it up.
const maxParts = 10

// rendered is a reply in the platform's form, with what the chat is told around it.
type rendered struct {
	answer.Reply
	parts       []store.Part
	after       notice.Text
	replaceable bool
}

// commit makes the final check and queues the reply. An empty answer ends the burst with its notes alone.
func (t *turn) commit(ctx context.Context, reply answer.Reply, took time.Duration, stopShowing func()) {
	r := t.render(reply, took)
	var err error
	if t.Due.After(t.bot.db.Now()) {
		err = t.awaitWindow(ctx)
	}
	stopShowing() // first, so that no "typing" or draft outlives the reply
	if err != nil {
		t.giveUp(ctx)
		return
	}

	// Claiming the first part in the same commit saves the reply a sync.
	sends := t.account.sends
	sendNow := len(r.parts) > 0 && sends.hasRoom() && sends.mayStart() && sends.pace(t.Chat) == 0
	var send *store.Send
	err = t.whenCurrent(ctx, func(tx *store.Tx) store.Standing {
		send = nil
		standing := t.store(tx, r)
		if standing == store.Current && sendNow {
			send = sends.claimIn(tx, t.Conversation)
		}
		return standing
	})
	switch {
	case err != nil:
		t.giveUp(ctx)
		return
	case send != nil:
		sends.start(store.Work{Conversation: t.Conversation, Chat: t.Chat}, send)
	default:
		t.bot.ticker.Wake()
	}
	if len(r.parts) > 0 {
		t.answered(r.Reply)
	}
}

// endWithoutReply takes a last step that sends no answer, under the same conditions as a commit.
func (t *turn) endWithoutReply(ctx context.Context, step func(*store.Tx) store.Standing) {
	err := t.whenCurrent(ctx, func(tx *store.Tx) store.Standing {
		standing := step(tx)
		if standing == store.Current {
			t.charge(tx, 0)
		}
		return standing
	})
	if err != nil {
		t.giveUp(ctx)
	}
	t.bot.ticker.Wake()
}

func (t *turn) render(reply answer.Reply, took time.Duration) rendered {
	r := rendered{Reply: reply}
	if reply.Text == "" {
		return r
	}
	parts := t.account.Platform.Render(reply.Text)
	switch {
	case len(parts) == 0:
		r.after = notice.NothingToShow.Text()
	case len(parts) > maxParts:
		parts, r.after = parts[:maxParts], notice.TooManyParts.With(maxParts)
	case reply.Cut:
		r.after = notice.AnswerCut.Text()
	}
	r.Replaces = r.Replaces && len(parts) > 0 // the crossed reply stands until there is one to show
	for i, part := range parts {
		r.parts = append(r.parts, t.part(part))
		if i > 0 {
			r.parts[i].ReplyTo = ""
		}
	}
	_, removes := t.account.Platform.(Remover)
	r.replaceable = removes && !t.Chat.Group && len(parts) == 1 && r.after == nil && took <= slowestReplaced && !reply.Acted && reply.Shown == ""
	return r
}

func (t *turn) part(p Part) store.Part {
	return store.Part{Text: p.Text, Format: p.Format, Person: t.Asker(), Follows: t.lastMessage().PlatformID, ReplyTo: t.audience.replyTo}
}

// store is the body of the commit.
func (t *turn) store(tx *store.Tx, r rendered) store.Standing {
	var draft string
	if t.presence.drafted && len(r.parts) > 0 {
		draft = tx.Drafts.Keep(t.Lease)
	}
	answered := *t.Lease
	answered.Messages = r.Messages
	commit := tx.Leases.Commit
	if r.Replaces {
		commit = tx.Leases.Replace
	}
	standing := commit(&answered, r.shownText())
	if standing != store.Current {
		return standing
	}
	t.audience.tell(tx, r.Before)
	if key := t.queue(tx, r, draft); key != "" {
		tx.Replies.Note(&answered, key, time.Since(t.began), r.replaceable)
	}
	if r.CutThrough != 0 {
		tx.History.Cut(t.Conversation, r.CutThrough)
	}
	if r.shownText() == "" || r.Replaces {
		t.charge(tx, 0)
	} else {
		t.charge(tx, 1)
	}
	return standing
}

// queue puts a reply's parts into the outbox, the first in place of a draft if there is one. It returns the key of the first.
func (t *turn) queue(tx *store.Tx, r rendered, draft string) (first string) {
	for i, part := range r.parts {
		if i == 0 {
			part.Target = draft
			first = tx.Outbox.Queue(t.Conversation, part)
		} else {
			tx.Outbox.Queue(t.Conversation, part)
		}
	}
	if r.after != nil {
		postscript := t.audience.part(r.after)
		postscript.Follows = t.lastMessage().PlatformID // so that /stop drops it with the answer
		t.audience.queue(tx, postscript)
	}
	return first
}

// queueAhead sends what the model has said before its calls, since the rest of the answer may be long in coming.
func (t *turn) queueAhead(tx *store.Tx, said rendered) {
	if len(said.parts) > 0 {
		t.queue(tx, said, "")
		tx.Journal.MarkShown(t.Lease)
	}
}

// shownText is all that the chat will have seen of the answer.
func (r rendered) shownText() string {
	if len(r.parts) == 0 {
		return r.Shown
	}
	return strings.TrimSpace(r.Shown + "\n\n" + r.Text)
}

func (t *turn) answered(reply answer.Reply) {
	b := t.bot
	took := b.db.Now().Sub(t.lastMessage().At)
	b.stats.add(func(s *Stats) {
		s.Replies++
		s.ReplyTime.observe(took)
		if reply.Replaces {
			s.Replaced++
		}
	})
	b.log.Debug("answered", "conversation", t.Conversation, "messages", len(t.Messages), "final", t.Final, "took", took)
	if reply.Summarise {
		b.summaries.request(job{Work: store.Work{Conversation: t.Conversation, Chat: t.Chat}, account: t.account}, t.Asker())
	}
}
