package bot

import (
	"context"

	"lull/internal/answer"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

// A turn is the answer.Journal of its burst.

func (t *turn) LeaseContext() context.Context { return t.lease }

func (t *turn) SaveReading(reading store.Reading) (saved store.Reading, _ error) {
	var wanted bool
	if !t.bot.persist(t.lease, func(tx *store.Tx) { saved, wanted = tx.Journal.SaveReading(t.Lease, reading) }) {
		return saved, t.lease.Err()
	}
	if !wanted {
		t.outdate(errOutdated)
		return saved, errOutdated
	}
	return saved, nil
}

func (t *turn) Picture(id int64) (Image, bool) { return t.bot.picture(id) }

func (b *Bot) picture(id int64) (_ Image, found bool) {
	var picture store.Picture
	read := b.view(func(tx *store.Tx) { picture, found = tx.Journal.Picture(id) })
	return Image{MediaType: picture.MediaType, Data: picture.Data}, read && found
}

func (t *turn) SaveCall(call store.Call) error {
	var standing store.Standing
	if !t.bot.persist(t.lease, func(tx *store.Tx) { standing = tx.Journal.SaveCall(t.Lease, call) }) {
		return t.lease.Err()
	}
	t.bot.stats.called(call.State)
	t.heed(standing)
	if !isWanted(standing) {
		return errOutdated
	}
	return nil
}

func (t *turn) StartEffect(ctx context.Context, call store.Call) (id int64, _ context.Context, err error) {
	if t.bot.closing.Load() { // shutdown would cut it off, and so make its outcome unknown
		t.outdate(context.Canceled)
		return 0, nil, ctx.Err()
	}
	err = t.whenCurrent(ctx, func(tx *store.Tx) (standing store.Standing) {
		id, standing = tx.Journal.StartEffect(t.Lease, call)
		return standing
	})
	return id, t.bot.working, err
}

func (t *turn) FinishEffect(call store.Call) {
	t.bot.stats.called(call.State)
	t.bot.persist(t.bot.working, func(tx *store.Tx) {
		recorded := tx.Journal.FinishEffect(call.ID, call.State, call.Result)
		if recorded && call.State == store.CallUnknown {
			t.audience.tell(tx, notice.OutcomeUnknown.With(call.Tool))
		}
	})
	t.bot.ticker.Wake()
}

func (t *turn) Change(ctx context.Context, call store.Call, change tool.Tool) (done store.Call, _ error) {
	err := t.whenCurrent(ctx, func(tx *store.Tx) store.Standing {
		id, standing := tx.Journal.StartEffect(t.Lease, call)
		if standing != store.Current {
			return standing
		}
		outcome := change.Change(tx, tool.Call{Arguments: call.Arguments})
		done = call
		done.Effect, done.State, done.Result = true, store.CallDone, outcome.Result
		if outcome.Failed {
			done.State = store.CallFailed
		}
		tx.Journal.FinishEffect(id, done.State, done.Result)
		t.audience.tell(tx, outcome.Told)
		return standing
	})
	if err != nil {
		return call, err
	}
	t.bot.stats.called(done.State)
	t.bot.ticker.Wake()
	return done, nil
}

func (t *turn) Ask(ctx context.Context, call store.Call, said string, question notice.Text) error {
	ahead := t.render(answer.Reply{Text: said}, 0)
	question = question.Then(notice.AskYesOrNo.Text())
	var wroteAgain bool
	err := t.whenCurrent(ctx, func(tx *store.Tx) store.Standing {
		wroteAgain = tx.Leases.HasLaterBurst(t.Lease)
		if wroteAgain {
			return store.Current
		}
		return tx.Questions.Ask(t.Lease, call, func(id int64) store.Part {
			t.queueAhead(tx, ahead)
			return t.audience.part(question, button{notice.YesButton, "yes", id}, button{notice.NoButton, "no", id})
		})
	})
	if err != nil {
		return err
	}
	if wroteAgain {
		return answer.ErrWroteAgain
	}
	t.bot.stats.called(store.CallAsked)
	return answer.ErrAsked
}
