package admin

import (
	"cmp"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"lull/bot/contract"
	"lull/internal/health"
	"lull/store"
)

// tasksCard is left out while it has nothing to tell.
func (v *view) tasksCard() g.Node {
	return g.If(v.AllTasks > 0 || v.TaskOutcome.Text != "", h.Section(h.ID("tasks"), h.Class("card"),
		h.Div(h.Class("heading"), h.H2(g.Text("Tasks "), pill(grouped(int64(v.AllTasks)), "")), v.taskFilter()),
		h.Ul(h.Class("rows"), g.Map(v.Tasks, v.taskItem), g.If(len(v.Tasks) == 0, h.Li(empty("There are none.")))),
		g.If(v.lastTaskPage() > 1, v.taskPager()),
		v.outcomeNote(v.TaskOutcome),
	))
}

func (v *view) taskFilter() g.Node {
	to := address{pages: pages{page: v.Address.page}}
	if v.Address.onlyPaused != 0 {
		return link(to, "Show all", h.Rel("alternate"))
	}
	to.onlyPaused = 1
	return g.If(v.PausedTasks > 0, link(to, "Show the "+grouped(int64(v.PausedTasks))+" paused", h.Rel("alternate")))
}

// taskPager has strides of ten as well, so that each of a hundred pages is a few presses away.
func (v *view) taskPager() g.Node {
	current, last := v.Address.taskPage, v.lastTaskPage()
	offered := []int64{1, max(current-10, 1), max(current-1, 1), current, min(current+1, last), min(current+10, last), last}
	return h.Nav(h.ID("task-pages"), h.Aria("label", "Pages of tasks"), g.Map(slices.Compact(offered), func(page int64) g.Node {
		if page == current {
			return h.B(h.Aria("current", "page"), g.Text(grouped(page)))
		}
		to := v.here()
		to.taskPage = page
		return link(to, grouped(page), h.ID(fmt.Sprint("task-page-", page)), h.Rel("section"))
	}))
}

func (v *view) taskItem(t store.TaskReport) g.Node {
	creator := cmp.Or(t.Name, health.Title(t.Platform)+" "+t.Person)
	last, tone := lastRun(t.Task)
	return h.Li(h.ID(fmt.Sprint("task-", t.ID)), h.Class("task"),
		h.Div(
			spaced(h.B(h.Small(g.Textf("#%d ", t.ID)), whom(creator, place(t.Title, t.Platform, t.Chat, t.Topic))), pill(v.nextRun(t))),
			h.Details(h.Summary(h.Span(h.Class("words"), h.Dir("auto"), quoted(t.Text)))),
			g.If(t.Watch != "", h.P(g.Text("Watches "), isolated(t.Watch))),
			h.P(g.Text(v.taskTimes(t)+" · "), h.Span(h.Class(tone), g.Text(last)), g.Text(" · "+count(int(t.Tokens), "token"))),
		),
		v.taskButtons(t),
	)
}

// nextRun returns when a task runs next, and the class for that in the style sheet.
func (v *view) nextRun(t store.TaskReport) (words, tone string) {
	switch {
	case t.HasEnded():
		return "ended", ""
	case t.Paused:
		return "paused", "warn"
	case t.Repeat == store.Hook:
		return "when called", ""
	}
	return v.when(t.Due), ""
}

func (v *view) taskTimes(t store.TaskReport) string {
	times := health.Title(cmp.Or(wordRepeat(t.Repeat), "once"))
	if t.Repeat == store.Hook {
		times = fmt.Sprintf("POST /tasks/%d/run", t.ID)
	}
	if !t.Until.IsZero() {
		times += " until " + v.when(t.Until)
	}
	if t.HasOpenRun {
		times += " · A run is waiting or under way"
	}
	return times
}

// lastRun returns how a task's last run ended, and the class for that in the style sheet.
func lastRun(t store.Task) (words, tone string) {
	switch t.Outcome {
	case contract.RunSpoke:
		return "Last run spoke", "good"
	case contract.RunSilent:
		return "Last run had nothing to say", ""
	case contract.RunUnchanged:
		return "Last run found no change", ""
	case contract.RunFailed:
		if t.Failures > 1 {
			return fmt.Sprintf("Last %d runs failed", t.Failures), "bad"
		}
		return "Last run failed", "bad"
	case contract.RunRefused:
		return "Last run was refused by a limit", "warn"
	case contract.RunBarred:
		return "Last run was refused, as its creator had lost access or tasks were off", "warn"
	}
	return "No run has ended yet", ""
}

func (v *view) taskButtons(t store.TaskReport) g.Node {
	button := func(action, label string, more ...g.Node) g.Node {
		return h.Button(h.FormAction(fmt.Sprintf("/tasks/%d/%s", t.ID, action)+v.here().query()), g.Group(more), g.Text(label))
	}
	toggle := button("pause", "Pause")
	if t.Paused {
		toggle = button("resume", "Resume")
	}
	return h.Form(h.Method("post"),
		button("run-now", "Run now"),
		g.If(!t.HasEnded(), toggle),
		button("delete", "Delete", h.Class("drop"), h.Data("confirm", fmt.Sprintf("Delete task %d, and stop its runs?", t.ID))),
	)
}
