package bot_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lull/bot"
)

// simWord ends the text of a simulated message, such as "ann.7:mail'". It names
// its author, its ID and the tool that it wishes for, and has a mark for each edit.
// Prompts, answers, tool calls and reminders repeat it, so each shows what it is for.
type simWord struct {
	person string
	id     int
	wish   string
	edits  int
}

var simWordPattern = regexp.MustCompile(`([a-z]+\d?)\.(\d+)(?::([a-z]+))?('*)`)

func (w simWord) String() string {
	text := fmt.Sprintf("%s.%d", w.person, w.id)
	if w.wish != "" {
		text += ":" + w.wish
	}
	return text + strings.Repeat("'", w.edits)
}

func wordsIn(text string) (words []simWord) {
	for _, match := range simWordPattern.FindAllStringSubmatch(text, -1) {
		id, _ := strconv.Atoi(match[2])
		words = append(words, simWord{person: match[1], id: id, wish: match[3], edits: len(match[4])})
	}
	return words
}

// wordIn returns the first word, or the zero one.
func wordIn(text string) simWord { return append(wordsIn(text), simWord{})[0] }

// hasMessage reports whether one of the words is a version of the message.
func hasMessage(words []simWord, id int) bool {
	return slices.ContainsFunc(words, func(w simWord) bool { return w.id == id })
}

// simAsker is whose burst it is.
type simAsker struct {
	chat   bot.Chat
	person string
}

func askerInPrivate(person string) simAsker { return simAsker{bot.Chat{ID: person}, person} }
func askerInGroup(person string) simAsker {
	return simAsker{bot.Chat{ID: "group", Group: true}, person}
}
func askerOf(m bot.Message) simAsker { return simAsker{m.Chat, m.Author} }

// answerPart is a part of an answer. It names its model call, its place and the burst.
type answerPart struct {
	call, part, parts int
	words             []simWord
}

const (
	answerHead = "call %d part %d of %d"
	answerEnd  = " (end)" // which a draft lacks
)

func answerIn(parts, call int, words []simWord) string {
	var texts []string
	for part := range parts {
		texts = append(texts, fmt.Sprintf(answerHead+": %v"+answerEnd, call, part+1, parts, words))
	}
	return strings.Join(texts, "\n\n")
}

func parsePart(text string) (p answerPart, ok bool) {
	text = withoutMark(text)
	head, burst, _ := strings.Cut(text, ": ")
	_, err := fmt.Sscanf(head, answerHead, &p.call, &p.part, &p.parts)
	if err != nil || !strings.HasSuffix(text, answerEnd) {
		return answerPart{}, false
	}
	p.words = wordsIn(burst)
	return p, true
}

// withoutMark drops a mark that the model gave unasked, which is only text.
func withoutMark(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, replaceMark), silentMark)
}

func isDraftText(text string) bool {
	return strings.HasPrefix(text, "Using ") || strings.HasPrefix(text, "call") && !strings.Contains(text, answerEnd)
}

func isReminderText(text string) bool { return strings.HasPrefix(text, "Reminder: ") }

// reportHead begins what a run says.
const reportHead = "report "

func isReportText(text string) bool { return strings.HasPrefix(text, reportHead) }

func isNoticeText(text string) bool {
	return !strings.HasPrefix(text, "call") && !isDraftText(text) && !isReminderText(text) && !isReportText(text) && !isFileText(text)
}
