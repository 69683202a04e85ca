package bot

import (
	"context"
	"sync"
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

	// slowTool is how long a tool is at work before the chat is told which one.
	slowTool = 10 * time.Second
)

// presence is what a turn is doing, and how much of that its chat has seen.
type presence struct {
	mu  sync.Mutex
	now activity

	// Only show uses these, and after it has stopped, the commit.
	nextTyping time.Time
	noTyping   bool
	noDrafts   bool
	shown      string // the last draft
	shownAt    time.Time
	drafted    bool // a draft is in the outbox
	toldLate   bool
}

type activity struct {
	stage      answer.Stage
	tool       string
	since      time.Time
	wantsSlot  bool
	modelSpoke bool // in this call, if only by reasoning
	soFar      string
}

func (p *presence) look() activity {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

func (p *presence) change(apply func(*activity)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply(&p.now)
}

func (t *turn) Doing(stage answer.Stage, tool string) {
	if stage != answer.AskingModel {
		t.slot.free()
	}
	t.presence.change(func(now *activity) { *now = activity{stage: stage, tool: tool, since: time.Now()} })
}

func (t *turn) Progress(soFar string) {
	t.presence.change(func(now *activity) { now.modelSpoke, now.soFar = true, soFar })
}

func (t *turn) TakeSlot(ctx context.Context) bool {
	t.presence.change(func(now *activity) { now.wantsSlot = true })
	defer t.presence.change(func(now *activity) { now.wantsSlot = false })
	return t.slot.take(ctx)
}

func (t *turn) FreeSlot() { t.slot.free() }

// causeOfDelay names what a running turn waits for.
func (now activity) causeOfDelay() notice.Text {
	switch {
	case now.stage == answer.ReadingFiles:
		return notice.LateFiles.Text()
	case now.stage == answer.RunningTool:
		return notice.LateTool.With(now.tool)
	case now.wantsSlot:
		return notice.LateBusy.Text()
	case now.modelSpoke:
		return notice.LateThinking.Text()
	}
	return notice.LateModel.Text()
}

// causeOfFailure names what a turn that will be retried has failed on.
func (p *presence) causeOfFailure() notice.Text {
	if p.look().stage == answer.ReadingFiles {
		return notice.LateFiles.Text()
	}
	return notice.LateModel.Text()
}

// show lets the chat see that an answer is on the way, and tells it once if that is late, until stop.
func (t *turn) show(ctx context.Context) (stop func()) {
	return pause.Repeat(ctx, showAfter, func(ctx context.Context) (time.Duration, bool) {
		now := t.presence.look()
		// A server with one slot says nothing to a reply for as long as it works on a summary.
		if now.stage == answer.AskingModel && !now.modelSpoke && time.Since(now.since) >= showInterval {
			t.bot.summaries.giveWay()
		}
		t.showTyping(ctx)
		// A draft can keep people from writing, so none is shown while the window is open.
		if t.Replaces == "" && !t.Due.After(t.bot.db.Now()) {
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
		text = markup.Escape(notice.UsingTool.With(now.tool).In(t.job.Language))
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
	t.bot.update(func(tx *store.Tx) { tx.ShowDraft(t.Turn, t.part(parts[0])) })
	t.bot.ticker.Wake()
}

func (t *turn) tellIfLate(now activity) {
	const watchedFor = 10 * time.Second // since the draft last grew
	p := &t.presence
	overdue := t.waitedBefore+time.Since(t.began) >= lateAfter
	toolIsSlow := now.stage == answer.RunningTool && time.Since(now.since) >= slowTool
	if p.toldLate || !overdue && !toolIsSlow || time.Since(p.shownAt) < watchedFor {
		return
	}
	var standing store.Standing
	stored := t.bot.update(func(tx *store.Tx) {
		standing, _ = tx.Check(t.Turn)
		if standing != store.Current {
			return
		}
		if untold := tx.MarkLate(t.Turn); untold {
			t.audience.tellLate(tx, now.causeOfDelay())
		}
	})
	p.toldLate = stored && standing == store.Current
	t.bot.ticker.Wake()
}

// overdueBy is how long the burst had waited when the turn began. A head start makes it negative.
func (t *turn) overdueBy(now time.Time) time.Duration {
	// After downtime or a jump of the clock, a quick answer should not be called late first.
	const longest = lateAfter - 5*time.Second
	if t.Failures > 0 { // its due time is a backoff's
		return min(now.Sub(t.lastMessage().At), longest)
	}
	return min(now.Sub(t.Due), longest)
}
