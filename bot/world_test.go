package bot_test

import (
	"fmt"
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
	path := plainDatabase.copy(t)
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, path: path, service: newService("chat"), model: &model{name: "small"}}
		w.services, w.attachment.Allow = []*service{w.service}, []string{"everyone"}
		w.rules = store.Options{
			Window: debounce.Rule{Quiet: quiet, MaxWait: maxWait}, MaxRestarts: 2, LeaseTTL: leaseTTL,
			Now: func() time.Time { return time.Now().Add(time.Duration(w.skew.Load())) },
		}
		w.options = bot.Options{Zone: time.UTC, Concurrency: 8, RetrySchedule: []time.Duration{2 * s, 10 * s, 60 * s}, ShutdownTimeout: 30 * s}
		var err error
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

// push delivers events, and lets lull do all that they cause at once. The next event so races with none of that work.
func (w *world) push(events ...bot.Event) {
	w.service.push(events...)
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

// edit changes a message's text.
func (w *world) edit(m bot.Message, text string) {
	m.Text, m.Edited = text, true
	w.push(m)
}

// press is a person pressing the button with this label on a post.
func (w *world) press(person string, p post, label string) {
	w.t.Helper()
	i := slices.IndexFunc(p.Buttons, func(b bot.Button) bool { return b.Label == label })
	if i < 0 {
		w.t.Fatalf("%q has the buttons %v, want one labelled %q", p.Text, p.Buttons, label)
	}
	m := w.message(person, p.Buttons[i].Command)
	m.Chat, m.Addressed = p.Chat, true
	w.push(m)
}

// lastPost is the newest message that a chat shows.
func (w *world) lastPost(chat string) post {
	w.t.Helper()
	shown := w.shownIn(chat)
	if len(shown) == 0 {
		w.t.Fatalf("%s shows nothing", chat)
	}
	return shown[len(shown)-1]
}

func (w *world) texts(chat string) []string { return textsOf(w.postsIn(chat)) }

func textsOf(posts []post) (texts []string) {
	for _, p := range posts {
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

// expectShown is expect for what the chat shows now, after removals and edits.
func (w *world) expectShown(chat string, want ...string) {
	w.t.Helper()
	if got := textsOf(w.shownIn(chat)); !slices.EqualFunc(got, want, matches) {
		w.t.Errorf("%s shows\n%q, want\n%q", chat, got, want)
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
	w.operate(func(tx *store.Tx) { letters = tx.Letters.Newest(-1) })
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

// showTyping is a person typing, which shows for ten seconds.
func (w *world) showTyping(chat bot.Chat, person string) {
	w.push(bot.Typing{Chat: chat, Author: person, Lasts: 10 * s})
}

// expectHistory checks what the model is given, after a pause, before ann's next message.
func (w *world) expectHistory(want ...string) {
	w.t.Helper()
	wait(time.Minute)
	w.model.takes(0)
	w.talk("ann", "and now?")
	var got []string
	for _, turn := range w.model.last().Turns {
		got = append(got, withoutStamps(turn.Text))
	}
	if got = got[:len(got)-1]; !slices.EqualFunc(got, want, matches) {
		w.t.Errorf("the history is\n%q, want\n%q", got, want)
	}
}

// expectPrompt has a bystander ask in private, and checks how long the answer takes at most.
func (w *world) expectPrompt(person string, longest time.Duration) {
	w.t.Helper()
	w.say(person, "quick")
	wait(longest)
	w.expect(person, "re: quick")
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
