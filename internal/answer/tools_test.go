package answer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/answer"
	"lull/internal/tool"
)

var errLost = errors.New("lost")

func TestWhatTheJournalRecordsOfACall(t *testing.T) {
	refused, unsent := &failure.Error{Class: failure.Permanent, Summary: "no"}, &failure.Error{Class: failure.NotYet, Summary: "offline"}
	for name, tc := range map[string]struct {
		call        string
		err         error
		log, result string
		acted       bool
	}{
		"a read":                    {"look", nil, "run look, done look", "ok", false},
		"a read that fails":         {"look", errLost, "run look, failed look", "Error: lost", false},
		"an effect":                 {"switch", nil, "started switch, run switch, done switch", "ok", true},
		"an effect that is refused": {"switch", refused, "started switch, run switch, failed switch", "Error: no", true},
		"an effect that never left": {"switch", unsent, "started switch, run switch, dropped switch", "Not run: offline", false},
		"an effect that is lost":    {"switch", errLost, "started switch, run switch, unknown switch", "The outcome is unknown", true},
		"a local effect":            {"remember", nil, "done remember", "kept", true},
		"no such tool":              {"fly", nil, "failed fly", "Error: there is no such tool", false},
		"broken arguments":          {`switch {"a":`, nil, "failed switch", "Error: the arguments are not one JSON object", false},
		"two objects":               {"switch {}{}", nil, "failed switch", "Error: the arguments are not one JSON object", false},
		"huge arguments":            {`switch {"a":"` + strings.Repeat("x", 12<<10) + `"}`, nil, "failed switch", "Error: the arguments are longer", false},
	} {
		inWorld(t, name, func(w *world) {
			w.toolErr = tc.err
			reply := w.reply(calls(tc.call), says("So."))
			expect(w, "log", strings.Join(w.log, ", "), tc.log)
			expect(w, "acted", reply.Acted, tc.acted)
			if got := w.results()[0]; !strings.HasPrefix(got, tc.result) {
				w.t.Errorf("the result is %q, want %q at its start", got, tc.result)
			}
		})
	}
}

func TestAnEffectThatCannotBeRecordedDoesNotRun(t *testing.T) {
	inWorld(t, "switch", func(w *world) {
		w.startErr = errLost
		_, err := w.try(calls("switch"))
		expect(w, "error", err, errLost)
		expect(w, "ran", w.ran, nil)
	})
}

func TestWhenAResultStands(t *testing.T) {
	const on, off = `switch {"on":true}`, `switch {"on":false}`
	for name, tc := range map[string]struct {
		calls, ran []string
		err        error
	}{
		"the same effect":       {calls: []string{on, on}, ran: []string{on}},
		"spelt differently":     {calls: []string{`switch { "b":1.50, "a":"<" }`, `switch {"a":"<","b":1.50}`}, ran: []string{`switch {"a":"<","b":1.50}`}},
		"a read between":        {calls: []string{on, "look", on, "look"}, ran: []string{on, "look"}},
		"an effect between":     {calls: []string{"look", on, "look"}, ran: []string{"look", on, "look"}},
		"a failed read":         {calls: []string{"look", "look"}, ran: []string{"look", "look"}, err: errLost},
		"a refused effect":      {calls: []string{on, off, on}, ran: []string{on, off}, err: &failure.Error{Class: failure.Permanent}},
		"one that never left":   {calls: []string{on, on}, ran: []string{on, on}, err: &failure.Error{Class: failure.NotYet}},
		"one of unknown result": {calls: []string{on, "remember", on}, ran: []string{on}, err: errLost},
	} {
		inWorld(t, name+", in one turn", func(w *world) {
			w.toolErr = tc.err
			w.reply(calls(tc.calls...), says("So."))
			expect(w, "ran", w.ran, tc.ran)
			expect(w, "results", len(w.results()), len(tc.calls))
		})
		inWorld(t, name+", over several", func(w *world) {
			w.toolErr = tc.err
			for _, call := range tc.calls {
				w.reply(calls(call), says("So."))
			}
			expect(w, "ran", w.ran, tc.ran)
		})
	}
}

func TestAResultCountsForTheCallsAfterIt(t *testing.T) {
	inWorld(t, "a read", func(w *world) {
		w.reply(calls("look", "switch"), says("So."))
		expect(w, "ran", w.ran, []string{"look", "switch"})
	})
	inWorld(t, "a page", func(w *world) {
		_, err := w.try(calls("browse", "look", "switch"))
		expect(w, "error", err, answer.ErrAsked)
		expect(w, "ran", w.ran, []string{"browse", "look"})
	})
	inWorld(t, "a read of a server that is no longer trusted", func(w *world) {
		w.reply(calls("look"), says("So."))
		w.tools[0].Origin = contract.FromServer
		_, err := w.try(calls("switch"))
		expect(w, "error", err, answer.ErrAsked)
	})
}

