package mcp

import (
	"context"
	"errors"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/failure"
	"lull/internal/crash"
)

// session is one connection to a server, shared by the calls that use it.
type session struct {
	end   context.CancelFunc
	ready chan struct{} // closed once the fields below are set

	client  *sdk.ClientSession
	carrier carrier
	trouble *failure.Error // why it did not open

	// The link's lock guards these.
	users int
	idle  *time.Timer
}

// carrier takes messages to a server: a child process, or HTTP.
type carrier interface {
	sdk.Transport

	// explain says what the carrier knows of why the server failed, if anything.
	explain() *failure.Error
	Close() error
}

var errHungUp = errors.New("the server closed the connection")

// acquire joins the open session, or opens a fresh one. Unless it fails, the
// caller must release the session.
func (l *link) acquire(ctx context.Context) (s *session, fresh bool, err error) {
	s, fresh = l.join()
	if s == nil {
		return nil, false, errRetired
	}
	select {
	case <-s.ready:
		if s.trouble == nil {
			return s, fresh, nil
		}
		err = errors.New(s.trouble.Summary)
	case <-ctx.Done():
		err = errors.New("the server was not ready in time")
	}
	l.release(s)
	return nil, false, err
}

func (l *link) join() (s *session, fresh bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.retired {
		return nil, false
	}
	s, fresh = l.session, l.session == nil
	if fresh {
		ctx, end := context.WithCancel(l.pool.life)
		s = &session{end: end, ready: make(chan struct{})}
		s.idle = time.AfterFunc(l.pool.patience.idle, crash.Guarded(func() { l.dropIfUnused(s) }))
		l.session = s
		l.pool.running.Go(crash.Guarded(func() { l.keep(ctx, s) }))
	}
	s.users++
	return s, fresh
}

func (l *link) release(s *session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s.users--
	s.idle.Reset(l.pool.patience.idle)
	if l.session != s {
		l.abandon(s)
	}
}

func (l *link) dropIfUnused(s *session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.users == 0 {
		l.abandon(s)
	}
}

func (l *link) drop(s *session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.abandon(s)
}

// abandon lets nobody else join a session, and ends it once its last user has
// left. The caller holds the lock.
func (l *link) abandon(s *session) {
	if l.session == s {
		l.session = nil
	}
	s.idle.Stop()
	if s.users == 0 {
		s.end()
	}
}

// keep runs a session from its start until nothing is left of it.
func (l *link) keep(ctx context.Context, s *session) {
	if err := l.open(ctx, s); err != nil {
		s.trouble = l.explain(s, err)
		l.fail(s, s.trouble)
		close(s.ready)
		s.close()
		return
	}
	close(s.ready)
	l.pool.running.Go(crash.Guarded(func() {
		cause := errors.Join(s.client.Wait(), errHungUp)
		l.fail(s, l.explain(s, cause))
	}))
	<-ctx.Done()
	l.drop(s)
	s.close()
}

func (l *link) open(ctx context.Context, s *session) error {
	limit := l.pool.patience.answer
	if l.server.Command != "" {
		limit = l.pool.patience.start
	}
	opening, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := l.connect(opening, s); err != nil {
		return err
	}
	return l.relist(opening, s)
}

// close ends the carrier first, since the SDK would wait for calls that hang.
func (s *session) close() {
	if s.carrier != nil {
		_ = s.carrier.Close() // there is nothing more to try
	}
	if s.client != nil {
		_ = s.client.Close()
	}
}
