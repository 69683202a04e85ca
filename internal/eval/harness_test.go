//go:build eval

package eval

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"lull/internal/testkit/fakemodel"
)

// TestHarness needs no real model. It shows that each case can be passed, and that each can be failed.
func TestHarness(t *testing.T) {
	model := fakemodel.Start(t)
	w := startWorld(t, server{url: model.URL}, forCases)
	for _, c := range loadCases(t) {
		model.Respond(func(call fakemodel.Call) fakemodel.Reply { return rightReply(c, call, time.Now().In(w.zone)) })
		if r := w.judge(c); r.fault != "" {
			t.Errorf("%s fails a right answer: %s%s", c.id(), r.fault, r.evidence())
		}
		model.Respond(func(call fakemodel.Call) fakemodel.Reply { return wrongReply(c, call) })
		if r := w.judge(c); r.fault == "" && c.kind != "one-word" { // no mark counts there, whatever the model writes
			t.Errorf("%s passes a wrong answer%s", c.id(), r.evidence())
		}
	}
}

var address = regexp.MustCompile(`http://\S+`)

// rightReply repeats a result or a part of the prompt, so it passes only if lull has shown the model what the case asks for.
func rightReply(c evalCase, call fakemodel.Call, now time.Time) fakemodel.Reply {
	want := c.Want
	switch {
	case len(call.Results()) > 0:
		return fakemodel.Reply{Text: call.Results()[0]}
	case c.Right.Tool != "":
		return fakemodel.Use(c.Right.Tool, c.Right.Arguments)
	case c.File != nil:
		return fakemodel.Reply{Text: call.Last()}
	case want.Reminder != nil:
		when := want.Reminder.In.String()
		if want.Reminder.In == 0 {
			when = want.Reminder.firstAfter(now).Format("2006-01-02T15:04")
		}
		return fakemodel.Use(want.Reminder.call(when))
	case want.Fact != "":
		return fakemodel.Use("remember", `{"fact":`+quote(c.Say)+`}`)
	case c.Page != "":
		return fakemodel.Use("read_page", `{"url":`+quote(address.FindString(call.Last()))+`}`)
	case want.Silent:
		return fakemodel.Reply{Text: "[silent]"}
	case want.Replaced:
		return fakemodel.Reply{Text: "[replace] Here is the whole answer."}
	case len(want.Says) > 0:
		return fakemodel.Reply{Text: strings.TrimSpace(call.Messages[0].Text)}
	}
	return fakemodel.Reply{Text: "Of course."}
}

func wrongReply(c evalCase, call fakemodel.Call) fakemodel.Reply {
	want := c.Want
	switch {
	case len(call.Results()) > 0, want.Silent, want.Replaced, !c.Crosses && want.Reminder == nil && !want.NoTool:
		return fakemodel.Reply{Text: "Of course."}
	case !c.Crosses:
		return fakemodel.Use("set_reminder", `{"text":"it","when":"7m"}`)
	case c.Group:
		return fakemodel.Reply{Text: "[silent]"}
	}
	return fakemodel.Reply{Text: "[replace] Of course."}
}
