package bot_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/tool"
)

const (
	sendPlan    = `send_file {"name":"plan.txt","content":"soup"}`
	plan        = "~<document soup"
	notReceived = "did not reach the chat"
)

var uploadTooLarge = verdict{err: fmt.Errorf("%w: %w", errRefused, bot.ErrTooLarge)}

func TestUploadOutcomes(t *testing.T) {
	arrived, vanished := verdict{err: errHangUp, posted: true}, verdict{err: errHangUp}
	type outcome struct {
		verdict          verdict
		times            int
		canFind, resend  bool
		want             []string
		letters, missing int
	}
	forEach(t, map[string]outcome{
		"sent":           {want: []string{plan}},
		"rate limits":    {verdict: verdict{err: &failure.Error{Class: failure.NotYet, RetryAfter: 5 * s}}, times: 9, want: []string{plan}},
		"retryable":      {verdict: verdict{err: errDown}, times: 3, want: []string{plan}},
		"down for long":  {verdict: verdict{err: errDown}, times: 4, want: []string{"~couldn't send the file “plan.txt”"}, letters: 1, missing: 1},
		"no permission":  {verdict: uploadForbidden, times: 1, want: []string{"~not allowed"}, letters: 1, missing: 1},
		"too large":      {verdict: uploadTooLarge, times: 1, want: []string{"~too large"}, missing: 1},
		"unsure, ask":    {verdict: arrived, times: 1, want: []string{plan, "~“plan.txt” may not have reached you"}, letters: 1},
		"unsure, resend": {verdict: arrived, times: 1, resend: true, want: []string{plan, plan}},
		"unsure, found":  {verdict: arrived, times: 1, canFind: true, want: []string{plan}},
		"unsure, absent": {verdict: vanished, times: 3, canFind: true, want: []string{plan}},
	}, func(w *world, o outcome) {
		w.canFind, w.attachment.ResendUnsure = o.canFind, o.resend
		w.judgeUploads(o.times, o.verdict)
		w.onGo(sendPlan)
		w.withStudio().start()
		w.talk("ann", "go")
		equal(w.t, "whether the text has come", slices.Contains(w.texts("ann"), "done"), true)
		wait(100 * s)
		w.expectAmong("ann", append(o.want, "done")...)
		w.expectLetters(o.letters)
		w.expectStoredFiles(o.letters)
		w.talk("ann", "well?")
		w.expectInPrompt(notReceived, o.missing)
	})
}

func TestResendReachesAFileAndTheModel(t *testing.T) {
	inWorld(t, func(w *world) {
		w.judgeUploads(1, uploadForbidden)
		w.onGo(sendPlan)
		w.withStudio().start()
		w.talk("ann", "go")
		w.talk("ann", "/resend")
		w.talk("ann", "well?")
		w.expectAmong("ann", "done", "~not allowed", plan, "fine")
		w.expectInPrompt(notReceived, 0)
		w.expectLetters(0)
		w.expectStoredFiles(0)
	})
}

func TestLostFileHidesNoLostText(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(_ int, out bot.Outgoing) verdict {
			switch {
			case out.File != nil:
				return verdict{err: errRefused, takes: s}
			case out.Text == "done":
				return verdict{err: errRefused, takes: 2 * s}
			}
			return verdict{}
		}
		w.onGo(sendPlan)
		w.withStudio().start()
		w.say("ann", "go")
		wait(10 * s)
		w.expect("ann", "~plan.txt", "~/resend")
		w.expectLetters(2)
	})
}

func TestStopAndForgetReachAWaitingFile(t *testing.T) {
	forEach(t, map[string]string{"stop": "/stop", "forget": "/forget"}, func(w *world, command string) {
		w.judgeUploads(2, verdict{err: errDown})
		w.onGo(sendPlan)
		w.withStudio().start()
		w.talk("ann", "go")
		w.expectStoredFiles(1)
		w.say("ann", command)
		wait(time.Minute)
		w.expectStoredFiles(0)
		w.talk("ann", "well?")
		w.expect("ann", "done", "~", "fine")
		w.expectInPrompt(notReceived, strings.Count(command, "stop"))
	})
}

func TestTextNeverWaitsForAFileAndNothingSpins(t *testing.T) {
	forEach(t, map[string]verdict{"hangs": {takes: time.Hour, err: errDown}, "is limited": {err: &failure.Error{Class: failure.NotYet, RetryAfter: time.Hour}}},
		func(w *world, v verdict) {
			var looks atomic.Int64
			w.rules.Now = func() time.Time { looks.Add(1); return time.Now() }
			w.judgeUploads(99, v)
			w.onGo(sendPlan, `send_file {"name":"b.txt","content":"more"}`)
			w.withStudio().start()
			for _, person := range []string{"ann", "bob"} {
				w.talk(person, "go")
				w.talkInGroup(person, "@go")
			}
			wait(20 * s)
			w.talk("ann", "hello")
			w.talkInGroup("ann", "@hello")
			w.expect("ann", "done", "fine")
			w.expect("group", "done", "done", "fine")
			looks.Store(0)
			wait(10 * s)
			if n := looks.Load(); n > 200 {
				w.t.Errorf("the store read its clock %d times in ten idle seconds", n)
			}
		})
}