func TestACallThatIsRefusedIsAResult(t *testing.T) {
	inWorld(t, "no right", func(w *world) {
		w.offer("peek", tool.Tool{Allows: func(tool.Asker) bool { return false }})
		w.reply(calls("peek"), says("So."))
		expect(w, "log", w.log, []string{"dropped peek"})
	})
	inWorld(t, "a later message", func(w *world) {
		w.startErr = answer.ErrWroteAgain
		w.reply(calls("switch"), says("So."))
		expect(w, "ran", w.ran, nil)
		expect(w, "results", w.results(), []string{"Not run: " + answer.ErrWroteAgain.Why})
	})
}

func TestAfterAQuestion(t *testing.T) {
	const pay, said = `pay {"sum":5}`, "It costs five.\nThat is cheap."
	for name, tc := range map[string]struct {
		state    contract.CallState
		toolGone bool
		ran      []string
		result   string
	}{
		"yes":                 {state: contract.CallApproved, ran: []string{pay}, result: "ok"},
		"no":                  {state: contract.CallDeclined, result: "Not run: the person declined it, or did not say yes."},
		"yes, to a gone tool": {state: contract.CallApproved, toolGone: true, result: "Not run: " + answer.ErrNoRight.Why},
	} {
		inWorld(t, name, func(w *world) {
			_, err := w.try(says(said, pay))
			expect(w, "error", err, answer.ErrAsked)
			expect(w, "said ahead", w.saidAhead, said)

			w.job.Calls[0].State = tc.state
			if tc.toolGone {
				w.tools = w.tools[:1]
			}
			reply := w.reply(calls(pay), says("So."))
			expect(w, "ran", w.ran, tc.ran)
			expect(w, "result", w.results()[0], tc.result)
			expect(w, "shown and new text", []string{reply.Shown, reply.Text}, []string{said, "So."})
		})
	}
	inWorld(t, "the asker has written again", func(w *world) {
		w.askErr = answer.ErrWroteAgain
		w.reply(calls(pay), says("So."))
		expect(w, "log", w.log, []string{"dropped pay"})
	})
}

func TestTheLimitsOnCalls(t *testing.T) {
	inWorld(t, "rounds", func(w *world) {
		reply := w.reply(append(slices.Repeat(script{calls("look"), calls("nothing")}, w.MaxSteps/2), says("So.", "switch"))...)
		expect(w, "tools in the last round", len(w.prompts[w.MaxSteps-1].Tools), len(w.tools))
		expect(w, "tools after it", w.lastPrompt().Tools, nil)
		expect(w, "ran", w.ran, []string{"look"})
		expect(w, "tokens", reply.Tokens, 90)
	})
	inWorld(t, "circles", func(w *world) {
		w.reply(append(slices.Repeat(script{calls("look", "nothing")}, 3), says("So."))...)
		expect(w, "tools in the third round", len(w.prompts[2].Tools), len(w.tools))
		expect(w, "tools after it", w.lastPrompt().Tools, nil)
	})
	inWorld(t, "calls in a round", func(w *world) {
		w.reply(calls(slices.Repeat([]string{"look"}, 20)...), says("So."))
		expect(w, "results", len(w.results()), 16)
	})
	inWorld(t, "time", func(w *world) {
		w.offer("hang", tool.Tool{Run: func(ctx context.Context, _ tool.Call) (tool.Result, error) {
			<-ctx.Done()
			return tool.Result{}, ctx.Err()
		}})
		w.reply(calls("hang"), says("So."))
		expect(w, "results", w.results(), []string{"Error: the tool did not answer within 1m0s"})
	})
	inWorld(t, "size", func(w *world) {
		w.offer("flood", tool.Tool{Run: func(context.Context, tool.Call) (tool.Result, error) {
			return tool.Result{Text: strings.Repeat("x", 1<<20)}, nil
		}})
		w.reply(calls("flood", `flood {"a":1}`, `flood {"a":2}`), says("So."))
		if size := len(strings.Join(w.results(), "")); size > w.PromptBytes || size < w.PromptBytes/2 {
			w.t.Errorf("the results take %d bytes of %d", size, w.PromptBytes)
		}
	})
}

func TestAToolIsGivenWhatPeopleWrote(t *testing.T) {
	inWorld(t, "in a search result", func(w *world) {
		var given []string
		w.offer("search", tool.Tool{Run: func(_ context.Context, call tool.Call) (tool.Result, error) {
			given = slices.DeleteFunc(call.Given, func(text string) bool { return text == "" })
			return tool.Result{Text: "theirs and mine", Quoted: "theirs", Authors: []string{"ann"}}, nil
		}})
		w.reply(calls("search", `search {"a":1}`), says("So."))
		expect(w, "given", given, []string{"Hi.", "theirs"})
	})
}

func TestASlowToolServerHoldsNoSlot(t *testing.T) {
	inWorld(t, "while it lists its tools", func(w *world) {
		w.job.OfferTools = func(context.Context) []tool.Tool {
			time.Sleep(time.Second)
			expect(w, "holds the slot", w.holdsSlot.Load(), false)
			return nil
		}
		w.reply(says("So."))
	})
}
