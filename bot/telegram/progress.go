package telegram

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"lull/bot"
	"lull/bot/failure"
)

const (
	progressTimeout = 4 * time.Second
	typingRenewal   = 4 * time.Second // the indicator lasts five
	draftLifetime   = 30 * time.Second
)

// Typing shows the bot as typing.
func (p *Platform) Typing(ctx context.Context, chat bot.Chat) (again time.Duration, err error) {
	params := chatParams(chat)
	params["action"] = "typing"
	_, err = p.call(ctx, progressTimeout, "sendChatAction", params)
	return typingRenewal, err
}

// Draft shows the reply so far, or its last part if it needs several. It
// returns errors.ErrUnsupported in a group, or if drafts are off.
func (p *Platform) Draft(ctx context.Context, chat bot.Chat, markdown string) error {
	if !p.drafts.enabled || chat.Group {
		return errors.ErrUnsupported
	}
	parts := p.Render(markdown)
	if len(parts) == 0 {
		return nil
	}
	err := p.showDraft(ctx, chat, parts[len(parts)-1])
	if err == nil || failure.From(err, failure.Unsure).Class == failure.Unsure {
		p.drafts.remember(chat)
	}
	return err
}

// Discarded blanks the chat's draft, if it shows one.
func (p *Platform) Discarded(ctx context.Context, chat bot.Chat) {
	wasShowing := p.drafts.forget(chat)
	if wasShowing {
		_ = p.showDraft(ctx, chat, bot.Part{}) // failing that, it expires
	}
}

func (p *Platform) showDraft(ctx context.Context, chat bot.Chat, part bot.Part) error {
	params := textParams(chat, part)
	params["draft_id"] = "1" // under the same ID, each draft replaces the last
	_, err := p.call(ctx, progressTimeout, "sendMessageDraft", params)
	return err
}

// drafts knows which chats show a draft.
type drafts struct {
	enabled bool
	mu      sync.Mutex
	shown   map[bot.Chat]time.Time
}

func (d *drafts) remember(chat bot.Chat) {
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.shown, func(_ bot.Chat, at time.Time) bool { return time.Since(at) >= draftLifetime })
	d.shown[chat] = time.Now()
}

func (d *drafts) forget(chat bot.Chat) (showing bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	showing = time.Since(d.shown[chat]) < draftLifetime
	delete(d.shown, chat)
	return showing
}
