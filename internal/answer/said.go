package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rivo/uniseg"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/prompt"
	"lull/internal/tool"
)

// What the model writes before a call is a part of its answer. The journal keeps it with the
// call. It goes out with the rest, or ahead of a question or an apology if one of those comes first.

// shortLine is the width, in columns, of the longest line that may be mere narration.
const shortLine = 80

// announcement matches a line that points ahead. It knows only English words, so in other languages more is kept.
var announcement = sync.OnceValue(func() *regexp.Regexp {
	const opening = `^\W*((sure|ok|okay|alright|certainly|of course|got it)\W+)?`
	const intent = `(let me|i['’]ll|i will|i['’]m going to|(one|just a) (moment|sec|second)|hold on|checking|(setting|saving|noting) (an?|the|that|this|it|your))\b`
	return regexp.MustCompile(`(?i)` + opening + intent + `|(:|：|…|\.\.\.)$`)
})

func isShortLine(text string) bool {
	return !strings.Contains(text, "\n") && uniseg.StringWidth(text) <= shortLine
}

func announces(text string) bool { return isShortLine(text) && announcement().MatchString(text) }

// isNarration holds for a short line that announces a call, and for any short line before a read,
// since the model has not seen the result yet. Before an effect, a short line may be the whole answer.
func (w *work) isNarration(c contract.Call) bool {
	t, _ := w.tool(c.Tool)
	return announces(c.Said) || isShortLine(c.Said) && !t.For(c.Arguments).Effect
}

// repeats reports whether later text says the same again. A lone word or number may be in it by chance.
func repeats(later, said string) bool {
	return said == "" || later == said || strings.Contains(said, " ") && strings.Contains(later, said)
}

// join puts what the model said before some calls ahead of its last words. It leaves out what the model
// says again, and narration that more text follows. With goesOn, more follows the last words too.
func (w *work) join(calls []contract.Call, last string, goesOn bool) string {
	text := last
	for _, c := range slices.Backward(calls) {
		isFollowed := goesOn || text != ""
		if repeats(text, c.Said) || isFollowed && w.isNarration(c) {
			continue
		}
		text = strings.TrimSpace(c.Said + "\n\n" + text)
	}
	return text
}

// callsShown returns the calls whose text the chat has been sent, or else the others.
func (w *work) callsShown(shown bool) []contract.Call {
	return slices.DeleteFunc(slices.Clone(w.Calls), func(c contract.Call) bool { return c.Shown != shown })
}

// saidAhead is what goes out ahead of a question about the next call, or of an apology.
func (w *work) saidAhead(next ...contract.Call) string {
	return w.join(append(w.callsShown(false), next...), "", true)
}

// draft is the answer as far as it is written. It stays empty while the model has nothing new to show.
func (w *work) draft(soFar string) string {
	if soFar == "" {
		return ""
	}
	return w.join(w.callsShown(false), prompt.WithoutStamp(soFar), false)
}

// lastRound returns the calls of the model's latest response.
func (w *work) lastRound() []contract.Call {
	start := len(w.Calls)
	for start > 0 && w.Calls[start-1].Round == w.Calls[len(w.Calls)-1].Round {
		start--
	}
	return w.Calls[start:]
}

func (w *work) hasAnswered() bool {
	return slices.ContainsFunc(w.Calls, func(c contract.Call) bool { return c.Said != "" && !announces(c.Said) })
}

// hasJustActed reports whether the latest calls are done, and were all effects or have brought files.
func (w *work) hasJustActed() bool {
	isOpen := func(c contract.Call) bool {
		return c.State != contract.CallDone || !c.Effect && !strings.HasSuffix(c.Result, tool.IsQueued)
	}
	return len(w.Calls) > 0 && !slices.ContainsFunc(w.lastRound(), isOpen)
}

// mayStop reports whether the model may have nothing to add.
func (w *work) mayStop() bool { return w.hasAnswered() || w.hasJustActed() }

// conclude sets the reply's text. If the model has stopped without a word, lull says what came of its calls.
func (w *work) conclude(last string) {
	w.reply.Shown = w.join(w.callsShown(true), "", true)
	w.reply.Text = w.join(w.callsShown(false), last, false)
	w.noteMissingFiles()
	if last != "" {
		return
	}
	for _, c := range w.lastRound() {
		t, _ := w.tool(c.Tool)
		if c.State != contract.CallDone && !c.IsUnsure() && t.Missed == nil { // the chat has been told of an unknown outcome, or a missing file
			w.note(notice.CallNotDone.With(c.Tool))
		}
	}
	if w.reply.Text == "" && w.hasJustActed() {
		w.reply.Text = notice.Done.Text().In(w.Language)
	}
}
