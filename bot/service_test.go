package bot_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"lull/bot"
	"lull/internal/failure"
)

// nonceLifetime is how long a service with keys recognises a repeated send.
const nonceLifetime = 2 * time.Minute

var (
	errOffline = &failure.Error{Class: failure.NotYet, Summary: "no connection"}
	errRefused = &failure.Error{Class: failure.Permanent, Summary: "HTTP 403"}
	errHangUp  = errors.New("connection reset") // without a class, so unsure
	errDown    = &failure.Error{Class: failure.Retryable, Summary: "HTTP 503"}
)

// post is a message of the bot's as people see it.
type post struct {
	bot.Outgoing
	id   string
	at   time.Time
	late bool // its sender had stalled past its lease
}

// verdict is what a service does with a send.
type verdict struct {
	takes  time.Duration
	posted bool // even though err is set
	err    error
}

// service is a chat service in memory. It repeats events until they are acknowledged.
type service struct {
	name     string
	canFind  bool // it has keys and a readable history
	arrivals chan struct{}

	mu       sync.Mutex
	queue    []bot.Event
	posts    []post
	tries    int
	typings  int
	drafts   []string
	files    map[string]string
	onSend   func(try int, out bot.Outgoing) verdict
	onListen func() error
	onFetch  func() error
	onStored func(bot.Event)
}

func newService(name string) *service {
	return &service{name: name, arrivals: make(chan struct{}, 1), files: map[string]string{}}
}

func (s *service) push(events ...bot.Event) {
	s.locked(func() { s.queue = append(s.queue, events...) })
	select {
	case s.arrivals <- struct{}{}:
	default:
	}
}

func (s *service) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *service) postsIn(chat string) (posts []post) {
	s.locked(func() {
		posts = slices.DeleteFunc(slices.Clone(s.posts), func(p post) bool { return p.Chat.ID != chat })
	})
	return posts
}

// client is one process's connection to a service. A dead process's client has no effect on it.
type client struct {
	*service
	process *process
}

func (c client) Identity() bot.Identity         { return bot.Identity{Platform: c.name, Bot: "1"} }
func (c client) PrivateChat(user string) string { return user }
func (c client) StartLink(code string) string   { return "https://chat.example/" + code }

// Render makes a part of each paragraph, and undoes the escaping of notices.
func (c client) Render(markdown string) (parts []bot.Part) {
	for text := range strings.SplitSeq(strings.ReplaceAll(markdown, `\`, ""), "\n\n") {
		parts = append(parts, bot.Part{Text: text, Format: "fancy"})
	}
	return parts
}

func (c client) Listen(ctx context.Context, inbox bot.Inbox) error {
	if c.onListen != nil {
		if err := c.onListen(); err != nil {
			return err
		}
	}
	inbox.Connected()
	for {
		var batch []bot.Event
		c.locked(func() { batch = slices.Clone(c.queue) })
		if len(batch) > 0 {
			if err := inbox.Receive(batch...); err != nil {
				return err
			}
			for _, event := range batch {
				if c.onStored != nil {
					c.onStored(event)
				}
			}
			if c.process.dead.Load() {
				return errOffline
			}
			c.locked(func() { c.queue = c.queue[len(batch):] })
		}
		select {
		case <-c.arrivals:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c client) Send(ctx context.Context, out bot.Outgoing) (string, error) {
	late := c.process.thaw(ctx)
	if !c.process.survives() {
		return "", errOffline
	}
	var v verdict
	var id string
	c.locked(func() {
		if c.tries++; c.onSend != nil {
			v = c.onSend(c.tries, out)
		}
		if v.err == nil || v.posted {
			id = c.accept(post{Outgoing: out, at: time.Now(), late: late})
		}
	})
	c.process.survives()
	if !pause(ctx, v.takes) {
		return "", ctx.Err()
	}
	return id, v.err
}

func (s *service) accept(p post) string {
	for _, earlier := range s.posts {
		if s.canFind && earlier.Key == p.Key && time.Since(earlier.at) < nonceLifetime {
			return earlier.id
		}
	}
	p.id = fmt.Sprint("p", len(s.posts))
	s.posts = append(s.posts, p)
	return p.id
}

func (c client) Typing(context.Context, bot.Chat) (time.Duration, error) {
	c.locked(func() { c.typings++ })
	return 4 * time.Second, nil
}

func (c client) Draft(_ context.Context, _ bot.Chat, markdown string) error {
	c.locked(func() { c.drafts = append(c.drafts, markdown) })
	return nil
}

func (c client) Discarded(ctx context.Context, chat bot.Chat) { _ = c.Draft(ctx, chat, "") }

func (c client) Fetch(_ context.Context, file bot.File, limit int64) ([]byte, error) {
	if c.onFetch != nil {
		if err := c.onFetch(); err != nil {
			return nil, err
		}
	}
	content, ok := c.files[file.Ref]
	switch {
	case !ok:
		return nil, errRefused
	case int64(len(content)) > limit:
		return nil, bot.ErrTooLarge
	}
	return []byte(content), nil
}

// findingClient is a client of a service whose history can be read.
type findingClient struct{ client }

func (c findingClient) Find(_ context.Context, out bot.Outgoing, _ string, known []string) (string, error) {
	for _, p := range c.postsIn(out.Chat.ID) {
		if p.Text == out.Text && !slices.Contains(known, p.id) {
			return p.id, nil
		}
	}
	return "", nil
}

func pause(ctx context.Context, d time.Duration) bool {
	if d == 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
