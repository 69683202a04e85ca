package bot_test

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"lull/bot"
	"lull/debounce"
	"lull/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	ms = time.Millisecond
	s  = time.Second

	quiet    = 1500 * ms
	maxWait  = 6 * s
	leaseTTL = 3 * s
)

// world is the real core on real SQLite, among a service and a model in memory, on a fake clock.
type world struct {
	*service // the first of the services
	t        *testing.T
	path     string
	db       *store.Store // an operator's connection
	skew     atomic.Int64 // of the wall clock

	// These take effect at the next start.
	rules      store.Options
	options    bot.Options
	attachment bot.Attachment
	services   []*service
	model      *model
	crashes    func() bool

	processes []*process
	lastID    int

	mu  sync.Mutex
	log []logLine
}

func inWorld(t *testing.T, play func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		dir, err := filepath.EvalSymlinks(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		w := &world{t: t, path: filepath.Join(dir, "lull.db"), service: newService("chat"), model: &model{name: "small"}}
		w.services, w.attachment.Allow = []*service{w.service}, []string{"everyone"}
		w.rules = store.Options{
			Window: debounce.Rule{Quiet: quiet, MaxWait: maxWait}, MaxRestarts: 2, LeaseTTL: leaseTTL,
			Now: func() time.Time { return time.Now().Add(time.Duration(w.skew.Load())) },
		}
		w.options = bot.Options{Concurrency: 8, RetrySchedule: []time.Duration{2 * s, 10 * s, 60 * s}, ShutdownTimeout: 30 * s}
		if w.db, err = store.Open(w.path, w.rules); err != nil {
			t.Fatal(err)
		}
		defer func() {
			for _, p := range w.processes {
				p.kill()
				p.stop()
			}
			if err := w.db.Close(); err != nil {
				t.Error(err)
			}
		}()
		play(w)
	})
}

// wait lets time pass and all work that is due get done.
func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// message is a private message, in a chat that has its author's name.
func (w *world) message(person, text string) bot.Message {
	w.lastID++
	return bot.Message{Chat: bot.Chat{ID: person}, ID: fmt.Sprint(w.lastID), Author: person, AuthorName: person, Text: text, Sent: time.Now()}
}

func (w *world) say(person, text string) bot.Message {
	m := w.message(person, text)
	w.push(m)
	return m
}

// sayInGroup addresses lull if the text starts with @.
func (w *world) sayInGroup(person, text string) bot.Message {
	m := w.message(person, text)
	m.Chat = bot.Chat{ID: "group", Group: true}
	m.Text, m.Addressed = strings.CutPrefix(text, "@")
	w.push(m)
	return m
}

// talk says something and waits for a prompt answer.
func (w *world) talk(person, text string) bot.Message {
	m := w.say(person, text)
	wait(quiet + s)
	return m
}

func (w *world) texts(chat string) (texts []string) {
	for _, p := range w.postsIn(chat) {
		texts = append(texts, p.Text)
	}
	return texts
}

// expect checks all that a chat was sent. A want that starts with ~ need only be contained.
func (w *world) expect(chat string, want ...string) {
	w.t.Helper()
	if got := w.texts(chat); !slices.EqualFunc(got, want, matches) {
		w.t.Errorf("%s was sent\n%q, want\n%q", chat, got, want)
	}
}

func (w *world) expectLast(chat, want string) {
	w.t.Helper()
	if got := w.texts(chat); len(got) == 0 || !matches(got[len(got)-1], want) {
		w.t.Errorf("%s was sent %q, want it to end with %q", chat, got, want)
	}
}

func matches(got, want string) bool {
	part, loosely := strings.CutPrefix(want, "~")
	return got == want || loosely && strings.Contains(got, part)
}

func (w *world) expectCalls(n int) []*call {
	w.t.Helper()
	calls := w.model.history()
	if len(calls) != n {
		w.t.Fatalf("%d model calls, want %d", len(calls), n)
	}
	return calls
}

func (w *world) expectLetters(n int) []store.DeadLetter {
	w.t.Helper()
	letters := w.letters()
	if len(letters) != n {
		w.t.Fatalf("dead letters are %+v, want %d", letters, n)
	}
	return letters
}

func (w *world) letters() (letters []store.DeadLetter) {
	w.operate(func(tx *store.Tx) { letters = tx.DeadLetters(-1) })
	return letters
}

func (w *world) operate(apply func(*store.Tx)) {
	w.t.Helper()
	if err := w.db.Update(apply); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) logged(containing string) []logLine {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.log), func(l logLine) bool { return !strings.Contains(fmt.Sprint(l.message, l.attributes), containing) })
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func within(t *testing.T, what string, got, low, high time.Duration) {
	t.Helper()
	if got < low || got > high {
		t.Errorf("%s is %v, want %v to %v", what, got, low, high)
	}
}

// call is one request to a model.
type call struct {
	bot.Prompt
	n          int
	process    *process
	start, end time.Time
	cancelled  bool
}

func (c *call) burst() string { return c.Turns[len(c.Turns)-1].Text }

func (c *call) text() string {
	lines := []string{c.System}
	for _, turn := range c.Turns {
		lines = append(lines, turn.Text)
	}
	return strings.Join(lines, "\n")
}

// reaction is what a model does. By default it answers "re: " and the burst's lines, joined by +.
type reaction struct {
	takes  time.Duration
	text   string
	tokens int64
	silent bool // it streams nothing
	err    error
}

const tokensPerCall = 100

type model struct {
	name  string
	mu    sync.Mutex
	react func(*call) reaction
	calls []*call
}

func (m *model) Name() string { return m.name }

func (m *model) on(react func(*call) reaction) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.react = react
}

func (m *model) takes(d time.Duration) { m.on(func(*call) reaction { return reaction{takes: d} }) }

// failsFirst fails the first n calls.
func (m *model) failsFirst(n int, err error) {
	m.on(func(c *call) reaction {
		if c.n <= n {
			return reaction{err: err}
		}
		return reaction{}
	})
}

func (m *model) history() []*call {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.calls)
}

func (m *model) last() *call { calls := m.history(); return calls[len(calls)-1] }

func (m *model) Generate(ctx context.Context, prompt bot.Prompt) (bot.Answer, error) {
	return processModel{model: m}.Generate(ctx, prompt)
}

// processModel is a model that knows who is calling.
type processModel struct {
	*model
	process *process
}

func (m processModel) Generate(ctx context.Context, prompt bot.Prompt) (bot.Answer, error) {
	c := &call{Prompt: prompt, process: m.process, start: time.Now()}
	var r reaction
	m.mu.Lock()
	m.calls = append(m.calls, c)
	if c.n = len(m.calls); m.react != nil {
		r = m.react(c)
	}
	m.mu.Unlock()
	if r.text == "" {
		r.text = "re: " + strings.ReplaceAll(c.burst(), "\n", "+")
	}
	if r.err == nil && !r.silent && prompt.Progress != nil {
		prompt.Progress(r.text[:len(r.text)/2])
	}
	finished := pause(ctx, r.takes)
	m.mu.Lock()
	defer m.mu.Unlock()
	if c.end, c.cancelled = time.Now(), !finished; c.cancelled {
		return bot.Answer{Tokens: tokensPerCall}, ctx.Err()
	}
	return bot.Answer{Text: r.text, Tokens: cmp.Or(r.tokens, tokensPerCall)}, r.err
}
