package answer_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/answer"
	"lull/internal/tool"
)

func tokensIn(p contract.Prompt) int64 {
	bulk := contract.BulkOf(p.System)
	for _, turn := range p.Turns {
		bulk = bulk.Plus(contract.BulkOf(turn.Text))
		for _, c := range turn.Calls {
			bulk = bulk.Plus(contract.BulkOf(c.Result))
		}
	}
	return contract.EstimateTokens(contract.Rates{}.Size(bulk))
}

func TestALearntContextIsACeiling(t *testing.T) {
	for name, tc := range map[string]struct {
		context, configured int
		document            string
		least, most         int64
	}{
		"talk in a huge context":        {context: 1_000_000, least: 2000, most: 16384},
		"a document in a huge one":      {context: 1_000_000, document: "A line of words. ", least: 25000, most: 65536},
		"figures in a small one":        {context: 4096, document: "104.52,9921.07\n", least: 500, most: 1500},
		"Malayalam in a small one":      {context: 4096, document: "മലയാളം ", least: 500, most: 1500},
		"a configured size comes first": {context: 1_000_000, configured: 3072, document: "A line of words. ", least: 500, most: 1500},
	} {
		inWorld(t, name, func(w *world) {
			w.context = tc.context
			if tc.configured != 0 {
				w.ReplyTokens = 0
			}
			if tc.document == "" {
				w.addHistory(100, 1000)
			} else {
				w.attach(contract.Document, "a", strings.Repeat(tc.document, 20000))
			}
			w.reply(says("So."))
			if got := tokensIn(w.lastPrompt()); got < tc.least || got > tc.most {
				w.t.Errorf("the prompt has %d tokens", got)
			}
		})
	}
	inWorld(t, "a result full of figures", func(w *world) {
		w.offer("table", tool.Tool{Run: func(context.Context, tool.Call) (tool.Result, error) {
			return tool.Result{Text: strings.Repeat("1,2\n", 5000)}, nil
		}})
		w.reply(calls("table"), says("So."))
		expect(w, "it fits", tokensIn(w.lastPrompt()) < 2000, true)
	})
}

func TestAConfiguredSizeKeepsTheCeilingUnlessItIsLarger(t *testing.T) {
	for told, want := range map[int]int{4096: 3584, 2048: 0} {
		inWorld(t, fmt.Sprint(told), func(w *world) {
			w.context, w.ReplyTokens = told, 0
			w.reply(says("So."))
			expect(w, "the ceiling", w.Capacity(w.Models.Chosen("")).Ceiling, want*contract.BytesPerToken)
		})
	}
}

func TestTheLossOfToolsIsLogged(t *testing.T) {
	for _, remedy := range []failure.Remedy{failure.DropTools, failure.Shrink} {
		inWorld(t, fmt.Sprint(remedy), func(w *world) {
			var warned string
			w.Warn = func(message string, _ ...any) { warned += message }
			w.reply(refuses(remedy), says("So."))
			expect(w, warned, strings.Contains(warned, "tools") && w.lastPrompt().Tools == nil, true)
		})
	}
}

func (w *world) serve(reports int, description string) {
	w.tools = w.tools[:1]
	for n := range reports {
		w.offer(fmt.Sprint("port__report_", n), tool.Tool{Server: "port", ToolSpec: contract.ToolSpec{Description: description}})
	}
	w.offer("port__tides", tool.Tool{Server: "port", ToolSpec: contract.ToolSpec{Description: "Gives the times of high water."}})
	w.offer("port__book", tool.Tool{Server: "port", ToolSpec: contract.ToolSpec{Description: "Books a berth."}, Effect: true, Confirm: tool.Always})
}

func (w *world) offeredNames() string {
	var names []string
	for _, spec := range w.lastPrompt().Tools {
		names = append(names, spec.Name)
	}
	return strings.Join(names, " ")
}

func TestManyToolsAreFoundWhenNeeded(t *testing.T) {
	wordy := strings.Repeat("Gives a report. ", 25)
	inWorld(t, "a few are offered as they are", func(w *world) {
		w.serve(1, wordy)
		w.reply(says("So."))
		expect(w, "offered", w.offeredNames(), "look port__report_0 port__tides port__book")
	})
	inWorld(t, "so are many in a large context", func(w *world) {
		w.context = 128_000
		w.serve(40, wordy)
		w.reply(says("So."))
		expect(w, "offered", len(w.lastPrompt().Tools), 43)
	})
	inWorld(t, "but never more than a request may have", func(w *world) {
		w.context = 128_000
		w.serve(contract.MaxTools, "")
		w.reply(says("So."))
		expect(w, "offered", w.offeredNames(), "look find_tools")
	})
	inWorld(t, "what is found is offered, within a share of the context", func(w *world) {
		w.serve(40, wordy)
		w.reply(calls(`find_tools {"query":"report"}`), calls(`find_tools {"query":"high waters"}`), calls("port__tides"), says("So."))
		expect(w, "the summary", strings.HasSuffix(w.prompts[0].Tools[1].Description, "port has 42, such as report_0, report_1, report_2"), true)
		expect(w, "offered", w.offeredNames(), "look find_tools port__tides port__report_0 port__report_1 port__report_2 port__report_3 port__report_4")
		expect(w, "ran", w.ran, []string{"port__tides"})
	})
	inWorld(t, "a found tool still asks, and is there in the burst's next turn", func(w *world) {
		w.serve(40, wordy)
		_, err := w.try(calls(`find_tools {"query":"berth"}`), calls("port__book"))
		expect(w, "error", err, answer.ErrAsked)
		w.job.Calls[1].State = contract.CallApproved
		w.reply(says("So."))
		expect(w, "offered", w.offeredNames(), "look find_tools port__book")
		expect(w, "results", w.results(), []string{"You can now call: port__book", "ok"})
	})
	inWorld(t, "a search in vain gives the names", func(w *world) {
		w.serve(40, wordy)
		w.reply(calls(`find_tools {"query":"marea"}`), says("So."))
		expect(w, "names", strings.HasSuffix(w.results()[0], "port__tides, port__book"), true)
	})
}
