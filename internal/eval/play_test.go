//go:build eval

package eval

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"
)

// outcome is what lull stored and sent in a case's judged turn.
type outcome struct {
	began, ended time.Time
	offered      bool     // the model was offered a mark
	replaced     bool     // an earlier answer is gone
	sent         []string // with lull's own notices
	answers      []string
	calls        []string
	facts        []string
	items        []string // on lists
	files        []string // the content of those that were sent
	reminders    []reminder
	failures     []string // the errors of dead letters
}

type reminder struct {
	due, until time.Time
	repeat     string
	isTask     bool
}

func (r reminder) String() string {
	return strings.TrimSpace(r.due.Format("Monday 2006-01-02 15:04 ") + r.repeat)
}

// play runs a case in a chat of its own. The last message follows the set-up's reply at once, so it may cross it.
func (w *world) play(c evalCase) outcome {
	chat := w.newChat(c.Group)
	text := c.Say
	if c.Page != "" {
		page := servePage(c.Page)
		defer page.Close()
		text = strings.ReplaceAll(text, "{page}", page.URL+"/"+c.Name)
	}
	for _, s := range c.Before {
		chat.prepare(s, c.Group)
	}
	earlierPosts, earlierAnswers := chat.posts(), chat.answers()
	earlierCalls := chat.calls()
	w.proxy.takeCalls()

	o := outcome{began: time.Now().In(w.zone)}
	if c.File != nil {
		chat.sendFile(*c.File, text)
	} else {
		chat.send(text, c.Group && len(c.Before) == 0)
	}
	chat.settle()
	if c.Want.Reminder != nil && c.Want.Reminder.Task {
		chat.send("/yes", false)
		chat.settle()
	}
	o.ended = time.Now()

	o.offered = slices.ContainsFunc(w.proxy.takeCalls(), func(call *modelCall) bool { return call.holds("[replace]") || call.holds("[silent]") })
	o.replaced = len(textsNotIn(chat.posts(), earlierAnswers)) > 0
	o.sent = textsNotIn(earlierPosts, chat.posts())
	o.answers = textsNotIn(earlierPosts, chat.answers())
	o.calls = chat.calls()[len(earlierCalls):]
	o.facts = chat.stored(`SELECT text FROM facts WHERE conversation = here`)
	o.items = chat.stored(`SELECT text FROM list_items WHERE conversation = here`)
	for _, post := range chat.posts() {
		o.files = append(o.files, string(post.File.Data))
	}
	o.reminders = chat.reminders()
	o.failures = chat.stored(`SELECT error FROM dead_letters WHERE conversation = here`)
	return o
}

func (c chat) prepare(s setUp, mention bool) {
	c.proxy.setScript(s.script())
	c.send(s.Say, mention)
	c.settle()
	c.proxy.setScript(nil)
	if s.Reply != "" && len(c.answers()) == 0 {
		c.t.Fatalf("the set-up %q got no answer:\n%s", s.Say, c.log())
	}
}

func (c chat) calls() []string {
	return c.stored(`SELECT tool || ' ' || arguments || ' ' || state FROM calls WHERE conversation = here ORDER BY id`)
}

func (c chat) reminders() (all []reminder) {
	for _, row := range c.stored(`SELECT format('%d %d %d %s', due, until, is_task, repeat) FROM reminders WHERE conversation = here`) {
		fields := strings.SplitN(row, " ", 4)
		all = append(all, reminder{due: c.moment(fields[0]), until: c.moment(fields[1]), isTask: fields[2] == "1", repeat: fields[3]})
	}
	return all
}

// moment reads a stored time, in which 0 means none.
func (c chat) moment(stored string) time.Time {
	milliseconds, err := strconv.ParseInt(stored, 10, 64)
	must(c.t, err)
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).In(c.zone)
}

func servePage(html string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, html)
	}))
}
