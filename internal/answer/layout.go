package answer

import (
	"fmt"
	"slices"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/notice"
)

// layout is what a prompt is made of. It can be cut down when a model refuses it.
type layout struct {
	system      string
	summary     string
	tools       []contract.ToolSpec
	history     []exchange
	overheard   string
	burst       exchange
	mark        *mark // that the burst may offer
	crossed     int64 // the turn whose reply that may replace
	callsAsText bool  // the model knows no tools
	outOfSteps  bool  // it has had all its rounds of calls

	budget     int
	cutThrough int64 // the last turn that did not fit
	shrinks    int
	notes      notice.Text // what the chat should know was left out
}

// frame lays out what every prompt holds, whatever its history and burst.
func (w *work) frame(model *guardedModel) *layout {
	l := &layout{
		summary:     w.Memory.Summary,
		callsAsText: model.look().refusesTools,
		budget:      model.budget(w.options.PromptBytes),
	}
	if !l.callsAsText {
		for _, t := range w.tools {
			l.tools = append(l.tools, t.ToolSpec)
		}
	}
	l.system = w.system(len(l.tools) > 0)
	return l
}

func (w *work) burst() exchange {
	return exchange{stamp: stampLine(w.Messages[0]), asked: transcript(w.Messages, w.Chat.Group), pictures: w.pictures, calls: w.Calls}
}

// layOut puts the burst first, whatever its size. The past gets the room that is left.
func (w *work) layOut(model *guardedModel, withTools bool) *layout {
	l := w.frame(model)
	l.history = exchanges(w.Memory, w.Chat.Group)
	l.burst = w.burst()
	room := l.room() - l.burst.textSize()
	if w.mark != nil && !w.markWithdrawn {
		l.mark, l.crossed = w.mark, w.Crossed
		room -= len(l.mark.note)
	}
	l.overheard = overheard(w.Overheard, room/2)
	l.fitHistory(room - len(l.overheard))
	l.boundPictures()
	if !withTools {
		l.tools, l.outOfSteps = nil, true
	}
	return l
}

// room is what the history and the burst share. Tools that would take nearly
// all of it do not get the whole say, or the model would forget the last line.
func (l *layout) room() int {
	const leastShare = 4
	return max(l.budget-l.fixedSize(), l.budget/leastShare)
}

func (l *layout) fixedSize() int {
	const specBytes = 70 // the JSON around one
	size := len(l.system) + len(l.summary)
	for _, spec := range l.tools {
		size += specBytes + len(spec.Name) + len(spec.Description) + len(spec.Parameters)
	}
	return size
}

func (l *layout) size() int {
	return l.fixedSize() + total(l.history, exchange.size) + len(l.overheard) + l.burst.size()
}

// roomLeft is the room that the burst has not taken yet.
func (w *work) roomLeft() int {
	return w.frame(w.models.chosen(w.Model)).room() - w.burst().textSize()
}

// roomForFiles leaves a third of the room for the answer and the questions that follow a document.
func (w *work) roomForFiles() int {
	room := w.roomLeft()
	return min(room-room/3, maxTextBytes)
}

// fitHistory cuts a history that has outgrown its room. Pictures can bring the cut about, but
// never cost the recent exchanges their place: what a picture takes is only a guess.
func (l *layout) fitHistory(room int) {
	whole := l.history
	if total(whole, exchange.size)+len(l.burst.pictures)*pictureBytes <= room {
		return
	}
	kept := recent(whole, min(room, keptOnCut(l.room())))
	l.history = squeeze(whole[len(whole)-kept:], room)
	// The last exchange is only left out of this prompt, since the next burst may be smaller.
	if dropped := len(whole) - max(len(l.history), 1); dropped > 0 {
		l.cutThrough = whole[dropped-1].turn
	}
}

// boundPictures keeps the newest, if there are more than one request may have.
func (l *layout) boundPictures() {
	pictures := len(l.burst.pictures)
	for i := range slices.Backward(l.history) {
		e := &l.history[i]
		e.pictures = e.pictures[:min(len(e.pictures), maxPictures-pictures)]
		pictures += len(e.pictures)
	}
}

func (l *layout) isNearlyFull(answerBytes int) bool {
	return total(l.history, exchange.textSize)+l.burst.textSize()+answerBytes > nearlyFull(l.room())
}

func (l *layout) pictureMemory() (bytes int64) {
	for _, e := range append(slices.Clip(l.history), l.burst) {
		for _, picture := range e.pictures {
			bytes += int64(picture.Size)
		}
	}
	return bytes
}

