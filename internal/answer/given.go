package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"lull/store"
)

// given is the text that an address may come from: not the model's own, which could carry the conversation out.
func (w *work) given() []string {
	texts := []string{w.Place.Title, w.withoutOwnWords(w.Place.Opening), w.Place.Prompt, w.options.SystemPrompt}
	for _, m := range slices.Concat(w.Memory.History, w.Overheard, w.Messages) {
		if !m.Answer {
			texts = append(texts, m.Text, w.withoutOwnWords(m.Quote), m.FileText)
		}
	}
	for _, c := range slices.Concat(w.Memory.Calls, w.Calls) {
		t, _ := w.tool(c.Tool)
		if isPage(c) {
			texts = append(texts, c.Result)
		} else if t.PeoplesWords != nil {
			texts = append(texts, t.PeoplesWords(c.Result))
		}
	}
	for _, fact := range w.Memory.Facts { // one with an address that nobody gave has had a yes
		texts = append(texts, fact.Text)
	}
	return texts
}

// withoutOwnWords drops what an answer in the history holds, since a reply to lull quotes the model.
func (w *work) withoutOwnWords(quote string) string {
	isOwn := func(word string) bool {
		if _, address, found := strings.Cut(word, "://"); found {
			word = address // a platform may put a link's text before it
		}
		word = strings.TrimFunc(word, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
		// A reminder's text is the model's only if a call has set it.
		return slices.ContainsFunc(w.Memory.History, func(m store.Message) bool { return m.Answer && !m.Reminder && strings.Contains(m.Text, word) }) ||
			slices.ContainsFunc(w.Memory.Calls, func(c store.Call) bool { return strings.Contains(c.Arguments, word) })
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(quote), isOwn), " ")
}

// address matches one from its host on.
var address = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(([\pL\d-]+\.)+\pL{2,}|(\d+\.){3}\d+|\[[\da-f]*:[\da-f:]+\])[^\s"]*`)
})

// inventsAddress reports whether a text holds an address that nobody gave. In a fact, it would count as given from then on.
func (w *work) inventsAddress(text string) bool {
	for _, found := range address().FindAllString(strings.ToLower(text), -1) {
		found = strings.TrimRightFunc(found, unicode.IsPunct)
		if !slices.ContainsFunc(w.given(), func(given string) bool { return strings.Contains(strings.ToLower(given), found) }) {
			return true
		}
	}
	return false
}
