package llm

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// bareCloser ends reasoning whose opening tag the server's template wrote.
	bareCloser = "</think>"

	// lookAhead limits the search for a closing backtick, and so the text that is held back and read again.
	lookAhead = 512

	shortestFence = 3
)

// tagPair encloses reasoning. One without a closer is a stray control token.
type tagPair struct{ opener, closer string }

var reasoningTags = [...]tagPair{
	{"<think>", bareCloser}, {bareCloser, ""},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"[THINK]", "[/THINK]"},
	// In the Harmony format, every channel before the final one is reasoning.
	{"<|channel|>", "final<|message|>"}, {"<|start|>assistant", ""}, {"<|end|>", ""}, {"<|return|>", ""},
}

// answerText takes a model's text piece by piece, and drops the reasoning.
// Reasoning stands between tags, after a tag that is never closed, or before
// a </think> that was never opened. A tag inside Markdown code, or used as a word
// of a sentence, is only text. A tool call is set aside in the same way.
// The work is linear in the length of the text.
type answerText struct {
	kept    strings.Builder // without leading space
	visible int             // the length of kept without trailing space
	calls   strings.Builder // from the tag of the first tool call on
	pending string          // an ending that may yet turn out to be a tag or code
	ended   bool

	closer string // the tag that ends the reasoning; empty outside reasoning
	fence  string // the fence that ends the code block; empty outside one

	aboutTags    bool // a sentence has named a tag
	hadReasoning bool
	bareClose    bool
}

// String is the answer so far.
func (a *answerText) String() string { return a.kept.String()[:a.visible] }

func (a *answerText) size() int { return a.kept.Len() + a.calls.Len() + len(a.pending) }

func (a *answerText) write(piece string) {
	a.pending += piece
	for a.pending != "" {
		used := a.step(a.pending)
		if used == 0 {
			return
		}
		a.pending = a.pending[used:]
	}
}

// end processes the text that was held back.
func (a *answerText) end() {
	a.ended = true
	a.write("")
}

// step consumes the start of text, and returns how many bytes it used. It returns 0 if it needs more text.
func (a *answerText) step(text string) int {
	switch {
	case a.calls.Len() > 0:
		a.calls.WriteString(text)
		return len(text)
	case a.closer != "":
		return a.until(&a.closer, text)
	case a.fence != "":
		return a.keep(text[:a.until(&a.fence, text)])
	case text[0] == '`' || text[0] == '~':
		return a.code(text)
	case text[0] == '<' || text[0] == '[':
		return a.tag(text)
	}
	if next := strings.IndexAny(text, "`~<["); next >= 0 {
		return a.keep(text[:next])
	}
	return a.keep(text)
}

// until returns the length of text up to and including the mark, and clears the mark.
// If the mark is missing, it leaves out an ending that may be the start of the mark.
func (a *answerText) until(mark *string, text string) int {
	if at := strings.Index(text, *mark); at >= 0 {
		at += len(*mark)
		*mark = ""
		return at
	}
	if !a.ended {
		for at := max(len(text)-len(*mark), 0); at < len(text); at++ {
			if strings.HasPrefix(*mark, text[at:]) {
				return at
			}
		}
	}
	return len(text)
}

func (a *answerText) keep(text string) int {
	length := len(text)
	if a.kept.Len() == 0 {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if words := strings.TrimRightFunc(text, unicode.IsSpace); words != "" {
		a.visible = a.kept.Len() + len(words)
	}
	a.kept.WriteString(text)
	return length
}

// code deals with a run of backticks or tildes, and with the inline code that it opens.
func (a *answerText) code(text string) int {
	more := !a.ended && len(text) < lookAhead
	text = text[:min(len(text), lookAhead)]
	rest := strings.TrimLeft(text, text[:1])
	mark := text[:len(text)-len(rest)]
	line, _, lineEnds := strings.Cut(rest, "\n")
	partner := strings.Index(line, mark)
	switch {
	case rest == "" && more:
		return 0
	case len(mark) >= shortestFence:
		a.fence = mark
	case mark[0] == '~':
	case partner >= 0:
		return a.keep(text[:len(mark)+partner+len(mark)])
	case !lineEnds && more:
		return 0
	}
	return a.keep(mark)
}

func (a *answerText) tag(text string) int {
	for _, pair := range reasoningTags {
		if !a.ended && strings.HasPrefix(pair.opener, text) { // wait for the whole tag and the character after it
			return 0
		}
		if after, found := strings.CutPrefix(text, pair.opener); found {
			return a.obey(pair, after)
		}
	}
	for _, opener := range callOpeners {
		if !a.ended && strings.HasPrefix(opener, text) {
			return 0
		}
		if after, found := strings.CutPrefix(text, opener); found && !a.isWord(after) {
			a.calls.WriteString(opener)
			return len(opener)
		}
	}
	return a.keep(text[:1])
}

// isWord reports whether a tag, with this text after it, is a word of a sentence.
func (a *answerText) isWord(after string) bool {
	const quotes = `"'“”‘’«»`
	last, _ := utf8.DecodeLastRuneInString(a.kept.String())
	isQuoted := strings.ContainsRune(quotes, last) && endsMidSentence(strings.TrimRight(a.kept.String(), quotes))
	return isQuoted || endsMidSentence(a.kept.String()) && after != "" && strings.ContainsAny(after[:1], " .,;:)")
}

func (a *answerText) obey(pair tagPair, after string) int {
	switch {
	case a.isWord(after), a.aboutTags && pair.opener == bareCloser:
		a.aboutTags = true
		return a.keep(pair.opener)
	case pair.opener == bareCloser:
		a.kept.Reset()
		a.visible, a.bareClose, a.hadReasoning = 0, true, true
	case pair.closer != "":
		a.closer, a.hadReasoning = pair.closer, true
	}
	return len(pair.opener)
}

func endsMidSentence(text string) bool {
	before, spaced := strings.CutSuffix(text, " ")
	last, _ := utf8.DecodeLastRuneInString(before)
	return spaced && unicode.IsLetter(last)
}
