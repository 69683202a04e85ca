package bot

import (
	"context"
	"time"
)

const (
	// showAfter spares a quick answer the request that would announce it.
	showAfter     = 150 * time.Millisecond
	draftInterval = time.Second
)

// show lets the chat see that an answer is on the way, until stop.
func (t *turn) show(ctx context.Context) (stop func()) {
	typist, types := t.account.Platform.(Typist)
	drafter, drafts := t.account.Platform.(Drafter)
	var nextTyping time.Time
	var drafted string
	return repeat(ctx, showAfter, func(ctx context.Context) (time.Duration, bool) {
		if types && len(t.Messages) > 0 && !time.Now().Before(nextTyping) {
			again, err := typist.Typing(ctx, Chat(t.Chat))
			types, nextTyping = err == nil, time.Now().Add(again)
		}
		// A draft can keep people from writing, so none is shown while the window is open.
		if text := t.soFar.Load(); drafts && text != nil && *text != drafted && !t.Due.After(t.bot.db.Now()) {
			drafted = *text
			drafts = drafter.Draft(ctx, Chat(t.Chat), drafted) == nil
		}
		return draftInterval, types || drafts
	})
}

func (t *turn) progress(soFar string) { t.soFar.Store(&soFar) }
