package bot

import (
	"context"
	"time"

	"lull/internal/answer"
	"lull/internal/markup"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/store"
)

const (
	// showAfter spares a quick answer the request that would announce it.
	showAfter    = 150 * time.Millisecond
	showInterval = time.Second

	// A draft that is a real message is worth its cost only for a slow answer, and editing has its rate limits.
	draftAfter   = 4 * time.Second
	editInterval = 3 * time.Second
)

// presence is how much a turn's chat has seen of it. Only show uses it, and after that has stopped, the commit.
type presence struct {
	nextTyping time.Time
	noTyping   bool
	noDrafts   bool
	shown      string // the last draft
	shownAt    time.Time
	drafted    bool // a draft is in the outbox
	toldLate   bool
}

func (t *turn) Doing(stage answer.Stage, name string) {
	if stage != answer.AskingModel {
		t.slot.free()
	}
	t.timeline.begin(activity{stage: stage, name: name})
}

func (t *turn) Progress(soFar string) { t.timeline.hear(soFar) }

func (t *turn) TakeSlot(ctx context.Context) bool {
	step := t.timeline.look()
	t.timeline.begin(activity{stage: step.stage, name: step.name, wantsSlot: true})
	defer t.timeline.begin(step)
	return t.slot.take(ctx)
}

func (t *turn) FreeSlot() { t.slot.free() }

// causeOfFailure names what a turn that will be retried has failed on.
func (t *turn) causeOfFailure() notice.Text {
	if t.timeline.look().stage == answer.ReadingFiles {
		return notice.LateFiles.Text()
	}
	return notice.LateModel.Text()
}

// show lets the chat see that an answer is on the way, and tells it once if that is late, until stop.
func (t *turn) show(ctx context.Context) (stop func()) {
	return pause.Repeat(ctx, showAfter, func(ctx context.Context) (time.Duration, bool) {
		now := t.timeline.look()
		// A server with one slot says nothing to a reply for as long as it works on a summary.
		if now.stage == answer.AskingModel && !now.modelSpoke && time.Since(now.since) >= showInterval {
			t.bot.summaries.giveWay()
		}
		if t.job.Aside { // it may get no answer at all
			return showInterval, true
		}
		t.showTyping(ctx)
		// A draft can keep people from writing, so none is shown while the window is open.
		// After a crossed reply it could show the model's mark, and would stand beside that reply.
		if t.CrossedReply == "" && !t.Due.After(t.bot.db.Now()) {
			t.showDraft(ctx, now)
		}
		t.tellIfLate(now)
		return showInterval, true
	})
}

func (t *turn) showTyping(ctx context.Context) {
	p := &t.presence
	typist, types := t.account.Platform.(Typist)
	if !types || p.noTyping || time.Now().Before(p.nextTyping) {
		return
	}
	again, err := typist.Typing(ctx, Chat(t.Chat))
	p.noTyping, p.nextTyping = err != nil, time.Now().Add(again)
}

func (t *turn) showDraft(ctx context.Context, now activity) {
	p := &t.presence
	text := now.soFar
	if now.stage == answer.RunningTool {
		text = markup.Escape(notice.UsingTool.With(now.name).In(t.job.Language))
	}
	if p.noDrafts || text == p.shown || text == "" {
		return
	}
	drafter, drafts := t.account.Platform.(Drafter)
	switch {
	case t.account.editsDrafts(t.setup):
		t.queueDraft(text)
	case drafts:
		err := drafter.Draft(ctx, Chat(t.Chat), text)
		p.noDrafts = err != nil
		if err == nil {
			p.shown, p.shownAt = text, time.Now()
		}
	}
}

func (a *account) editsDrafts(s *setup) bool {
	_, able := a.Platform.(interface {
		Finder
		Editor
		Remover
	})
	return able && a.rules(s).EditDrafts
}

// queueDraft shows the first part of the answer so far, since that is what the draft will become.
func (t *turn) queueDraft(text string) {
	p := &t.presence
	if time.Since(t.began) < draftAfter || time.Since(p.shownAt) < editInterval {
		return
	}
	parts := t.account.Platform.Render(text)
	if len(parts) == 0 {
		return
	}
	p.drafted = true
	p.shown, p.shownAt = text, time.Now()
	t.bot.update(func(tx *store.Tx) { tx.Drafts.Show(t.Lease, t.part(parts[0])) })
	t.bot.ticker.Wake()
}

func (t *turn) tellIfLate(now activity) {
	const watchedFor = 10 * time.Second // since the draft last grew
	p := &t.presence
	holdup, overdue := t.timeline.holdup()
	toolIsSlow := now.stage == answer.RunningTool && time.Since(now.since) >= slowStep
	if p.toldLate || !overdue && !toolIsSlow || time.Since(p.shownAt) < watchedFor {
		return
	}
	var standing store.Standing
	stored := t.bot.update(func(tx *store.Tx) {
		standing, _ = tx.Leases.Check(t.Lease)
		if standing != store.Current {
			return
		}
		if untold := tx.Leases.MarkLate(t.Lease); untold {
			t.audience.tellLate(tx, holdup.notice())
		}
	})
	p.toldLate = stored && standing == store.Current
	t.bot.ticker.Wake()
}

// startTimeline counts the time that the burst had waited when the turn began. A head start makes that negative.
func (t *turn) startTimeline(now time.Time) {
	// After downtime or a jump of the clock, a quick answer should not be called late first.
	const longest = lateAfter - 5*time.Second
	due, reason := t.Due, Holdup{Cause: Busy}
	if t.Failures > 0 { // its due time is a backoff's
		due, reason = t.lastMessage().At, Holdup{Cause: SilentModel, Name: t.setup.answerer.ModelName(t.job.Model)}
	}
	t.timeline.start(min(now.Sub(due), longest), reason)
}
