package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rivo/uniseg"

	"lull/internal/notice"
	"lull/store"
)

// What the model writes before a call is a part of its answer. The journal
// keeps it with the call, so it outlasts a question, a retry and a restart.

// shortLine is the width, in columns, of the longest line that may be mere narration.
const shortLine = 80

// announcement matches a line that points ahead. It knows only English words, so in other languages more is kept.
var announcement = sync.OnceValue(func() *regexp.Regexp {
	const opening = `^\W*((sure|ok|okay|alright|certainly|of course|got it)\W+)?`
	const intent = `(let me|let['’]s|i['’]ll|i will|i['’]m going to|(one|just a) (moment|sec|second)|hold on|checking|looking|setting|saving|noting|adding)\b`
	return regexp.MustCompile(`(?i)` + opening + intent + `|(:|：|…|\.\.\.)$`)
})

func isShortLine(text string) bool {
	return !strings.Contains(text, "\n") && uniseg.StringWidth(text) <= shortLine
}

func announces(text string) bool { return isShortLine(text) && announcement().MatchString(text) }

// isNarration holds for a short line that announces a call, and for any before a read, whose
// result the model has yet to see. Before an effect, a short line may well be the whole answer.
func (w *work) isNarration(c store.Call) bool {
	t, _ := w.tool(c.Tool)
	return announces(c.Said) || isShortLine(c.Said) && !t.Effect
}

// wholeAnswer puts what the model said before its calls ahead of its last words.
// It leaves out narration that more text follows, and what the model says again.
func (w *work) wholeAnswer(last string) string {
	text := last
	for _, c := range slices.Backward(w.Calls) {
		if strings.Contains(text, c.Said) || text != "" && w.isNarration(c) {
			continue
		}
		text = strings.TrimSpace(c.Said + "\n\n" + text)
	}
	return text
}

// lastRound returns the calls of the model's latest response.
func (w *work) lastRound() []store.Call {
	start := len(w.Calls)
	for start > 0 && w.Calls[start-1].Round == w.Calls[len(w.Calls)-1].Round {
		start--
	}
	return w.Calls[start:]
}

// mayStop reports whether the model may have nothing to add: it has answered already, or has just done what was asked.
func (w *work) mayStop() bool {
	answers := func(c store.Call) bool { return c.Said != "" && !announces(c.Said) }
	isOpen := func(c store.Call) bool { return !c.Effect || c.State != store.CallDone }
	return slices.ContainsFunc(w.Calls, answers) || len(w.Calls) > 0 && !slices.ContainsFunc(w.lastRound(), isOpen)
}

// conclude sets the reply's text. If the model has stopped without a word, lull says what came of its calls.
func (w *work) conclude(last string) {
	w.reply.Text = w.wholeAnswer(last)
	if last != "" || len(w.Calls) == 0 {
		return
	}
	for _, c := range w.lastRound() {
		if c.State == store.CallFailed || c.State == store.CallDropped {
			w.note(notice.ToolFailed.With(c.Tool))
		}
	}
	if w.reply.Text == "" {
		w.reply.Text = notice.Done.Text().In(w.Language)
	}
}

// draft is the answer as far as it is written. It stays empty while the model has nothing new to show.
func (w *work) draft(soFar string) string {
	if soFar == "" {
		return ""
	}
	return w.wholeAnswer(soFar)
}