func (l *layout) prompt(caller Caller) contract.Prompt {
	p := contract.Prompt{System: l.system, Turns: make([]contract.Turn, 0, 2*len(l.history)+1)}
	for _, e := range l.history {
		p.Turns = append(l.appendBurst(p.Turns, e, caller), contract.Turn{Assistant: true, Text: e.answered})
		for _, reminder := range e.reminders {
			p.Turns = append(p.Turns, contract.Turn{Preface: reminder.stamp, Text: reminder.asked}, contract.Turn{Assistant: true, Text: reminder.answered})
		}
	}
	burst := l.burst
	burst.stamp = l.overheard + burst.stamp
	burst.asked += l.markNote()
	p.Turns = l.appendBurst(p.Turns, burst, caller)
	// Not in the system prompt: many templates put the tools after that, and each summary would have them read again.
	if l.summary != "" {
		p.Turns[0].Preface = "[Summary so far]\n" + l.summary + "\n[End]\n" + p.Turns[0].Preface
	}
	if calls := p.Turns[len(p.Turns)-1].Calls; l.outOfSteps && len(calls) > 0 {
		calls[len(calls)-1].Result += "\n[No more tools can be used for this message. Answer with what you have.]"
	}
	return p
}

// markNote offers the mark. A reply can be replaced only if the model sees all of it, and nothing has come after it.
func (l *layout) markNote() string {
	last := len(l.history) - 1
	seesReply := last >= 0 && l.history[last].turn == l.crossed && !l.history[last].clipped
	if l.mark == nil || l.mark == replaceMark && !seesReply {
		return ""
	}
	return "\n" + l.mark.note
}

// appendBurst adds the user's turn, and a turn for each round of calls.
func (l *layout) appendBurst(turns []contract.Turn, e exchange, caller Caller) []contract.Turn {
	asked := contract.Turn{Preface: e.stamp, Text: e.asked}
	for _, picture := range e.pictures {
		if image, ok := caller.Picture(picture.ID); ok {
			asked.Images = append(asked.Images, image)
		}
	}
	if l.callsAsText {
		for _, c := range e.calls {
			asked.Text += fmt.Sprintf("\n[Your tool %s was called with %s. Its result: %s]", c.Tool, c.Arguments, resultOf(c))
		}
		return append(turns, asked)
	}
	turns = append(turns, asked)
	for i, c := range e.calls {
		if i == 0 || c.Round != e.calls[i-1].Round {
			turns = append(turns, contract.Turn{Assistant: true, Text: c.Said})
		}
		round := &turns[len(turns)-1]
		round.Calls = append(round.Calls, contract.ToolCall{ID: c.ModelID, Name: c.Tool, Arguments: c.Arguments, Echo: c.Echo, Result: resultOf(c)})
	}
	return turns
}

// shrink gives up the past, in a few steps, before it touches the burst. It reports false if there is nothing left to cut.
func (l *layout) shrink() bool {
	const halvings = 2
	l.shrinks++
	longest := 0
	for _, c := range l.burst.calls {
		longest = max(longest, len(c.Result))
	}
	switch {
	case len(l.history) > 1 && l.shrinks <= halvings:
		l.history = l.history[(len(l.history)+1)/2:]
	case len(l.history) > 0 || l.summary != "" || l.overheard != "":
		l.history, l.summary, l.overheard = nil, "", ""
	case longest > max(2*leastUseful, len(l.burst.asked)):
		l.burst.calls = clipResults(l.burst.calls, max(longest/4, leastUseful))
	case len(l.burst.asked) > 2*leastUseful:
		l.burst.asked = clip.Middle(l.burst.asked, min(len(l.burst.asked)/2, max(l.budget, leastUseful)))
		l.notes = thenOnce(l.notes, notice.BurstClipped.Text())
	case len(l.tools) > 0:
		l.tools = nil
	case len(l.system) > 2*leastUseful:
		l.system = clip.Middle(l.system, len(l.system)/2)
		l.notes = thenOnce(l.notes, notice.PromptClipped.Text())
	default:
		return false
	}
	return true
}

// dropPictures reports false if there are none.
func (l *layout) dropPictures() bool {
	hadAny := l.pictureMemory() > 0
	for i := range l.history {
		l.history[i].pictures = nil
	}
	if len(l.burst.pictures) > 0 {
		l.burst.pictures = nil
		l.burst.asked += "\n[The pictures could not be shown to you.]"
		l.notes = thenOnce(l.notes, notice.NoVision.Text())
	}
	return hadAny
}

// noteSilentCut is for servers, such as Ollama, that cut a long prompt rather
// than refuse it. They then count far fewer tokens than the burst must have.
func (l *layout) noteSilentCut(counted int64) {
	const smallestWindow = 1024 // a lower count is no count at all
	burst := len(l.burst.asked)
	if burst > l.budget && counted >= smallestWindow && counted < contract.EstimateTokens(burst)/2 {
		l.notes = thenOnce(l.notes, notice.BurstMaybeCut.Text())
	}
}
