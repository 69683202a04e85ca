package admin

import (
	"cmp"
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"lull/internal/clip"
	"lull/internal/health"
	"lull/store"
)

const reminderChars = 200

// listCard is left out while its list is empty.
func listCard[T any](id, heading string, rows []T, item func(T) g.Node, rest string) g.Node {
	return g.If(len(rows) > 0, h.Section(h.ID(id), h.Class("card"),
		h.H2(g.Text(heading)),
		h.Ul(h.Class("rows"), g.Map(rows, item), g.If(rest != "", h.Li(empty(rest)))),
	))
}

func (v *view) usageCard() g.Node {
	var rest string
	if len(v.Spenders) > rowsShown {
		rest = "The others have used less."
	}
	return listCard("usage", "Who uses how much", firstRows(v.Spenders), v.spenderItem, rest)
}

func (v *view) spenderItem(s store.Spender) g.Node {
	name := cmp.Or(s.Name, health.Title(s.Platform)+" "+s.Person)
	if s.Person == "" {
		name = "lull's own calls"
	}
	today, tone := fmt.Sprintf("%d today", s.Today.Replies), ""
	if v.HasDailyLimit(s) {
		today = fmt.Sprintf("%d of %d today", s.Today.Replies, v.Limits.RepliesPerDay)
		if s.Today.Replies >= int64(v.Limits.RepliesPerDay) {
			tone = "warn"
		}
	}
	month := count(int(s.Month.Replies), "answer") + " and " + grouped(s.Month.Tokens) + " tokens this month"
	if budget := v.Limits.TokensPerMonth; budget > 0 {
		month += fmt.Sprintf(", %d%% of the budget", 100*s.Month.Tokens/budget)
	}
	return h.Li(
		spaced(h.B(isolated(name), g.If(v.IsOwner(s), h.Small(g.Text(" owner")))), g.If(s.Person != "", pill(today, tone))),
		h.P(g.Text(month)),
		h.Meter(h.Aria("label", "Share of this month's tokens"),
			h.Value(fmt.Sprint(s.Month.Tokens)), h.Max(fmt.Sprint(max(v.Limits.TokensPerMonth, v.TokensThisMonth, 1)))),
	)
}

func (v *view) remindersCard() g.Node {
	var rest string
	if later := v.AllReminders - len(v.Reminders); later > 0 {
		rest = "And " + count(later, "later one") + "."
	}
	return listCard("reminders", "Pending reminders", v.Reminders, func(r store.ReminderOrCall) g.Node {
		due := v.when(r.At)
		if r.Repeat != "" {
			due += " · " + wordRepeat(r.Repeat)
		}
		return h.Li(
			spaced(h.B(errandFor(r)), pill(due, "")),
			h.P(h.Dir("auto"), quoted(clip.Line(r.Text, reminderChars))),
		)
	}, rest)
}

func (v *view) callsCard() g.Node {
	return listCard("calls", "Recent tool calls", v.Calls, func(c store.ReminderOrCall) g.Node {
		return h.Li(h.ID(fmt.Sprint("call-", c.ID)),
			spaced(h.B(isolated(c.Tool)), pill(callState(c.State))),
			h.P(errandFor(c), g.Text(" · "+v.when(c.At))),
			unfolding(clip.Line(c.Text, textShown)),
		)
	}, "")
}

func errandFor(e store.ReminderOrCall) g.Node {
	return whom(e.Name, place(e.Title, e.Platform, e.Chat, e.Topic))
}
