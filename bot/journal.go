package bot

import (
	"cmp"
	"context"
	"slices"

	"lull/bot/contract"
	"lull/debounce"
	"lull/internal/answer"
	"lull/internal/markup"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/internal/tell"
	"lull/internal/tool"
	"lull/internal/tool/builtin"
	"lull/store"
)

// journal is the answer.Journal of a turn.
type journal struct {
	*lease
	replier replier
	scope   builtin.Scope
	rights  rights
}

func (t *turn) journal() *journal {
	return &journal{t.lease, t.replier, t.scope, rights{t.account, t.lease.Work, t.lease.Last()}}
}

func (j journal) Context() context.Context { return j.held }

func (j journal) SaveReading(reading contract.Reading) (saved contract.Reading, _ error) {
	j.slot.carry(len(reading.Text))
	var wanted bool
	save := func(tx *store.Tx) { saved, wanted = tx.Journal.SaveReading(j.Lease, reading) }
	stored := reading.Ref == "" && j.bot.persistIfRoom(j.held, save)
	if !stored && reading.Ref == "" { // the answer does not wait for room for a tool's picture
		reading.Pictures = nil
	}
	if !stored && !j.bot.persist(j.held, save) {
		return saved, j.held.Err()
	}
	if !wanted {
		j.outdate(errOutdated)
		return saved, errOutdated
	}
	return saved, nil
}

func (j journal) SaveCall(call contract.Call) (contract.Call, error) {
	j.slot.carry(callBytes(call))
	var standing store.Standing
	call, stored := j.keep(j.held, call, func(tx *store.Tx, call contract.Call) bool {
		standing = tx.Journal.SaveCall(j.Lease, call)
		return standing.IsWanted()
	})
	if !stored {
		return call, j.held.Err()
	}
	j.bot.stats.Called(call.State)
	j.heed(standing)
	if !standing.IsWanted() {
		return call, errOutdated
	}
	return call, nil
}

func (j journal) AwaitWindow() error { return j.awaitWindow() }

func (j journal) StartEffect(call contract.Call, t tool.Tool) (id int64, _ context.Context, err error) {
	if j.bot.closing.Load() { // shutdown would cut it off, and so make its outcome unknown
		j.outdate(context.Canceled)
		return 0, nil, j.wanted.Err()
	}
	err = j.start(call, t, func(_ *store.Tx, started int64) { id = started })
	return id, j.forAsker(j.bot.working), err
}

// start records an effect, and takes a further step in the same transaction.
func (j journal) start(call contract.Call, t tool.Tool, then func(tx *store.Tx, id int64)) error {
	var refusal error
	err := j.whenCurrent(func(tx *store.Tx) store.Standing {
		if refusal = j.refusal(tx, t); refusal != nil {
			return store.Current
		}
		id, standing := tx.Journal.StartEffect(j.Lease, call)
		if standing == store.Current {
			then(tx, id)
		}
		return standing
	})
	return cmp.Or(err, refusal)
}

func (j journal) refusal(tx *store.Tx, t tool.Tool) error {
	switch {
	case !j.rights.mayUse(tx, j.Asker(), t):
		return answer.ErrNoRight
	case tx.Leases.HasLaterBurst(j.Lease):
		return answer.ErrWroteAgain
	}
	return nil
}

func (j journal) FinishEffect(call contract.Call) contract.Call {
	j.slot.carry(callBytes(call))
	call, _ = j.keep(j.bot.working, call, func(tx *store.Tx, call contract.Call) bool {
		recorded := tx.Journal.FinishEffect(call.ID, call.State, call.Result)
		if recorded && call.State == contract.CallUnknown {
			j.replier.Tell(tx, notice.OutcomeUnknown.With(call.Tool))
		}
		if recorded {
			j.replier.queueFiles(tx, call.ID, call.Files)
		}
		// If a crash comes before a picture's own reading, an empty one keeps an edit from taking an older picture.
		if slices.ContainsFunc(call.Files, func(file contract.Upload) bool { return file.Kind == contract.Photo }) {
			tx.Journal.SaveReading(j.Lease, contract.Reading{Piece: contract.Piece{Origin: contract.FromModel}})
		}
		return recorded
	})
	j.bot.stats.Called(call.State)
	j.bot.ticker.Wake()
	return call
}

// keep stores a call. It gives up the call's files only if the database refuses them and then takes the rest,
// so that the answer waits for no room, and a fault that passes loses no file.
func (j journal) keep(ctx context.Context, call contract.Call, save func(*store.Tx, contract.Call) (wanted bool)) (_ contract.Call, stored bool) {
	for !j.bot.persistIfRoom(ctx, func(tx *store.Tx) { save(tx, call) }) {
		bare := call
		bare.Result, bare.Files = call.Result+"\n[No file was sent after all, because there was no room to store it.]", nil
		saveBare := func(tx *store.Tx) {
			if save(tx, bare) {
				j.replier.Tell(tx, notice.NoRoomForFile.Text())
			}
		}
		if len(call.Files) > 0 && j.bot.updateAndSend(saveBare) {
			return bare, true
		}
		if !pause.Sleep(ctx, debounce.Interval) {
			return call, false
		}
	}
	return call, true
}

func (j journal) Change(call contract.Call, t tool.Tool) (done contract.Call, _ error) {
	err := j.start(call, t, func(tx *store.Tx, id int64) {
		outcome := j.scope.Change(tx, call)
		done = call
		done.Effect, done.State, done.Result = true, contract.CallDone, outcome.Result
		if outcome.Failed {
			done.State = contract.CallFailed
		}
		tx.Journal.FinishEffect(id, done.State, done.Result)
		if len(outcome.Authors) > 0 {
			done.Authors = outcome.Authors
			if outcome.Foreign {
				done.Origin = contract.FromCopy
			}
			tx.Journal.Attribute(id, done.Origin, done.Authors)
		}
		j.replier.queueFiles(tx, id, outcome.Files)
		j.replier.Confirm(tx, outcome.Told, tell.Undo(outcome.Undo)...)
	})
	if err != nil {
		return call, err
	}
	j.bot.stats.Called(done.State)
	j.bot.ticker.Wake()
	return done, nil
}

func (j journal) Ask(call contract.Call, said string, question notice.Text) error {
	ahead := j.replier.render(answer.Reply{Text: said})
	question = question.Then(notice.AskYesOrNo.Text())
	if len(j.replier.platform.Render(markup.Escape(question.In(j.replier.Language)))) > maxParts {
		return answer.ErrTooLong
	}
	var wroteAgain bool
	err := j.whenCurrent(func(tx *store.Tx) store.Standing {
		wroteAgain = tx.Leases.HasLaterBurst(j.Lease)
		if wroteAgain {
			return store.Current
		}
		return tx.Questions.Ask(j.Lease, call, func(id int64) store.Part {
			j.replier.queueAhead(tx, ahead)
			return j.replier.Part(store.Question, question, tell.YesOrNo(id)...)
		})
	})
	if err != nil {
		return err
	}
	if wroteAgain {
		return answer.ErrWroteAgain
	}
	j.bot.stats.Called(contract.CallAsked)
	return answer.ErrAsked
}
