package presence

import (
	"context"
	"time"

	"lull/bot/contract"
	"lull/internal/answer"
	"lull/internal/markup"
	"lull/internal/notice"
	"lull/store"
)

// A draft that is a real message costs requests, so only a slow answer gets one. Platforms also limit the rate of edits.
const (
	draftAfter   = 4 * time.Second
	editInterval = 3 * time.Second
)

// Draft shows an answer while it is being written, in one of two ways. With neither function, it shows nothing.
type Draft struct {
	// Preview is for a platform that has temporary previews. An error ends them for this turn.
	Preview func(ctx context.Context, chat contract.Chat, markdown string) error

	// Render is for a draft that is a real message. It goes through the outbox, and the reply is edited into it.
	Render func(markdown string) []store.Part
	Began  time.Time // of the turn

	shown   string
	shownAt time.Time
	queued  bool
}

func (t *Turn) showDraft(ctx context.Context, step activity) {
	// A draft can keep people from writing, so none is shown while the window is open.
	// None is shown after a crossed reply either: it could reveal the model's [replace] mark.
	if t.Lease.Due.After(t.Now()) || t.Lease.CrossedReply != "" {
		return
	}
	text := step.soFar
	if step.stage == answer.RunningTool {
		text = markup.Escape(notice.UsingTool.With(step.name).In(t.Audience.Language))
	}
	d := &t.Draft
	switch {
	case text == "", text == d.shown:
	case d.Render != nil:
		t.queueDraft(text)
	case d.Preview == nil:
	case d.Preview(ctx, t.Lease.Chat, text) != nil:
		d.Preview = nil
	default:
		d.shown, d.shownAt = text, time.Now()
	}
}

// queueDraft shows the first part of the answer so far, since that is what the draft will become.
func (t *Turn) queueDraft(text string) {
	d := &t.Draft
	if time.Since(d.Began) < draftAfter || time.Since(d.shownAt) < editInterval {
		return
	}
	parts := d.Render(text)
	if len(parts) == 0 {
		return
	}
	d.shown, d.shownAt, d.queued = text, time.Now(), true
	t.Update(func(tx *store.Tx) { tx.Drafts.Show(t.Lease, parts[0]) })
}

// KeepDraft returns the key of the message that the reply's first part is to be edited into, or "".
// It is called in the commit, after Show has been stopped.
func (t *Turn) KeepDraft(tx *store.Tx) (key string) {
	if !t.Draft.queued {
		return ""
	}
	return tx.Drafts.Keep(t.Lease)
}
