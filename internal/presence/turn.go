// Package presence lets a chat see that its answer is on the way: it shows lull as
// typing, shows the answer as a draft while it grows, and says so if it is late.
package presence

import (
	"context"
	"time"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/answer"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/internal/tell"
	"lull/store"
)

const (
	// showAfter delays the typing indicator, so that a quick answer costs no request for it.
	showAfter    = 150 * time.Millisecond
	showInterval = time.Second

	// lateAfter is how overdue an answer is when its chat is told.
	lateAfter = 30 * time.Second
)

// Typing shows lull as typing in a chat, and returns when to do so again.
type Typing func(context.Context, contract.Chat) (again time.Duration, err error)

// Turn is the presence of a running turn.
type Turn struct {
	Lease    *store.Lease
	Audience tell.Audience
	Timeline *Timeline

	Typing Typing // nil if the platform cannot show that
	Draft  Draft

	Now         func() time.Time           // by the store's clock
	Update      func(func(*store.Tx)) bool // commits, wakes the senders, and reports whether it succeeded
	WhileSilent func()                     // called while the model says nothing

	nextTyping time.Time
	toldLate   bool
}

// Show keeps the chat up to date until stop is called.
func (t *Turn) Show(ctx context.Context) (stop func()) {
	return pause.Repeat(ctx, showAfter, func(ctx context.Context) (time.Duration, bool) {
		t.refresh(ctx)
		return showInterval, true
	})
}

func (t *Turn) refresh(ctx context.Context) {
	step := t.Timeline.look()
	if step.stage == answer.AskingModel && !step.modelSpoke && time.Since(step.since) >= showInterval {
		t.WhileSilent()
	}
	if t.isUnawaited() { // it may get no answer at all
		return
	}
	t.showTyping(ctx)
	t.showDraft(ctx, step)
	t.tellIfLate(step)
}

// isUnawaited holds for a burst for whose answer nobody may be waiting.
func (t *Turn) isUnawaited() bool { return t.Lease.IsAside() || t.Lease.IsRun() }

func (t *Turn) showTyping(ctx context.Context) {
	if t.Typing == nil || time.Now().Before(t.nextTyping) {
		return
	}
	again, err := t.Typing(ctx, t.Lease.Chat)
	t.nextTyping = time.Now().Add(again)
	if err != nil {
		t.Typing = nil
	}
}

func (t *Turn) tellIfLate(step activity) {
	const watchedFor = 10 * time.Second // since the draft last grew
	holdup, overdue := t.Timeline.Holdup()
	toolIsSlow := step.stage == answer.RunningTool && time.Since(step.since) >= slowStep
	if t.toldLate || !overdue && !toolIsSlow || time.Since(t.Draft.shownAt) < watchedFor {
		return
	}
	var standing store.Standing
	stored := t.Update(func(tx *store.Tx) {
		standing, _ = tx.Leases.Check(t.Lease)
		if standing == store.Current && tx.Bursts.MarkLate(t.Lease.Work) {
			tellLate(tx, t.Audience, lateNotice(holdup))
		}
	})
	t.toldLate = stored && standing == store.Current
}

// Retry ends a turn that has failed and will be tried again. It tells the chat if that makes the answer late.
func (t *Turn) Retry(tx *store.Tx, try store.FailedTry) {
	cause := notice.LateModel
	if t.Timeline.look().stage == answer.ReadingFiles {
		cause = notice.LateFiles
	}
	t.tryLater(tx, try, cause)
}

// Postpone is Retry for a turn that has not failed, but must wait for other turns.
func (t *Turn) Postpone(tx *store.Tx, wait time.Duration) {
	t.tryLater(tx, store.FailedTry{Wait: wait}, notice.LateBusy)
}

func (t *Turn) tryLater(tx *store.Tx, try store.FailedTry, cause notice.Sentence) {
	patience := lateAfter
	if t.isUnawaited() {
		patience = store.Never
	}
	if nowLate := tx.Leases.Retry(t.Lease, try, patience); nowLate {
		tellLate(tx, t.Audience, cause.Text())
	}
}

func tellLate(tx *store.Tx, to tell.Audience, cause notice.Text) {
	to.Queue(tx, to.Part(store.Late, cause))
}

func lateNotice(h stats.Holdup) notice.Text {
	switch h.Cause {
	case stats.SlowFiles:
		return notice.LateFiles.Text()
	case stats.SlowTool:
		return notice.LateTool.With(h.Name)
	case stats.Busy:
		return notice.LateBusy.Text()
	case stats.SlowModel:
		return notice.LateThinking.Text()
	}
	return notice.LateModel.Text()
}
