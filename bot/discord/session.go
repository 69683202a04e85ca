package discord

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"lull/internal/crash"
)

// silenceLimit is more than two heartbeats. The library would wait for five.
const silenceLimit = 100 * time.Second

// session is a gateway session, which can outlive its connections.
type session struct {
	library *discordgo.Session
	app     application

	// The library counts an event as seen before handing it over, so one that
	// arrives as a connection ends waits here for the next call of Listen.
	events  chan *discordgo.Event
	abandon context.CancelFunc

	released chan struct{} // closed once the library has let go of the latest socket
}

func newSession(a *api, app application) *session {
	alive, abandon := context.WithCancel(context.Background())
	s := &session{library: (&exchange{api: a}).library(), app: app, events: make(chan *discordgo.Event, 256), abandon: abandon}
	s.library.SyncEvents = true // or a burst is reordered
	s.library.Compress = false
	s.library.Identify.Intents = app.intents()
	s.library.AddHandler(func(_ *discordgo.Session, e *discordgo.Event) {
		defer crash.Guard()
		select {
		case s.events <- &discordgo.Event{Type: e.Type, RawData: e.RawData}:
		case <-alive.Done():
		}
	})
	return s
}

// connect identifies or resumes, and later reports why the connection ended.
// The library's Open takes no context and can deadlock, and its Close destroys
// the session, so the only way to hang up is to end ctx, which closes the socket.
func (s *session) connect(ctx context.Context) <-chan error {
	ended := make(chan error, 1)
	previous, released := s.released, make(chan struct{})
	s.released = released
	go crash.Guarded(func() {
		ctx, hangUp := context.WithCancelCause(ctx)
		defer hangUp(nil)
		if previous != nil {
			select {
			case <-previous:
			case <-ctx.Done():
				return
			}
		}
		s.library.Dialer = &websocket.Dialer{Proxy: http.ProxyFromEnvironment, NetDial: func(network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			context.AfterFunc(ctx, crash.Guarded(func() { _ = conn.Close() }))
			return &socket{conn, hangUp, sync.OnceFunc(func() { close(released) }), rate.NewLimiter(rate.Every(5*time.Second), 12)}, nil
		}}
		err := s.library.Open()
		if err == nil {
			<-ctx.Done()
			err = context.Cause(ctx)
		}
		ended <- err
	})()
	return ended
}

// socket tells of a lost connection a second sooner than the library does.
type socket struct {
	net.Conn
	hangUp  context.CancelCauseFunc
	release func()
	writes  *rate.Limiter // ample for a handshake and heartbeats
}

func (s *socket) Read(b []byte) (int, error) {
	_ = s.SetReadDeadline(time.Now().Add(silenceLimit))
	n, err := s.Conn.Read(b)
	if err != nil {
		s.hangUp(err)
		_ = s.Conn.Close() // before the library can send the close code that destroys the session
	}
	return n, err
}

// Write is rationed because the library answers each refused identify with
// another at once, which could spend the day's budget in a minute.
func (s *socket) Write(b []byte) (int, error) {
	if !s.writes.Allow() {
		err := errors.New("the gateway keeps refusing the session")
		s.hangUp(err)
		return 0, err
	}
	return s.Conn.Write(b)
}

func (s *socket) Close() error {
	s.hangUp(errors.New("the gateway closed the connection"))
	s.release()
	return s.Conn.Close()
}
