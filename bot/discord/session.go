package discord

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"lull/internal/crash"
	"lull/internal/wire"
)

const (
	// silenceLimit is more than two heartbeats. The library would wait for five.
	silenceLimit = 100 * time.Second
	eventBuffer  = 256

	// These are ample for a handshake and heartbeats.
	writeInterval = 5 * time.Second
	writeBurst    = 12
)

// session is a gateway session, which can outlive its connections.
type session struct {
	library   *discordgo.Session
	transport *http.Transport // for its proxy and TLS settings
	app       application
	resumeURL *url.URL // nil until Discord has named one

	// The library counts an event as seen before handing it over, so one that
	// arrives as a connection ends waits here for the next call of Listen.
	events  chan *discordgo.Event
	abandon context.CancelFunc

	released chan struct{} // closed once the library has let go of the latest socket
}

func newSession(a *api, app application) *session {
	alive, abandon := context.WithCancel(context.Background())
	s := &session{
		library:   (&exchange{api: a}).library(),
		transport: a.transport,
		app:       app,
		events:    make(chan *discordgo.Event, eventBuffer),
		abandon:   abandon,
	}
	s.library.SyncEvents = true // keeps the events in order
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

// noteReady keeps the address at which the session is to be resumed, which the library ignores.
func (s *session) noteReady(raw []byte) {
	var ready struct {
		ResumeURL string `json:"resume_gateway_url"`
	}
	_ = json.Unmarshal(raw, &ready)             // the reader reports a READY that cannot be read
	s.resumeURL, _ = url.Parse(ready.ResumeURL) // without one, a resume goes to the first address
}

// connect identifies or resumes, and later reports why the connection ended.
// The library's Open takes no context and can deadlock, and its Close destroys
// the session, so the only way to hang up is to end ctx, which closes the socket.
func (s *session) connect(ctx context.Context) <-chan error {
	ended := make(chan error, 1)
	previous := s.released
	s.released = make(chan struct{})
	ctx, hangUp := context.WithCancelCause(ctx)
	dialer := s.newDialer(ctx, hangUp)
	go crash.Guarded(func() {
		defer hangUp(nil)
		if previous != nil {
			select {
			case <-previous:
			case <-ctx.Done():
				return
			}
		}
		s.library.Dialer = dialer
		err := s.library.Open()
		if err == nil {
			<-ctx.Done()
			err = context.Cause(ctx)
		}
		ended <- err
	})()
	return ended
}

// newDialer returns the dialer for one connection.
func (s *session) newDialer(ctx context.Context, hangUp context.CancelCauseFunc) *websocket.Dialer {
	resumeURL, released := s.resumeURL, s.released
	var target *url.URL
	// aim points a resume at its own address. It is installed as the Proxy function, which is
	// the only hook that sees the request before the dial. It returns no proxy, because
	// wire.Dial handles more kinds of proxy than the WebSocket library does.
	aim := func(request *http.Request) (noProxy *url.URL, _ error) {
		if resumeURL != nil && resumeURL.Host != "" {
			request.Host = resumeURL.Host
			request.URL.Host = resumeURL.Host
			request.URL.Path = strings.TrimSuffix(resumeURL.Path, "/") + "/"
		}
		target = request.URL
		return nil, nil
	}
	dial := func(string, string) (net.Conn, error) {
		conn, err := wire.Dial(ctx, s.transport, target)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, crash.Guarded(func() { _ = conn.Close() }))
		return &socket{
			Conn:    conn,
			hangUp:  hangUp,
			release: sync.OnceFunc(func() { close(released) }),
			writes:  rate.NewLimiter(rate.Every(writeInterval), writeBurst),
		}, nil
	}
	return &websocket.Dialer{Proxy: aim, NetDial: dial, TLSClientConfig: s.transport.TLSClientConfig}
}

// socket reports a lost connection a second sooner than the library does.
type socket struct {
	net.Conn
	hangUp  context.CancelCauseFunc
	release func()
	writes  *rate.Limiter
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
