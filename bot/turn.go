package bot

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"lull/debounce"
	"lull/internal/failure"
	"lull/store"
)

var errOutdated = errors.New("the answer is no longer wanted")

// turn is one try at answering a burst.
type turn struct {
	*store.Turn // set under the database's lock, where the inbox reads it
	bot         *Bot
	account     *account
	cancel      context.CancelCauseFunc

	memory    store.Memory
	overheard []store.Message
	images    []Image
	readFile  bool     // some file had words in it
	notes     []string // what the chat is told beside the answer
	tokens    int64
	paused    *failure.Error // of a model that was not asked, because it wants a pause
	began     time.Time
	soFar     atomic.Pointer[string]
}

func (b *Bot) runTurn(j job) {
	if j.account.serving.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancelCause(b.working)
	defer cancel(nil)
	t := &turn{bot: b, account: j.account, cancel: cancel, began: time.Now()}
	b.mu.Lock()
	b.running[j.Conversation] = t
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		delete(b.running, j.Conversation)
		b.mu.Unlock()
	}()

	var claimed bool
	if !b.update(func(tx *store.Tx) { claimed = t.claim(tx, j.Conversation) }) {
		sleep(b.serving, debounce.Interval) // or the dispatcher would offer it again at once
	} else if claimed {
		t.run(ctx)
	}
}

// claim takes the lease and reads all that the prompt needs.
func (t *turn) claim(tx *store.Tx, conversation int64) bool {
	if t.Turn = tx.Claim(conversation); t.Turn == nil || t.Crashes > 0 && !t.adopt(tx) {
		return false
	}
	t.refuseOverLimit(tx)
	t.memory = tx.Recall(conversation, t.bot.promptBytes())
	if t.Chat.Group && t.bot.options.GroupContext > 0 {
		t.overheard = tx.Overheard(conversation)
	}
	return true
}

func (t *turn) run(ctx context.Context) {
	defer repeat(ctx, t.bot.renewalInterval(), t.renew)()
	stopShowing := t.show(ctx)
	defer stopShowing()

	answer, cause := t.generate(ctx)
	switch {
	case cause == nil && t.awaitWindow(ctx):
		stopShowing() // first, so that no "typing" or draft outlives the reply
		t.commit(ctx, answer)
	case cause != nil && ctx.Err() == nil:
		t.fail(ctx, cause)
	default:
		stopShowing()
		t.giveUp(errors.Is(context.Cause(ctx), errOutdated))
	}
}

// renew is also how a turn learns of messages that another process took in.
func (t *turn) renew(context.Context) (time.Duration, bool) {
	var wanted bool
	if t.bot.update(func(tx *store.Tx) {
		tx.Renew(t.Turn)
		wanted = t.wanted(tx)
		if wanted && t.soFar.Load() == nil && time.Since(t.began) > lateAfter && tx.MarkLate(t.Turn) {
			t.account.notify(tx, t.Conversation, lateNotice)
		}
	}) && !wanted {
		t.cancel(errOutdated)
	}
	return t.bot.renewalInterval(), true
}

func (t *turn) wanted(tx *store.Tx) bool {
	standing, _ := tx.Check(t.Turn)
	return standing == store.Current || standing == store.Early
}

// awaitWindow holds a head start back until its window ends. It reports false if the turn is cancelled first.
func (t *turn) awaitWindow(ctx context.Context) bool {
	for due := t.Due; due.After(t.bot.db.Now()); {
		// In short steps, since typing moves the end and the clock may jump.
		if !sleep(ctx, min(due.Sub(t.bot.db.Now()), debounce.Interval)) {
			return false
		}
		t.bot.view(func(tx *store.Tx) {
			var standing store.Standing
			if standing, due = tx.Check(t.Turn); standing != store.Early {
				due = time.Time{}
			}
		})
	}
	return true
}

