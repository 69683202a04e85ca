package telegram

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/crash"
	"lull/internal/failure"
)

const (
	pollWait  = 30 * time.Second
	pollGrace = 15 * time.Second // a poll that is this late has hung
)

// Listen polls for updates until ctx ends or anything fails. Telegram keeps an
// update until a later poll confirms it, which happens only once it is stored.
func (p *Platform) Listen(ctx context.Context, inbox bot.Inbox) error {
	me, err := query[user](ctx, p, "getMe", nil)
	if err != nil {
		return err
	}
	p.me.Store(&me)

	ctx, cancel := context.WithCancel(ctx)
	var menu sync.WaitGroup
	defer menu.Wait()
	defer cancel()
	if !p.menuTried {
		menu.Go(crash.Guarded(func() { p.setMenu(ctx) }))
	}

	// The first poll does not wait, so that the connection is known at once.
	for wait := time.Duration(0); ; wait = pollWait {
		batch, err := p.poll(ctx, wait)
		if err != nil {
			return err
		}
		if wait == 0 {
			inbox.Connected()
		}
		if err := p.deliver(batch, &me, inbox); err != nil {
			return err
		}
	}
}

func (p *Platform) poll(ctx context.Context, wait time.Duration) ([]update, error) {
	params := tgbotapi.Params{
		"timeout": strconv.Itoa(int(wait.Seconds())),
		// Telegram remembers the last filter, even one that other software set.
		"allowed_updates": `["message","edited_message","my_chat_member"]`,
	}
	params.AddNonZero64("offset", p.offset)
	response, err := p.call(ctx, wait+pollGrace, "getUpdates", params)
	if response.ErrorCode == http.StatusConflict && strings.Contains(strings.ToLower(response.Description), "webhook") {
		if _, err := query[bool](ctx, p, "deleteWebhook", nil); err != nil {
			return nil, err
		}
		p.webhookWarning.Do(func() { p.log.Warn("removed the bot's Telegram webhook in order to poll; waiting messages are kept") })
		response, err = p.call(ctx, wait+pollGrace, "getUpdates", params)
	}
	switch {
	case response.ErrorCode == http.StatusConflict:
		return nil, &failure.Error{Class: failure.NotYet, Summary: httpSummary("getUpdates", http.StatusConflict) +
			": another program is receiving this bot's messages; stop it, or give lull a bot of its own"}
	case err != nil:
		return nil, repeatable(err)
	}
	return decodeUpdates(response.Result)
}

func (p *Platform) deliver(batch []update, me *user, inbox bot.Inbox) error {
	// After a quiet week IDs restart anywhere, and a stale offset could wipe
	// them. So it comes from this batch alone, and an empty batch clears it.
	var offset int64
	for i := range batch {
		if batch[i].ID != 0 {
			offset = batch[i].ID + 1
		}
		if me.inPrivacyMode() && batch[i].inGroup() {
			p.privacyWarning.Do(func() { p.log.Warn("Telegram's privacy mode is "+privacyEffect, "fix", privacyFix) })
		}
	}
	events, albums := translate(batch, me, p.albums)
	if len(events) > 0 {
		if err := inbox.Receive(events...); err != nil {
			return err
		}
	}
	if offset == 0 && len(batch) > 0 {
		return unreadable("getUpdates") // it cannot be confirmed, so polling on would spin
	}
	p.offset, p.albums = offset, albums
	return nil
}

func (p *Platform) setMenu(ctx context.Context) {
	var menu []tgbotapi.BotCommand
	for _, command := range bot.Commands() {
		menu = append(menu, tgbotapi.BotCommand{Command: command.Name, Description: command.Description})
	}
	commands, _ := json.Marshal(menu) // strings always encode
	_, err := query[bool](ctx, p, "setMyCommands", tgbotapi.Params{"commands": string(commands)})
	p.menuTried = err == nil || ctx.Err() == nil // a try that Listen cut short does not count
	if err != nil && p.menuTried {
		p.log.Warn("could not set the Telegram command menu; typed commands still work", "error", err)
	}
}
