package admin

import (
	// Unlike html/template, this needs no reflection, which would keep 3 MB of unused methods in the binary.
	"fmt"
	"hash/fnv"
	"regexp"
	"sync"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"lull/bot/stats"
	"lull/internal/health"
	"lull/store"
)

const icon = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E` +
	`%3Cpath d='M2 9q3-9 5-1t7 1' fill='none' stroke='%236366d9' stroke-width='2.5' stroke-linecap='round'/%3E%3C/svg%3E`

// The script knows an element by its ID from one refresh to the next, and so keeps it open and in its place.
func (v *view) layout() g.Node {
	return h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.Text(v.Health.Headline+" · lull")),
			h.Link(h.Rel("icon"), h.Href(icon)),
			h.StyleEl(g.Raw(pageStyle)),
		),
		h.Body(
			h.Header(h.B(g.Text("lull")), h.Span(h.ID("updated"), g.Text("Updated "+v.Now.Format("15:04:05 MST")))),
			h.P(h.ID("stale"), h.Role("alert"), g.Attr("hidden")),
			h.Main(h.ID("main"),
				v.verdict(),
				v.counts(),
				v.pendingCard(),
				h.Section(h.ID("chart"), h.Class("card"), chart(v.Activity, v.Now.Location())),
				v.lettersCard(),
				v.tasksCard(),
				h.Div(h.ID("people"), v.usageCard(), v.remindersCard(), v.callsCard()),
			),
			h.Footer(spaced(h.Span(g.Text("lull "+v.Version)), h.A(h.Href("/metrics"), g.Text("Metrics")))),
			h.Script(g.Raw(pageScript)),
		),
	))
}

func toneOf(level health.Level) string {
	return [...]string{"good", "warn", "bad"}[level.Severity()]
}

func (v *view) verdict() g.Node {
	problem := func(p health.Problem) g.Node { return h.Li(h.Class(toneOf(p.Level)), quoted(p.Detail)) }
	return h.Section(h.ID("verdict"), h.Class("card "+toneOf(v.Health.Level)),
		h.Div(
			h.H1(g.Text(v.Health.Headline)),
			h.Ul(h.ID("problems"),
				g.Map(v.Health.Problems, problem),
				g.If(len(v.Health.Problems) == 0, h.Li(g.Text("lull is listening, and nothing needs you."))),
			),
			v.tryNowForm(),
		),
		h.Ul(h.ID("platforms"), g.Map(v.Platforms, platformItem)),
	)
}

func platformItem(p stats.Platform) g.Node {
	tone := "bad"
	if p.State.Ready() {
		tone = "good"
	} else if p.State == stats.Connecting {
		tone = "warn"
	}
	return h.Li(spaced(h.B(g.Text(health.Title(p.Platform))), pill(string(p.State), tone)))
}

func (v *view) counts() g.Node {
	card := func(name string, n int64, hasRemark bool, remark string) g.Node {
		return h.Div(h.Class("card"), h.Dt(g.Text(name)), h.Dd(spaced(g.Text(grouped(n)), g.If(hasRemark, h.Small(g.Text(remark))))))
	}
	return h.Dl(h.ID("counts"),
		card("Waiting messages", int64(v.WaitingMessages), v.WaitingMessages > 0, "oldest "+roughly(v.OldestWaitingSeconds)),
		card("Running turns", int64(v.RunningTurns), v.RetryingTurns > 0, fmt.Sprint(v.RetryingTurns, " retrying")),
		card("Unsent parts", int64(v.UnsentParts), v.UnsentParts > 0, "oldest "+roughly(v.OldestUnsentSeconds)),
		card("Tokens this month", v.TokensThisMonth, v.Limits.TokensPerMonth > 0, "of "+grouped(v.Limits.TokensPerMonth)),
	)
}

func (v *view) pendingCard() g.Node {
	return h.Section(h.ID("pending"), h.Class("card"), h.H2(g.Text("Waiting or retrying")), h.Ul(h.Class("rows"),
		g.Map(firstRows(v.Pending), v.pendingItem),
		g.If(len(v.Pending) == 0, h.Li(empty("Nothing is waiting."))),
		g.If(len(v.Pending) > rowsShown, h.Li(empty("There is more. Those that failed most are shown, and the runs of tasks come last."))),
	))
}

func (v *view) pendingItem(p store.Pending) g.Node {
	task, tone := "To answer", ""
	if p.Kind == store.KindSend {
		task = "To send"
	} else if p.Task != 0 {
		task = fmt.Sprint("To run task ", p.Task)
	}
	if p.Failures > 0 {
		task, tone = task+" · "+count(p.Failures, "failure"), "warn"
	} else if p.Late {
		task, tone = task+" · late", "warn"
	}
	key := fnv.New64()
	fmt.Fprintln(key, p.Kind, p.Platform, p.Chat, p.Topic, p.Name, p.Task)
	return h.Li(h.ID(fmt.Sprintf("work-%x", key.Sum64())),
		spaced(h.B(whom(p.Name, place(p.Title, p.Platform, p.Chat, p.Topic))), pill(NextStep(p, v.Now), tone)),
		h.P(g.Text(task)),
		g.If(p.LastError != "", unfolding(p.LastError)),
	)
}

func firstRows[T any](all []T) []T { return all[:min(len(all), rowsShown)] }

// spaced keeps words apart that stand in neighbouring elements.
func spaced(first, second g.Node) g.Node { return g.Group{first, g.Text(" "), second} }

func empty(text string) g.Node { return g.Group{h.Class("empty"), g.Text(text)} }

func pill(text, tone string) g.Node { return h.Span(h.Class("pill "+tone), g.Text(text)) }

// stack matches a character with so many combining marks that it is taller than its line.
var stack = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\n\pM]?[\p{Mn}\p{Me}\x{200C}\x{200D}]{4,}`) })

// quoted is text that lull did not write. Stacked marks are boxed in, or they would draw over other lines.
func quoted(text string) (nodes g.Group) {
	var done int
	for _, at := range stack().FindAllStringIndex(text, -1) {
		nodes = append(nodes, g.Text(text[done:at[0]]), h.Span(h.Class("stack"), g.Text(text[at[0]:at[1]])))
		done = at[1]
	}
	return append(nodes, g.Text(text[done:]))
}

// isolated keeps someone's words in their own direction, whatever stands beside them.
func isolated(text string) g.Node { return g.El("bdi", quoted(text)) }

func errorText(text string) g.Node { return h.Span(h.Class("error"), quoted(text)) }

// unfolding shows two lines of a text, and all of it once it is opened.
func unfolding(text string) g.Node {
	return h.Details(h.Class("unfolding"), h.Summary(errorText(text)))
}

// whom names a person, and their chat if that has another name.
func whom(name, chat string) g.Node {
	if name == "" || name == chat {
		return isolated(chat)
	}
	return g.Group{isolated(name), g.Text(" in "), isolated(chat)}
}

// when words a moment in the bot's zone, with the year if that is not the present one.
func (v *view) when(t time.Time) string {
	t = t.In(v.Now.Location())
	if t.Year() != v.Now.Year() {
		return t.Format("2 Jan 2006 15:04")
	}
	return t.Format("2 Jan 15:04")
}
