package mcp

import (
	"context"
	"errors"
	"sync"
	"time"

	"lull/bot/failure"
	"lull/internal/crash"
)

// patience holds the package's waits, which tests shorten: real processes and
// sockets do not run on a fake clock.
type patience struct {
	firstTurn  time.Duration // how long a turn waits for a server's first list
	laterTurn  time.Duration // how long a turn waits for a new try at a server that has never answered
	probe      time.Duration // for an answer to server/discover, which some old servers ignore
	start      time.Duration // for a command to list its tools; npx may be downloading it
	answer     time.Duration // for any other list
	idle       time.Duration // until an unused connection is closed
	listAge    time.Duration // until a URL is asked for its tools again
	firstRetry time.Duration // doubles, up to listAge
	exit       time.Duration // for a command to exit, before each harder measure
}

var usualPatience = patience{
	firstTurn: 5 * time.Second, laterTurn: time.Second, probe: 2 * time.Second,
	start: 2 * time.Minute, answer: 30 * time.Second, idle: 5 * time.Minute,
	listAge: 5 * time.Minute, firstRetry: time.Second, exit: time.Second,
}

var errRetired = errors.New("this tool is no longer on offer")

// link is what the pool knows of one server, across its sessions.
type link struct {
	server Server
	pool   *Pool

	mu       sync.Mutex
	session  *session // nil while there is none to join
	retired  bool
	list     list
	listedAt time.Time // zero if it never was
	changed  bool      // the list is known or suspected to be out of date

	trouble    *failure.Error
	retryPause time.Duration
	retryAt    time.Time

	refreshing chan struct{} // closed when the refresh ends; nil if none runs
	turnsWait  time.Time     // how long turns wait for it
}

func (l *link) state() (list, *failure.Error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.list, l.trouble
}

// refreshIfDue lists the tools in the background. Only turns call it, so an
// idle lull makes no connection and starts no command.
func (l *link) refreshIfDue() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.retired || l.refreshing != nil || !l.refreshDue() {
		return
	}
	wait := l.pool.patience.firstTurn
	if l.trouble != nil {
		wait = l.pool.patience.laterTurn
	}
	l.turnsWait = time.Now().Add(wait)
	l.refreshing = make(chan struct{})
	l.pool.running.Go(crash.Guarded(func() {
		l.refresh(l.pool.life)
		l.mu.Lock()
		defer l.mu.Unlock()
		close(l.refreshing)
		l.refreshing = nil
	}))
}

func (l *link) refreshDue() bool {
	switch {
	case l.trouble != nil:
		return !time.Now().Before(l.retryAt)
	case l.listedAt.IsZero():
		return true
	case l.server.Command != "":
		return l.changed && l.session != nil
	default:
		return l.changed || time.Since(l.listedAt) > l.pool.patience.listAge
	}
}

// refresh lists the server's tools, and records the list or the failure in the link.
func (l *link) refresh(ctx context.Context) {
	s, fresh, err := l.acquire(ctx)
	if err != nil {
		return
	}
	defer l.release(s)
	if fresh {
		return // it listed the tools as it opened
	}
	ctx, cancel := context.WithTimeout(ctx, l.pool.patience.answer)
	defer cancel()
	if err := l.relist(ctx, s); err != nil {
		l.fail(s, l.explain(s, err))
	}
}

func (l *link) relist(ctx context.Context, s *session) error {
	listed, err := fetchList(ctx, s.client, &l.server)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.trouble != nil {
		l.pool.log.Info("an MCP server works again", "server", l.server.Name)
	}
	l.list, l.listedAt, l.changed = listed, time.Now(), false
	l.trouble, l.retryPause = nil, 0
	return nil
}

func (l *link) suspectList() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changed = true
}

func (l *link) awaitFirstList(ctx context.Context) {
	l.mu.Lock()
	refreshing, until, known := l.refreshing, l.turnsWait, !l.listedAt.IsZero()
	l.mu.Unlock()
	if known || refreshing == nil {
		return
	}
	select {
	case <-refreshing:
	case <-time.After(time.Until(until)):
	case <-ctx.Done():
	}
}

// fail gives a session up and records why. The tools stay on offer, which
// keeps prompts the same, and a call to one tries the server again.
func (l *link) fail(s *session, trouble *failure.Error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session != s {
		return // the session was given up already, and this failure only follows from that
	}
	l.abandon(s)
	if l.trouble == nil || l.trouble.Summary != trouble.Summary {
		l.pool.log.Warn("an MCP server is in trouble", "server", l.server.Name, "cause", trouble.Summary)
	}
	l.trouble = trouble
	l.retryPause = min(max(2*l.retryPause, l.pool.patience.firstRetry), l.pool.patience.listAge)
	l.retryAt = time.Now().Add(l.retryPause)
}

func (l *link) retire() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.retired = true
	if l.session != nil {
		l.abandon(l.session)
	}
}
