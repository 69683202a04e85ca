package bot_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"lull/store"
)

const runReport = "It is sunny."

// letTasksRun is withHousehold with tasks, and a model that gives runReport in a run and "fine" to a person.
func (w *world) letTasksRun() *household {
	h := w.withHousehold()
	w.options.Tools.Tasks = true
	w.inRuns(func(*call) reaction { return reaction{} })
	return h
}

func (c *call) isOfRun() bool {
	asked := c.asked()
	return strings.Contains(asked[len(asked)-1], "has scheduled is due")
}

// inRuns sets what the model does in a run. Unless that has a text or calls, it gives runReport.
func (w *world) inRuns(react func(*call) reaction) {
	w.model.on(func(c *call) reaction {
		if !c.isOfRun() {
			return reaction{text: "fine"}
		}
		r := react(c)
		if r.text == "" && r.calls == nil {
			r.text = runReport
		}
		return r
	})
}

func (w *world) runsTake(d time.Duration) {
	w.inRuns(func(*call) reaction { return reaction{takes: d} })
}

// runsFirstCall has each run take one step before it reports.
func (w *world) runsFirstCall(step string) {
	w.inRuns(func(c *call) reaction {
		if len(c.results()) == 0 {
			return reaction{calls: callsOf(step)}
		}
		return reaction{}
	})
}

func (w *world) callsOfRuns() []*call {
	return slices.DeleteFunc(w.model.history(), func(c *call) bool { return !c.isOfRun() })
}

func (w *world) taskNumbered(id int64) (task store.Reminder) {
	w.operate(func(tx *store.Tx) { task, _ = tx.Reminders.Get(id) })
	return task
}

// shopWindow is the page that a watch looks at.
type shopWindow struct {
	mu    sync.Mutex
	text  string
	err   error
	looks int
}

func (w *world) withShopWindow(text string) *shopWindow {
	page := &shopWindow{text: text}
	w.options.Tools.Look = func(context.Context, string, time.Time) (string, error) {
		page.mu.Lock()
		defer page.mu.Unlock()
		page.looks++
		return page.text, page.err
	}
	return page
}

func (p *shopWindow) show(text string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text, p.err = text, err
}

func (p *shopWindow) lookedAt() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.looks
}