func TestDraftDoesNotWaitForAFile(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.EditDrafts = true
		w.judgeUploads(1, verdict{takes: time.Hour, err: errDown})
		w.onGo(sendPlan)
		w.withStudio()
		w.startWith(func(p *process, options *bot.Options) {
			c := client{w.service, p}
			options.Attachments[0].Platform = struct {
				findingUploader
				bot.Remover
				bot.Editor
			}{findingUploader{uploadingClient{c}}, remover{c}, editor{c}}
		})
		w.talk("ann", "go")
		wait(time.Minute)
		w.model.on(func(*call) reaction { return reaction{takes: 20 * s, text: slowAnswer, grows: true} })
		w.say("ann", "more")
		wait(10 * s)
		w.expect("ann", "done", "~The ")
	})
}

func TestFileAfterAQuestionLeavesRoomForAPlainYes(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		h := w.withHousehold()
		w.options.Tools.Files = true
		w.judgeUploads(1, verdict{takes: 3 * s})
		w.onGo(sendPlan, "wipe")
		st.start()
		w.talkInGroup("ann", "@go")
		wait(5 * s)
		w.talkInGroup("ann", "@yes")
		h.expectRuns("wipe")
	})
}

func TestFilesOfResultsWaitForMemory(t *testing.T) {
	inWorld(t, func(w *world) {
		var holding atomic.Int64
		w.onGo("large")
		st := w.withStudio()
		w.options.Tools.Web = []tool.Tool{{
			ToolSpec: contract.ToolSpec{Name: "large", Parameters: `{"type":"object"}`},
			Run: func(ctx context.Context, call tool.Call) (tool.Result, error) {
				err := call.ReserveForFiles(ctx, 3<<20)
				if holding.Add(1) > 2 {
					t.Error("more than 6 MiB are in memory")
				}
				defer holding.Add(-1)
				pause(ctx, 40*s)
				return tool.Result{Text: "found"}, err
			},
		}}
		st.start()
		for i := range 5 {
			w.say(fmt.Sprint("p", i), "go")
		}
		wait(5 * time.Minute)
		w.expectResults("found")
	})
}

func TestLongCodeIsAFileOrElseText(t *testing.T) {
	code := strings.Repeat("print('one more line')\n", 100) + "~~~~~~~~\n```\nend"
	forEach(t, map[string]verdict{"sent": {}, "forbidden": uploadForbidden, "too large": uploadTooLarge, "down": {err: errDown}}, func(w *world, v verdict) {
		w.longest = 2000
		w.judgeUploads(9, v)
		w.model.on(func(*call) reaction { return reaction{text: "Here:\n````python\n" + code + "\n````"} })
		w.withStudio().start()
		w.say("ann", "a script")
		wait(100 * s)
		want := "``````py\n" + code + "\n``````"
		if v.err == nil {
			want = "<document " + code + "\n>"
		}
		equal(w.t, "the chat", strings.Join(w.texts("ann"), ""), "Here:\n`code.py`"+want)
		w.expectLetters(0)
		w.expectStoredFiles(0)
	})
}

func readsFile(w *world, content string) *studio {
	st := w.withStudio()
	st.brings = []contract.Upload{{Kind: contract.Document, Name: "report.pdf", Data: []byte(content)}}
	return st
}

func TestFileOfARead(t *testing.T) {
	type brought struct {
		content string
		full    bool
		result  string
		want    []string
	}
	forEach(t, map[string]brought{
		"sent":      {content: "report", result: "~is queued", want: []string{"done", "<document report>"}},
		"empty":     {result: "~was not sent", want: []string{"done"}},
		"too large": {content: strings.Repeat("x", studioLimit+1), result: "~was not sent", want: []string{"~too large", "done"}},
		"no room":   {content: "report", full: true, result: "~No file was sent", want: []string{"~no room", "done"}},
	}, func(w *world, b brought) {
		if b.full {
			w.leaveNoRoomIn("uploads")
		}
		w.onGo("fetch")
		readsFile(w, b.content).start()
		w.talk("ann", "go")
		w.expect("ann", b.want...)
		w.expectResults(b.result)
		w.expectStoredFiles(0)
	})
}

func TestFileOfAReadGoesOnlyWithItsAnswer(t *testing.T) {
	type interruption struct {
		text string
		want []string
	}
	forEach(t, map[string]interruption{"stopped": {"/stop", []string{"~"}}, "outdated": {"and more", []string{"done", "<document report>"}}}, func(w *world, i interruption) {
		w.model.on(func(c *call) reaction {
			r := stepsOnGo("fetch")(c)
			r.takes = 2 * s
			return r
		})
		readsFile(w, "report").start()
		w.say("ann", "go")
		wait(4 * s)
		w.expect("ann")
		w.expectStoredFiles(1)
		w.say("ann", i.text)
		wait(20 * s)
		w.expect("ann", i.want...)
		w.expectStoredFiles(0)
	})
}

func TestTurnWithOnlyAFileEndsWell(t *testing.T) {
	forEach(t, map[string]string{"read": "fetch", "file": sendPlan, "picture": paintFox}, func(w *world, step string) {
		w.model.on(func(c *call) reaction {
			if len(c.results()) > 0 {
				return reaction{blank: true}
			}
			return reaction{calls: callsOf(step)}
		})
		readsFile(w, "report").start()
		w.talk("ann", "go")
		w.expectAmong("ann", "~<", "Done.")
		w.expectCalls(2)
	})
}
