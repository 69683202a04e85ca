package admin

import (
	"cmp"
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"lull/internal/health"
	"lull/store"
)

// lettersCard lists the letters as they were written, so that replaying from the top answers them in order.
func (v *view) lettersCard() g.Node {
	offersAll := v.DeadLetters > 1 && len(v.Plan.Replayed) > 0
	return h.Section(h.ID("letters"), h.Class("card"),
		h.Div(h.Class("heading"),
			h.H2(g.Text("Dead letters "), g.If(v.DeadLetters > 0, pill(grouped(int64(v.DeadLetters)), "warn"))),
			g.If(offersAll, v.replayAllForm()),
		),
		g.If(offersAll && v.Plan.Unsure() > 0, h.P(h.ID("unsure"), h.Small(g.Text(WordUnsure(v.Plan))))),
		g.Map(v.Letters, v.letterItem),
		g.If(len(v.Letters) == 0, h.P(empty("There are none. Work that lull gives up on is kept here."))),
		g.If(v.lastPage() > 1, v.pager()),
		v.outcomeNote(v.Outcome),
	)
}

func (v *view) outcomeNote(o outcome) g.Node {
	return g.If(o.Text != "", h.Div(h.ID("outcome"), h.Class(o.Tone), h.Role("status"),
		h.Div(h.P(g.Text(o.Text)), g.If(o.Error != "", unfolding(o.Error))),
		link(v.here(), "Close"),
	))
}

func (v *view) replayAllForm() g.Node {
	question := "Replay all " + count(v.DeadLetters, "dead letter") + ", in the order written?"
	if len(v.Plan.Left) > 0 {
		question = fmt.Sprintf("Replay %d of the %s, in the order written?", len(v.Plan.Replayed), count(v.DeadLetters, "dead letter"))
	}
	question = strings.TrimSpace(question + " " + WordUnsure(v.Plan))
	all := address{pages: v.Address.pages, subject: subject{through: v.NewestLetter}}
	return h.Form(h.Method("post"),
		h.Button(h.ID("replay-all"), h.FormAction("/dead-letters/replay"+all.query()), h.Data("confirm", question), g.Text("Replay all")))
}

// link is followed by the script, without leaving the page.
func link(to address, text string, more ...g.Node) g.Node {
	return h.A(h.Class("here"), h.Href(to.String()), g.Group(more), g.Text(text))
}

func (v *view) pager() g.Node {
	page, earlier, later := v.Address.page, v.here(), v.here()
	earlier.page, later.page = page-1, page+1
	return h.Nav(h.ID("pager"), h.Aria("label", "Pages of dead letters"),
		h.Span(g.If(page > 1, link(earlier, "Earlier", h.Rel("prev")))),
		h.Span(g.Textf("%d–%d of %d", v.lettersBefore()+1, v.lettersBefore()+len(v.Letters), v.DeadLetters)),
		h.Span(g.If(page < v.lastPage(), link(later, "Later", h.Rel("next")))),
	)
}

func (v *view) letterItem(l letterView) g.Node {
	content := l.Content()
	name := l.Name
	if name == "" && len(content.Messages) > 0 { // an older lull kept no other names
		name = content.Messages[0].Name
	}
	verdict := Verdict(l.DeadLetter)
	if task := v.Heads[l.ID].Task; task != 0 {
		verdict = fmt.Sprintf("A run of task %d failed", task)
	}
	return h.Details(h.ID(fmt.Sprint("letter-", l.ID)), h.Class("letter"), g.If(v.Address.whole == l.ID, g.Attr("open")),
		h.Summary(
			spaced(h.B(whom(name, place(l.Title, l.Platform, l.Chat, l.Topic))), h.Small(g.Textf("#%d · %s · %s", l.ID, verdict, v.when(l.At)))),
			errorText(l.Error),
		),
		v.letterWords(l.ID, content),
		g.If(len(content.Calls) > 0, h.H3(g.Text(count(len(content.Calls), "tool call")))),
		v.letterCalls(l.ID, content),
		h.H3(g.Text(count(len(l.Attempts), "attempt"))),
		h.Ol(g.Map(l.Attempts, func(a store.Attempt) g.Node {
			return h.Li(spaced(h.Small(g.Text(a.At.In(v.Now.Location()).Format("2 Jan 15:04:05"))), errorText(a.Error)))
		})),
		v.letterButtons(l),
	)
}

func (v *view) letterWords(id int64, content store.LetterContent) g.Node {
	var lines g.Group
	if text := cmp.Or(content.Text, content.Raw); text != "" {
		lines = append(lines, v.words(id, text))
	}
	for _, m := range content.Messages {
		lines = append(lines, h.Small(isolated(m.Name)), g.If(m.Quote != "", h.BlockQuote(v.words(id, m.Quote))), v.words(id, m.Text))
		for _, file := range m.Files {
			lines = append(lines, h.P(h.Small(g.Textf("Attached %s ", file.Kind), isolated(file.Name))))
		}
	}
	return h.Div(h.Class("payload"), lines)
}

func (v *view) letterCalls(id int64, content store.LetterContent) (calls g.Group) {
	for _, call := range content.Calls {
		calls = append(calls, h.Div(h.Class("payload call"),
			spaced(h.B(isolated(call.Tool)), pill(callState(call.State))),
			v.words(id, call.Arguments),
			g.If(call.Result != "", g.Group{h.Small(g.Text("Result")), v.words(id, call.Result)}),
		))
	}
	return calls
}

// words shows a text of a letter, each line in its own direction. A very long one is cut until all of it is asked for.
func (v *view) words(letter int64, text string) g.Node {
	start := fmt.Sprintf("%.*s", textShown, text)
	if start == text || v.Address.whole == letter {
		return h.P(h.Class("words"), h.Dir("auto"), quoted(text))
	}
	return g.Group{
		h.P(h.Class("words"), h.Dir("auto"), quoted(start+"…")),
		h.P(link(address{pages: v.Address.pages, whole: letter}, "Show all of it")),
	}
}

func (v *view) letterButtons(l letterView) g.Node {
	button := func(action string, more ...g.Node) g.Node {
		target := fmt.Sprintf("/dead-letters/%d/%s", l.ID, action) + v.here().query()
		return h.Button(h.Class(action), h.FormAction(target), g.Group(more), g.Text(health.Title(action)))
	}
	remark := l.Obstacle
	if remark == "" && l.Unsure {
		remark = MayDouble
	}
	return h.Form(h.Method("post"),
		g.If(l.Obstacle == "", button("replay")),
		h.Small(g.Text(remark)),
		button("drop", h.Data("confirm", "Erase this dead letter and its text?")),
	)
}
