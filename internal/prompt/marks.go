package prompt

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"lull/bot/contract"
)

// Mark is a word in brackets by which the model judges a line that crossed its
// reply. Only a note on that line names it, and only then does it count.
type Mark struct {
	name    string
	note    string
	pattern func() *regexp.Regexp
}

// The marks by which the model takes back its last reply, leaves a line unanswered, or ends a run without a word.
var (
	Replace = newMark("replace", "[This may have been typed before your last reply appeared. Usually, just answer it. "+
		"Only if it adds to or corrects the earlier message, put [replace] first and answer the whole anew; that reply is then deleted.]")
	Silent = newMark("silent", "[This line does not mention you, so it may be for someone else. If it is, answer only [silent].]")
	Quiet  = newMark("silent", "[Your answer is sent to the chat. Only if the task leaves nothing worth saying, answer only [silent].]")
)

func newMark(name, note string) *Mark {
	return &Mark{name: name, note: note, pattern: sync.OnceValue(func() *regexp.Regexp {
		const inside = "[ *_~`\\\\]*"
		return regexp.MustCompile(`(?i)\\?\[` + inside + name + inside + `\]`)
	})}
}

// ChooseMark returns the mark that a burst may offer, or nil. An aside is a burst that does not address lull.
// If people have just written the mark themselves, the model may quote it, so it is not offered.
func (in Input) ChooseMark(aside bool) *Mark {
	var m *Mark
	switch {
	case in.Run != nil:
		m = Quiet
	case in.Crossed != 0:
		m = Replace
	case aside:
		m = Silent
	default:
		return nil
	}
	isWritten := func(message contract.Message) bool {
		isRecent := message.Exchange == 0 || message.Exchange == in.Crossed
		return isRecent && message.Origin == contract.FromPerson && m.pattern().MatchString(message.Text)
	}
	if slices.ContainsFunc(in.Messages, isWritten) || slices.ContainsFunc(in.Memory.History, isWritten) {
		return nil
	}
	return m
}

// Strip takes the mark out of a text, with the Markdown around it, wherever it is no part of code or a link.
// It reports whether the mark was given, which it is only at either end. A nil mark changes nothing.
func (m *Mark) Strip(text string) (rest string, given bool) {
	if m == nil {
		return text, false
	}
	for from := 0; ; {
		at := m.pattern().FindStringIndex(text[from:])
		if at == nil {
			return text, given
		}
		before, after := text[:from+at[0]], text[from+at[1]:]
		if isCode(before, after) {
			from += at[1]
			continue
		}
		before, after = unwrap(before, after)
		given = given || !hasWords(before) || !hasWords(after)
		text, from = closeGap(before, after), 0
	}
}

// isCode holds for the word in brackets as a link's text, as an index, or amid a block of code.
func isCode(before, after string) bool {
	isIndex := before != "" && isASCIILetter(before[len(before)-1]) && strings.TrimSpace(after) != ""
	rest, _, _ := strings.Cut(after, "```")
	inBlock := strings.Count(before, "```")%2 == 1 && hasWords(before) && hasWords(rest)
	return strings.HasPrefix(after, "(http") || isIndex || inBlock
}

func isASCIILetter(b byte) bool { return b < unicode.MaxASCII && unicode.IsLetter(rune(b)) }

func hasWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func startsWord(text string) bool { return text != "" && !unicode.IsSpace(rune(text[0])) }

// unwrap drops the pairs of Markdown that held nothing but a mark.
func unwrap(before, after string) (string, string) {
	for wrapped := true; wrapped; {
		wrapped = false
		for _, pair := range []string{"**", "__", "~~", "``", "||", "()", `""`, "“”", "[]"} {
			ends := []rune(pair)
			left, opens := strings.CutSuffix(before, string(ends[0]))
			right, closes := strings.CutPrefix(strings.TrimLeft(after, ":."), string(ends[1]))
			if opens && closes {
				before, after, wrapped = left, right, true
			}
		}
	}
	above, fence := cutLastLine(strings.TrimRight(before, " \r\n"))
	opensBlock := strings.HasPrefix(fence, "```") && strings.Count(above, "```")%2 == 0
	if below, closesBlock := strings.CutPrefix(strings.TrimSpace(after), "```"); opensBlock && closesBlock {
		return above, below
	}
	return before, after
}

// closeGap joins what stood around a mark. A line that held no more than a heading's or a list's sign goes with it.
func closeGap(before, after string) string {
	if rest := strings.TrimLeft(after, ":.,"); !startsWord(rest) { // the mark's own punctuation
		after = rest
	}
	after = strings.TrimLeft(after, " \t")
	above, line := cutLastLine(before)
	endsLine := after == "" || after[0] == '\n' || after[0] == '\r'
	switch {
	case endsLine && strings.Trim(line, " \t#>-+*") == "":
		before, after = above, strings.TrimLeft(after, "\r\n")
	case hasWords(line) && !hasWords(after) || endsLine:
		before = strings.TrimRight(before, " \t")
	}
	return strings.TrimSpace(before + after)
}

// cutLastLine leaves the line break with the lines above.
func cutLastLine(text string) (above, line string) {
	start := strings.LastIndexByte(text, '\n') + 1
	return text[:start], text[start:]
}
