package telegram

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/crash"
)

const (
	pollWait  = 30 * time.Second
	pollGrace = 15 * time.Second // a poll that is this late has hung

	// wantedUpdates goes with each poll, since Telegram remembers the last
	// filter, even one that other software set.
	wantedUpdates = `["message","edited_message","message_reaction","callback_query","my_chat_member"]`
)

// Listen polls for updates until ctx ends or anything fails. Telegram keeps an
// update until a later poll confirms it, which happens only once it is stored.
func (p *Platform) Listen(ctx context.Context, inbox bot.Inbox) error {
	me, err := query[user](ctx, p, "getMe", nil)
	if err != nil {
		return err
	}
	p.me.Store(&me)
	p.translator.me = &me

	batch, err := p.poll(ctx, 0) // without a wait, so that the connection is known at once
	if err != nil {
		return err
	}
	inbox.Connected()

	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	presses := make(chan string, maxWaitingPresses)
	background.Go(crash.Guarded(func() { p.keepSettingMenus(ctx, inbox) }))
	background.Go(crash.Guarded(func() { p.answerPresses(ctx, presses) }))

	for {
		if err := p.deliver(batch, inbox); err != nil {
			return err
		}
		queuePresses(batch, presses)
		batch, err = p.poll(ctx, pollWait)
		if err != nil {
			return err
		}
	}
}

func (p *Platform) poll(ctx context.Context, wait time.Duration) ([]update, error) {
	params := tgbotapi.Params{
		"timeout":         strconv.Itoa(int(wait.Seconds())),
		"allowed_updates": wantedUpdates,
	}
	params.AddNonZero64("offset", p.offset)
	response, err := p.call(ctx, wait+pollGrace, "getUpdates", params)
	if response.ErrorCode == http.StatusConflict && says(response, "webhook") {
		if err := p.removeWebhook(ctx); err != nil {
			return nil, err
		}
		response, err = p.call(ctx, wait+pollGrace, "getUpdates", params)
	}
	if response.ErrorCode == http.StatusConflict {
		const cause = ": another program is receiving this bot's messages; stop it, or give lull a bot of its own"
		return nil, &failure.Error{Class: failure.NotYet, Summary: httpSummary("getUpdates", http.StatusConflict) + cause}
	}
	if err != nil {
		return nil, repeatable(err)
	}
	return decodeUpdates(response.Result)
}

func (p *Platform) removeWebhook(ctx context.Context) error {
	if _, err := query[bool](ctx, p, "deleteWebhook", nil); err != nil {
		return err
	}
	p.webhookWarning.Do(func() {
		p.log.Warn("removed the bot's Telegram webhook in order to poll; waiting messages are kept")
	})
	return nil
}

// deliver stores a batch, and only then moves the offset past it.
func (p *Platform) deliver(batch []update, inbox bot.Inbox) error {
	if p.me.Load().inPrivacyMode() && slices.ContainsFunc(batch, inGroup) {
		p.privacyWarning.Do(func() {
			p.log.Warn("Telegram's privacy mode is "+privacyEffect, "fix", privacyFix)
		})
	}
	events, albumItems := p.translator.translate(batch)
	if len(events) > 0 {
		if err := inbox.Receive(events...); err != nil {
			return err
		}
	}
	offset := offsetAfter(batch)
	if offset == 0 && len(batch) > 0 {
		return unreadable("getUpdates") // a batch without IDs cannot be confirmed, so each poll would return it again
	}
	p.offset = offset
	p.translator.albumItems = albumItems
	return nil
}

// offsetAfter returns the offset that confirms a batch, or zero for an empty one. It ignores earlier
// batches, because after a quiet week Telegram restarts its IDs, and an old offset could drop new updates.
func offsetAfter(batch []update) (offset int64) {
	for i := range batch {
		if batch[i].ID != 0 {
			offset = batch[i].ID + 1
		}
	}
	return offset
}
