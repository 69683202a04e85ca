package bot_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"lull/bot"
	"lull/bot/failure"
)

// nonceLifetime is how long a service with keys recognises a repeated send.
const nonceLifetime = 2 * time.Minute

var (
	errOffline = &failure.Error{Class: failure.NotYet, Summary: "no connection"}
	errRefused = &failure.Error{Class: failure.Permanent, Summary: "HTTP 403"}
	errHangUp  = errors.New("connection reset") // without a class, so unsure
	errDown    = &failure.Error{Class: failure.Retryable, Summary: "HTTP 503"}
)

// post is a message of the bot's.
type post struct {
	bot.Outgoing // as it was first sent
	id           string
	at           time.Time
	late         bool // its sender had stalled past its lease

	now     bot.Outgoing // as the last edit left it
	edits   []time.Time
	removed time.Time // zero while it shows
}

func (p post) shows() bool { return p.removed.IsZero() }

// verdict is what a service does with a send, an edit or a removal.
type verdict struct {
	takes  time.Duration // until the bot hears of it; the chat changes at once
	posted bool          // it takes effect even though err is set
	err    error
}

func (v verdict) takesEffect() bool { return v.err == nil || v.posted }

// service is a chat service in memory. It repeats events until they are acknowledged.
type service struct {
	name     string
	arrivals chan struct{}

	// These choose the optional interfaces of its platform, at the next start.
	canFind    bool // it has keys and a readable history
	canRemove  bool
	canEdit    bool
	tellsRoles bool // and has no other: nobody has a role any more
	bare       bool // it has none at all: no typing, drafts, files, links, name or pacing

	mu       sync.Mutex
	queue    []bot.Event
	posts    []post
	tries    int // at sending
	removals int // tries, likewise
	editings int // tries, likewise
	typings  int
	typedIn  map[string][]time.Time // by chat ID
	drafts   []string
	files    map[string]string
	fetches  int

	// The pacing lets one send pass in each interval. Zero means no limit.
	chatPace, overallPace time.Duration
	nextInChat            map[string]time.Time
	nextOverall           time.Time

	longest    int           // how many bytes a message may have; 0 means any number
	fetchTakes time.Duration // an hour makes downloads hang

	// The first four run with the service locked.
	onSend   func(try int, out bot.Outgoing) verdict
	onRemove func(try int, id string) verdict
	onEdit   func(try int, out bot.Outgoing) verdict
	onChange func(chat string, shown []post) // after each send, edit or removal that took effect
	onListen func() error
	onRender func()
	onFetch  func() error
	onStored func(bot.Event)
}

func newService(name string) *service {
	return &service{
		name: name, arrivals: make(chan struct{}, 1),
		files: map[string]string{}, typedIn: map[string][]time.Time{}, nextInChat: map[string]time.Time{},
	}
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

// postsIn is all that a chat was ever sent, whether or not it was removed since.
func (s *service) postsIn(chat string) (posts []post) {
	s.locked(func() {
		for _, p := range s.posts {
			if p.Chat.ID == chat {
				posts = append(posts, p)
			}
		}
	})
	return posts
}

// shownIn is what a chat shows now. Each post has the text and the buttons of its last edit.
func (s *service) shownIn(chat string) (posts []post) {
	s.locked(func() { posts = s.shown(chat) })
	return posts
}

func (s *service) shown(chat string) (posts []post) {
	for _, p := range s.posts {
		if p.Chat.ID == chat && p.shows() {
			p.Part, p.Buttons = p.now.Part, p.now.Buttons
			posts = append(posts, p)
		}
	}
	return posts
}

// typingIn is when the bot asked to be shown as typing in a chat.
func (s *service) typingIn(chat string) (times []time.Time) {
	s.locked(func() { times = slices.Clone(s.typedIn[chat]) })
	return times
}

// deletePost is a person deleting a message of the bot's. The bot is not told.
func (s *service) deletePost(id string) { s.locked(func() { s.remove(id) }) }

func (s *service) accept(p post) string {
	if s.canFind {
		for _, earlier := range s.posts {
			if earlier.Key == p.Key && time.Since(earlier.at) < nonceLifetime {
				return earlier.id
			}
		}
	}
	p.id, p.now = fmt.Sprint("p", len(s.posts)), p.Outgoing
	s.posts = append(s.posts, p)
	s.changed(p.Chat.ID)
	return p.id
}

func (s *service) remove(id string) {
	if p := s.showing(id); p != nil {
		p.removed = time.Now()
		s.changed(p.Chat.ID)
	}
}

func (s *service) edit(id string, out bot.Outgoing) error {
	p := s.showing(id)
	if p == nil {
		return bot.ErrGone
	}
	p.now, p.edits = out, append(p.edits, time.Now())
	s.changed(p.Chat.ID)
	return nil
}

func (s *service) showing(id string) *post {
	i := slices.IndexFunc(s.posts, func(p post) bool { return p.id == id && p.shows() })
	if i < 0 {
		return nil
	}
	return &s.posts[i]
}

func (s *service) changed(chat string) {
	if s.onChange != nil {
		s.onChange(chat, s.shown(chat))
	}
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

// firstButton is the zero Button if the post has none.
func (p post) firstButton() bot.Button {
	if len(p.Buttons) == 0 {
		return bot.Button{}
	}
	return p.Buttons[0]
}
