package llm

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const openTag, closeTag = "<think>", "</think>"

// withoutReasoning removes what stands between think tags, after one that is
// never closed, and before one that was never opened, which it also reports.
// A tag inside Markdown code, or used as a word of a sentence, is only text.
// While more is to come, it also holds back an ending that may yet turn out
// to be a tag, or code.
func withoutReasoning(text string, more bool) (answer string, bareClose bool) {
	if more {
		text = withoutPartialTag(text)
	}
	if !strings.Contains(text, "think>") {
		return strings.TrimSpace(text), false
	}
	var kept strings.Builder
	var aboutTags bool
	for text != "" {
		tag := text[:strings.IndexByte(text[:min(len(text), len(closeTag))], '>')+1]
		inSentence := (tag == openTag || tag == closeTag) && endsMidSentence(kept.String())
		switch {
		case inSentence && more && text == tag:
			text = ""
		case inSentence && len(text) > len(tag) && strings.IndexByte(" .,;:)", text[len(tag)]) >= 0, aboutTags && tag == closeTag:
			kept.WriteString(tag)
			text, aboutTags = text[len(tag):], true
		case strings.HasPrefix(text, openTag):
			_, text, _ = strings.Cut(text, closeTag)
		case strings.HasPrefix(text, closeTag):
			kept.Reset()
			text, bareClose = text[len(closeTag):], true
		default:
			n, undecided := plainLength(text)
			if more && undecided {
				text = ""
				continue
			}
			kept.WriteString(text[:n])
			text = text[n:]
		}
	}
	return strings.TrimSpace(kept.String()), bareClose
}

func endsMidSentence(text string) bool {
	before, spaced := strings.CutSuffix(text, " ")
	last, _ := utf8.DecodeLastRuneInString(before)
	return spaced && unicode.IsLetter(last)
}

// plainLength measures the code that text starts with, or else the stretch up to the next possible tag or code.
func plainLength(text string) (n int, undecided bool) {
	if text[0] != '`' && !strings.HasPrefix(text, "~~~") {
		if next := strings.IndexAny(text[1:], "<`~"); next >= 0 {
			return 1 + next, false
		}
		return len(text), false
	}
	rest := strings.TrimLeft(text, text[:1])
	mark := text[:len(text)-len(rest)]
	fence, lineEnds := len(mark) >= 3, false
	if !fence {
		rest, _, lineEnds = strings.Cut(rest, "\n")
	}
	switch end := strings.Index(rest, mark); {
	case end >= 0:
		return end + 2*len(mark), false
	case fence:
		return len(text), false
	}
	return len(mark), !lineEnds
}

func withoutPartialTag(text string) string {
	i := strings.LastIndexByte(text, '<')
	if i >= 0 && text[len(text)-1] != '>' && (strings.HasPrefix(openTag, text[i:]) || strings.HasPrefix(closeTag, text[i:])) {
		return text[:i]
	}
	return text
}
