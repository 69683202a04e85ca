package bot

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"lull/internal/failure"
	"lull/store"
)

const (
	imageBytes   = 800 * bytesPerToken // what a picture is taken to cost
	quoteBytes   = 4000
	contextBytes = 600 // of one overheard message
	leastUseful  = 300 // a text is not cut shorter than this

	groupPrompt = "\n\nThis is a group chat. Each message starts with the name of its speaker. Do not start yours with a name."
)

func (b *Bot) promptBytes() int { return b.options.PromptTokens * bytesPerToken }

// material is what a prompt is made of, and can be cut down when a model refuses it.
type material struct {
	system    string
	summary   string
	history   []exchange
	overheard string
	burst     string
	images    []Image
	readable  bool // the burst has something beside its images

	budget  int
	shrinks int
	notes   []string // what the chat should know was left out
}

// exchange is a burst and its answer.
type exchange struct{ asked, answered string }

func (t *turn) material() *material {
	b := t.bot
	m := &material{
		system: cmp.Or(t.Settings.Prompt, b.options.SystemPrompt), summary: t.memory.Summary, budget: b.promptBytes(),
		history: exchanges(t.memory.History, t.Chat.Group), burst: transcript(t.Messages, t.Chat.Group), images: t.images,
		readable: t.readFile || slices.ContainsFunc(t.Messages, func(m store.Message) bool { return strings.TrimSpace(m.Text) != "" }),
	}
	if t.Chat.Group {
		m.system += groupPrompt
	}
	// The burst comes first, whatever its size. The past gets the room that is left.
	room := m.budget - len(m.system) - len(m.summary) - len(m.burst) - len(m.images)*imageBytes
	m.overheard = overheard(t.overheard, room/2)
	m.history = fit(m.history, room-len(m.overheard))
	return m
}

func (m *material) isEmpty() bool { return !m.readable && len(m.images) == 0 }

func (m *material) prompt() Prompt {
	p := Prompt{System: m.system, Turns: make([]Turn, 0, 2*len(m.history)+1)}
	if m.summary != "" {
		p.System += "\n\nSummary of the conversation so far:\n" + m.summary
	}
	p.System = strings.TrimSpace(p.System)
	for _, e := range m.history {
		p.Turns = append(p.Turns, Turn{Text: e.asked}, Turn{Assistant: true, Text: e.answered})
	}
	p.Turns = append(p.Turns, Turn{Text: m.overheard + m.burst, Images: m.images})
	return p
}

// adjust applies a remedy, and reports false if there is nothing left to change.
func (m *material) adjust(remedy failure.Remedy) bool {
	if remedy == failure.Shrink && m.shrink() {
		return true
	}
	if len(m.images) == 0 {
		return false
	}
	m.images, m.burst = nil, m.burst+"\n[The pictures could not be shown to you.]"
	m.notes = append(m.notes, "I couldn't look at your picture, because this model doesn't accept it.")
	return true
}

// shrink gives up the past, in a few steps, before it touches the burst.
func (m *material) shrink() bool {
	m.shrinks++
	switch {
	case len(m.history) > 1 && m.shrinks <= 2:
		m.history = m.history[(len(m.history)+1)/2:]
	case len(m.history) > 0 || m.summary != "" || m.overheard != "":
		m.history, m.summary, m.overheard = nil, "", ""
	case len(m.burst) > 2*leastUseful:
		m.burst = clip(m.burst, min(len(m.burst)/2, max(m.budget, leastUseful)))
		m.notes = append(m.notes, "That was too long for the model, so it saw only the beginning and the end.")
	case len(m.system) > 2*leastUseful:
		m.system = clip(m.system, len(m.system)/2)
		m.notes = append(m.notes, "The model's instructions are too long for it, so I cut them short; /prompt changes them.")
	default:
		return false
	}
	return true
}

// noteSilentCut is for servers, such as Ollama, that cut a long prompt rather
// than refuse it. They then count far fewer tokens than the burst must have.
func (m *material) noteSilentCut(counted int64) {
	const smallestWindow = 1024 // a lower count is no count at all
	if len(m.burst) > m.budget && counted >= smallestWindow && counted < EstimateTokens(len(m.burst))/2 {
		m.notes = append(m.notes, "That seems to have been too long for the model, so it may have seen only a part.")
	}
}

// exchanges pairs each answer with its burst. Either is left out if the other
// is missing, so that the roles alternate.
func exchanges(history []store.Message, named bool) (all []exchange) {
	start := 0
	for i, m := range history {
		if m.Turn != history[start].Turn {
			start = i
		}
		if m.Answer && start < i {
			all = append(all, exchange{transcript(history[start:i], named), m.Text})
		}
	}
	return all
}

// fit keeps the newest exchanges that fit. If not even the last does, it is cut.
func fit(history []exchange, room int) []exchange {
	for i, e := range slices.Backward(history) {
		if size := len(e.asked) + len(e.answered); size <= room {
			room -= size
			continue
		}
		if i < len(history)-1 || room < 2*leastUseful {
			return history[i+1:]
		}
		answered := clip(e.answered, max(room/2, room-len(e.asked)))
		return []exchange{{clip(e.asked, room-len(answered)), answered}}
	}
	return history
}

// transcript words messages as one turn of the user's.
func transcript(messages []store.Message, named bool) string {
	var text strings.Builder
	for i, m := range messages {
		if i > 0 {
			text.WriteByte('\n')
		}
		if named {
			text.WriteString(cmp.Or(strings.Join(strings.Fields(m.AuthorName), " "), "Someone") + ": ")
		}
		if m.Quote != "" {
			text.WriteString("[in reply to: " + clip(m.Quote, quoteBytes) + "]\n")
		}
		text.WriteString(m.Text)
		if m.Text != "" && m.FileText != "" {
			text.WriteByte('\n')
		}
		text.WriteString(m.FileText)
	}
	return text.String()
}

// overheard words the latest group talk that fits in room.
func overheard(messages []store.Message, room int) string {
	var lines []string
	for _, m := range slices.Backward(messages) {
		m.Quote, m.Text = "", cmp.Or(clip(m.Text, contextBytes), "[a file]")
		line := transcript([]store.Message{m}, true)
		if room -= len(line); room < 0 {
			break
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return ""
	}
	slices.Reverse(lines)
	return "[Recent talk in the group, for context only]\n" + joinLines(lines) + "\n[Said to you]\n"
}

// clip cuts the middle out of a text that is longer than size bytes.
func clip(text string, size int) string {
	const gap = "\n[…]\n"
	if len(text) <= size {
		return text
	}
	head := max(size-len(gap), 0) / 2
	tail := len(text) - head
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + gap + text[tail:]
}

func size(messages []store.Message) (bytes int) {
	for _, m := range messages {
		bytes += m.Size()
	}
	return bytes
}
