package discord

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"lull/bot"
	"lull/internal/crash"
	"lull/internal/failure"
)

const (
	batchSize = 100
	// Discord resets the token of a bot that spends all of its daily identifies.
	identifyReserve = 50
)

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
		p.dropSession()
		p.reader = nil
		p.api.transport.CloseIdleConnections()
		return ctx.Err()
	}
	return err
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
	}
	// While the inbox refuses what is already here, connecting would only spend identifies.
	if err := p.reader.flush(inbox); err != nil {
		return err
	}
	if err := p.mindBudget(ctx); err != nil || p.session != nil {
		return err
	}
	app, err := p.api.application(ctx)
	if err != nil {
		return err
	}
	p.introduce(app)
	p.session = newSession(p.api, app)
	return nil
}

// mindBudget spreads the second half of the day's identifies over the time that
// is left. It waits before connecting, so that it also slows down a crash loop,
// and before a resume too, which turns into an identify if it is refused.
func (p *Platform) mindBudget(ctx context.Context) error {
	var gateway struct {
		Limit struct {
			Total, Remaining int64
			ResetMillis      int64 `json:"reset_after"`
		} `json:"session_start_limit"`
	}
	if err := p.api.get(ctx, "gateway/bot", &gateway); err != nil {
		return err
	}
	limit := gateway.Limit
	if limit.Remaining >= limit.Total/2 {
		return nil
	}
	reset := time.Duration(limit.ResetMillis) * time.Millisecond
	if limit.Remaining <= identifyReserve {
		return &failure.Error{Class: failure.NotYet, RetryAfter: reset, Summary: "the day's Discord connections are nearly used up"}
	}
	wait := reset / time.Duration(limit.Remaining-identifyReserve)
	p.log.Warn("over half of the day's Discord connections are used; slowing down", "left", limit.Remaining, "wait", wait)
	return sleep(ctx, wait)
}

// serve is the only place that feeds the inbox, and it never waits for the network.
func (p *Platform) serve(ctx context.Context, inbox bot.Inbox) error {
	ctx, cancel := context.WithCancel(ctx)
	var tasks sync.WaitGroup
	start := func(task func()) { tasks.Go(crash.Guarded(task)) }
	s, r := p.session, p.reader
	handshake := time.After(p.handshakeLimit) // nil once connected
	defer func() {
		cancel()
		tasks.Wait()
		if handshake != nil {
			p.dropSession()
		}
	}()

	ended := s.connect(ctx)
	var lost error
	var reading chan stretch
	for accepted := false; ; {
		if reading == nil && len(r.behind) > 0 && handshake == nil {
			result, read := make(chan stretch, 1), r.nextRead()
			start(func() { result <- read(ctx) })
			reading = result
		}
		select {
		case e := <-s.events:
			r.dispatch(e.Type, e.RawData)
			accepted = accepted || e.Type == "READY" || e.Type == "RESUMED"
		case got := <-reading:
			reading = nil
			if err := r.absorb(got); err != nil {
				return err
			}
		case lost = <-ended:
		case <-handshake:
			lost = errors.New("the gateway did not finish its handshake")
		case <-ctx.Done():
			return ctx.Err()
		}
		if len(s.events) > 0 && len(r.unsaved) < batchSize {
			continue // what has arrived together shares one write
		}
		if err := r.flush(inbox); err != nil {
			return err
		}
		for _, i := range r.unacknowledged {
			start(func() { p.acknowledge(ctx, i) })
		}
		r.unacknowledged = nil
		if accepted && handshake != nil {
			handshake = nil
			inbox.Connected()
			if !p.registered {
				start(func() { p.register(ctx, s.app.ID) })
			}
		}
		if lost != nil {
			return p.explain(lost)
		}
	}
}

// explain sees a close code only if it ended a handshake. The library hides
// later ones, but their cause then ends the next handshake too.
func (p *Platform) explain(lost error) error {
	if closed, ok := errors.AsType[*websocket.CloseError](lost); ok && fatalCloses[closed.Code] != "" {
		summary := fmt.Sprintf("Discord closed the connection with code %d: %s", closed.Code, fatalCloses[closed.Code])
		return &failure.Error{Class: failure.Fatal, Summary: summary}
	}
	return p.api.unreachable(lost)
}
