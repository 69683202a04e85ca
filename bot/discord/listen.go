package discord

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"lull/bot"
	"lull/bot/failure"
)

// identifyReserve is kept back, because Discord resets the token of a bot that spends all of its daily identifies.
const identifyReserve = 50

var fatalCloses = map[int]string{
	4004: tokenFix,
	4010: "it refuses the shard; update lull",
	4011: "the bot is in too many servers for one connection; use a bot that is in fewer",
	4012: "it refuses the API version; update lull",
	4013: "it refuses the intents; update lull",
	4014: contentFix,
}

// Listen holds one gateway connection. If the call before was connected, it
// resumes that session; otherwise it starts a new one and catches up.
func (p *Platform) Listen(ctx context.Context, inbox bot.Inbox) error {
	err := p.prepare(ctx, inbox)
	if err == nil {
		err = p.serve(ctx, inbox)
	}
	if ctx.Err() != nil {
		p.stopListening(inbox)
		return ctx.Err()
	}
	return err
}

// Behind counts the channels that still wait to be caught up, among those in
// which lull is wanted or has talked. It needs no network.
func (p *Platform) Behind() int { return int(p.behind.Load()) }

// stopListening drops the reader and the session, because another process may listen next.
func (p *Platform) stopListening(inbox bot.Inbox) {
	if p.reader != nil {
		p.reader.stopWaiting()
		_ = p.reader.flush(inbox) // the next listener catches up on whatever is refused
	}
	p.reader = nil
	p.behind.Store(0)
	p.dropSession()
	p.api.transport.CloseIdleConnections()
}

func (p *Platform) dropSession() {
	if p.session != nil {
		p.session.abandon()
		p.session = nil
	}
}

func (p *Platform) prepare(ctx context.Context, inbox bot.Inbox) error {
	if p.reader == nil {
		cursors, err := inbox.Cursors()
		if err != nil {
			return err
		}
		p.reader = newReader(p, cursors)
		p.reader.first.roster, _ = inbox.(bot.Roster)
	}
	// While the inbox refuses what is already here, connecting would only spend identifies.
	if err := p.reader.flush(inbox); err != nil {
		return err
	}
	if err := p.mindBudget(ctx); err != nil {
		return err
	}
	if p.session != nil {
		return nil
	}
	app, err := p.api.application(ctx)
	if err != nil {
		return err
	}
	p.introduce(app)
	p.blanked.Store(!app.readsContent())
	p.session = newSession(p.api, app)
	return nil
}

// mindBudget spreads the second half of the day's identifies over the time that
// is left. It waits before connecting, so that it also slows down a crash loop,
// and before a resume too, which turns into an identify if it is refused.
func (p *Platform) mindBudget(ctx context.Context) error {
	var gateway discordgo.GatewayBotResponse
	if err := p.api.getPatiently(ctx, "gateway/bot", &gateway); err != nil {
		return err
	}
	limit := gateway.SessionStartLimit
	if limit.Remaining >= limit.Total/2 {
		return nil
	}
	reset := time.Duration(limit.ResetAfter) * time.Millisecond
	if limit.Remaining <= identifyReserve {
		return &failure.Error{Class: failure.NotYet, RetryAfter: reset, Summary: "the day's Discord connections are nearly used up"}
	}
	wait := reset / time.Duration(limit.Remaining-identifyReserve)
	p.log.Warn("over half of the day's Discord connections are used; slowing down", "left", limit.Remaining, "wait", wait)
	return sleep(ctx, wait)
}

// explain words a lost connection. The library reports a close code only during a
// handshake, but the cause of a later close also ends the next handshake.
func (p *Platform) explain(lost error) error {
	if closed, ok := errors.AsType[*websocket.CloseError](lost); ok && fatalCloses[closed.Code] != "" {
		summary := fmt.Sprintf("Discord closed the connection with code %d: %s", closed.Code, fatalCloses[closed.Code])
		return &failure.Error{Class: failure.Fatal, Summary: summary}
	}
	return p.api.unreachable(lost)
}
