package admin

import (
	"fmt"

	// Unlike html/template, this needs no reflection, which would keep 3 MB of unused methods in the binary.
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"lull/bot"
	"lull/store"
)

const icon = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E` +
	`%3Cpath d='M2 9q3-9 5-1t7 1' fill='none' stroke='%236366d9' stroke-width='2.5' stroke-linecap='round'/%3E%3C/svg%3E`

// live marks an element that the page's script replaces on each refresh.
func live(id string) g.Node { return g.Group{h.ID(id), g.Attr("data-live")} }

// spaced keeps words apart that stand in neighbouring elements.
func spaced(first, second g.Node) g.Node { return g.Group{first, g.Text(" "), second} }

func empty(text string) g.Node { return g.Group{h.Class("empty"), g.Text(text)} }

func errorText(text string) g.Node { return g.Group{h.Class("error"), g.Text(clip(text))} }

func (v view) layout() g.Node {
	verdict := v.verdict()
	return h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.Text(verdict.Headline+" · lull")),
			h.Link(h.Rel("icon"), h.Href(icon)),
			h.StyleEl(g.Raw(pageStyle)),
		),
		h.Body(
			h.Header(h.B(g.Text("lull")), h.Span(live("updated"), g.Text("Updated "+v.Now.Local().Format("15:04:05 MST")))),
			h.P(h.ID("stale"), h.Class("toast bad"), h.Role("alert"), g.Attr("hidden"), g.Text("lull is not answering. This is the last that it said.")),
			g.If(v.Outcome != "", h.P(h.ID("outcome"), h.Role("status"), g.Text(v.Outcome))),
			h.Main(
				h.Div(h.ID("overview"),
					h.Div(live("verdict"), h.Section(h.Class("card verdict "+verdict.Tone),
						h.Div(h.H1(g.Text(verdict.Headline)), h.P(g.Text(verdict.Detail))),
						h.Ul(g.Map(v.Platforms, platformItem)),
					)),
					v.counts(),
					h.Section(live("chart"), h.Class("card"), chart(v.Activity)),
					v.pendingList(),
				),
				v.letterList(),
			),
			h.Footer(spaced(h.Span(g.Text("lull "+v.Version)), h.A(h.Href("/metrics"), g.Text("Metrics")))),
			h.Script(g.Raw(pageScript)),
		),
	))
}

func platformItem(p bot.PlatformStatus) g.Node {
	tone := "bad"
	if p.State.Ready() {
		tone = "good"
	} else if p.State == bot.Connecting {
		tone = "warn"
	}
	return h.Li(h.Class(tone),
		spaced(h.B(g.Text(title(p.Platform))), h.Span(h.Class("pill"), g.Text(string(p.State)))),
		g.If(p.Error != "", h.P(errorText(p.Error))),
		g.If(p.State == bot.Stopped, h.P(errorText("Mend its set-up, then restart lull."))),
	)
}

func (v view) counts() g.Node {
	card := func(name string, n int64, hasRemark bool, remark string) g.Node {
		return h.Div(h.Class("card"), h.Dt(g.Text(name)), h.Dd(spaced(g.Text(grouped(n)), g.If(hasRemark, h.Small(g.Text(remark))))))
	}
	return h.Dl(live("counts"),
		card("Waiting messages", int64(v.WaitingMessages), v.WaitingMessages > 0, "oldest "+roughly(v.OldestWaitingSeconds)),
		card("Running turns", int64(v.RunningTurns), v.RetryingTurns > 0, fmt.Sprint(v.RetryingTurns, " retrying")),
		card("Unsent parts", int64(v.UnsentParts), v.UnsentParts > 0, "oldest "+roughly(v.OldestUnsentSeconds)),
		card("Tokens this month", v.TokensThisMonth, false, ""),
	)
}

func (v view) pendingList() g.Node {
	item := func(p store.Pending) g.Node {
		task := map[store.Kind]string{store.KindTurn: "To answer", store.KindSend: "To send"}[p.Kind]
		return h.Li(g.If(p.Failures > 0, h.Class("warn")),
			spaced(h.B(g.Text(place(p.Platform, p.Chat, p.Topic))), h.Span(h.Class("pill"), g.Text(NextStep(p, v.Now)))),
			h.P(g.Text(task), g.If(p.Failures > 0, g.Text(" · "+count(p.Failures, "failure")))),
			g.If(p.LastError != "", h.P(errorText(p.LastError))),
		)
	}
	return h.Section(live("pending"), h.Class("card"), h.H2(g.Text("Waiting or retrying")), h.Ul(
		g.Map(v.Pending, item),
		g.If(len(v.Pending) == 0, h.Li(empty("Nothing is waiting."))),
		g.If(v.MorePending, h.Li(empty("There is more. Those that failed most are shown."))),
	))
}

func (v view) letterList() g.Node {
	return h.Section(h.Class("card"),
		h.H2(live("letter-count"), g.Text("Dead letters "), g.If(v.DeadLetters > 0, h.Span(h.Class("pill warn"), g.Textf("%d", v.DeadLetters)))),
		h.Div(h.ID("letters"),
			g.Map(v.Letters, letterItem),
			g.If(len(v.Letters) == 0, h.P(empty("None. Work that lull gives up on is kept here."))),
			g.If(v.DeadLetters > len(v.Letters), h.P(empty(fmt.Sprintf("These are the newest %d of %d. ", len(v.Letters), v.DeadLetters)),
				h.Code(g.Text("lull dlq list")), g.Text(" shows them all."))),
		),
		h.P(h.ID("behind"), g.Attr("hidden"), empty("The list has changed. It catches up when no letter is open.")),
	)
}

func letterItem(l store.DeadLetter) g.Node {
	heading := map[store.Kind]string{store.KindTurn: "Not answered", store.KindSend: "Delivery not confirmed", store.KindEvent: "Unreadable event"}
	button := func(action string) g.Node {
		return h.Button(h.Class(action), h.FormAction(fmt.Sprintf("/dead-letters/%d/%s", l.ID, action)), g.Text(title(action)))
	}
	return h.Details(
		h.Summary(
			h.B(g.Textf("#%d %s", l.ID, heading[l.Kind])),
			h.Span(g.Text(place(l.Platform, l.Chat, l.Topic)+" · "+l.At.Local().Format("2 Jan 15:04"))),
			h.Span(errorText(l.Error)),
		),
		h.H3(g.Text("Payload")),
		h.Pre(h.Dir("auto"), g.Text(clip(l.Text()))),
		h.H3(g.Text(count(len(l.Attempts), "attempt"))),
		h.Ol(g.Map(l.Attempts, func(a store.Attempt) g.Node {
			return h.Li(spaced(h.Span(g.Text(a.At.Local().Format("2 Jan 15:04:05"))), h.Span(errorText(a.Error))))
		})),
		h.Form(h.Method("post"),
			g.If(l.Kind != store.KindEvent, button("replay")),
			g.If(l.Kind == store.KindEvent, h.P(g.Text("An unreadable event cannot be replayed."))),
			g.If(l.Kind == store.KindSend, h.P(g.Text("If it did arrive, the chat gets it twice."))),
			button("drop"),
		),
	)
}