// commit makes the final check and queues the reply. An empty answer ends the burst with its notes alone.
func (t *turn) commit(ctx context.Context, answer string) {
	b, a := t.bot, t.account
	parts := t.render(answer)
	// Claiming the first part in the same commit saves the reply a sync.
	sendNow := len(parts) > 0 && a.sends.hasRoom() && b.maySend(a) && a.pace(t.Chat) == 0
	var standing store.Standing
	var send *store.Send
	for {
		if !b.persist(b.working, func(tx *store.Tx) {
			if standing, send = tx.Commit(t.Turn, answer), nil; standing != store.Current {
				return
			}
			t.queue(tx, parts)
			if sendNow {
				send = tx.ClaimSend(t.Conversation)
			}
		}) {
			return
		}
		// Typing or the clock can move the window's end after all.
		if standing != store.Early || !sleep(ctx, debounce.Interval/10) {
			break
		}
	}
	if standing != store.Current {
		t.giveUp(standing != store.Early || errors.Is(context.Cause(ctx), errOutdated))
		return
	}
	if send != nil {
		a.sends.force(job{Work: store.Work{Conversation: t.Conversation, Chat: t.Chat}, account: a, send: send})
	} else {
		b.ticker.Wake()
	}
	if answer != "" {
		t.answered(answer)
	}
}

func (t *turn) render(answer string) []store.Part {
	if answer == "" {
		return nil
	}
	asked := t.Messages[len(t.Messages)-1].PlatformID
	var parts []store.Part
	for _, part := range t.account.Platform.Render(answer) {
		parts = append(parts, store.Part{Text: part.Text, Format: part.Format, Follows: asked})
	}
	if len(parts) == 0 {
		t.note("The model's answer had nothing in it to show. Send /retry to ask again.")
	} else if t.Chat.Group {
		parts[0].ReplyTo = asked
	}
	return parts
}

func (t *turn) queue(tx *store.Tx, parts []store.Part) {
	if len(t.notes) > 0 {
		t.account.notify(tx, t.Conversation, joinLines(t.notes))
	}
	for _, part := range parts {
		tx.Enqueue(t.Conversation, part)
	}
	t.charge(tx, int64(min(len(parts), 1)))
}

func (t *turn) answered(answer string) {
	b := t.bot
	took := b.db.Now().Sub(t.Messages[len(t.Messages)-1].At)
	b.stats.add(func(s *Stats) {
		s.Replies++
		s.ReplyTime.observe(took)
	})
	b.log.Debug("answered", "conversation", t.Conversation, "messages", len(t.Messages), "final", t.Final, "took", took)
	if t.memory.Trimmed || size(t.memory.History)+size(t.Messages)+len(t.memory.Summary)+len(answer) > b.promptBytes()*3/4 {
		select {
		case b.toFold <- job{Work: store.Work{Conversation: t.Conversation, Chat: t.Chat}, account: t.account}:
		default: // its next turn will ask again
		}
	}
}

// giveUp ends a turn that is outdated, or that shutdown cut off. Neither counts as an attempt.
func (t *turn) giveUp(outdated bool) {
	b := t.bot
	if discarder, ok := t.account.Platform.(Discarder); ok && outdated {
		discarder.Discarded(b.working, Chat(t.Chat))
	}
	b.persist(b.working, func(tx *store.Tx) {
		if outdated {
			tx.Discard(t.Turn)
		} else {
			tx.HandBack(t.Turn)
		}
		t.charge(tx, 0)
	})
	if outdated {
		b.stats.add(func(s *Stats) { s.Discarded++ })
		b.log.Debug("discarded an outdated reply", "conversation", t.Conversation)
	}
}

// generate returns an empty answer, and no error, if nothing in the burst can be read.
func (t *turn) generate(ctx context.Context) (string, *failure.Error) {
	if cause := t.readFiles(ctx); cause != nil {
		return "", cause
	}
	return t.askModels(ctx)
}
