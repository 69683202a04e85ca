package prompt

import (
	"cmp"
	"slices"

	"lull/bot/contract"
	"lull/internal/clip"
)

const (
	// PictureBytes is how much of a prompt a picture is taken to cost.
	PictureBytes = 800 * contract.BytesPerToken

	// LeastUseful is the size below which no text is cut.
	LeastUseful = 300

	// MaxPictures is how many pictures one request may have.
	MaxPictures = 20

	callBytes = 60 // what a call costs beside its own words
)

// exchange is a burst, the calls that it led to, and its answer.
type exchange struct {
	number     int64
	preface    string // the line with the time
	asked      string
	pictures   []contract.Picture
	calls      []contract.Call
	isReminder bool
	answered   string

	reminders []exchange // that came after it
	clipped   bool
}

// textSize leaves the pictures out, because the store drops them after a few exchanges anyway.
func (e exchange) textSize() int {
	size := len(e.preface) + len(e.asked) + len(e.answered) + total(e.reminders, exchange.textSize)
	for _, c := range e.calls {
		size += callBytes + len(c.Said) + len(c.Tool) + len(c.Arguments) + len(resultOf(c))
	}
	return size
}

func (e exchange) size() int { return e.textSize() + len(e.pictures)*PictureBytes }

func total(exchanges []exchange, size func(exchange) int) (sum int) {
	for _, e := range exchanges {
		sum += size(e)
	}
	return sum
}

// exchanges pairs each answer with its burst. The roles must alternate, so either is left
// out if the other is missing. A burst that had an effect is always shown.
func exchanges(memory contract.Memory, named bool) (all []exchange) {
	calls, pictures := map[int64][]contract.Call{}, map[int64][]contract.Picture{}
	for _, r := range memory.Readings {
		pictures[r.Exchange] = append(pictures[r.Exchange], r.Pictures...)
	}
	var unanswered []contract.Call
	for _, c := range memory.Calls {
		c.Said = "" // the answer already holds whatever the chat was shown of it
		if c.Answered {
			calls[c.Exchange] = append(calls[c.Exchange], c)
		} else {
			unanswered = append(unanswered, c)
		}
	}
	start := 0
	for i, m := range memory.History {
		if m.Exchange != memory.History[start].Exchange {
			start = i
		}
		if m.Origin == contract.FromLull {
			all = append(all, exchange{number: m.Exchange, preface: stampLine(m), asked: reminderCue(m, named), answered: m.Text, isReminder: true})
		} else if m.Origin == contract.FromModel && (start < i || len(calls[m.Exchange]) > 0) {
			asked := cmp.Or(transcript(memory.History[start:i], named), "[a message that was deleted]")
			all = append(all, exchange{number: m.Exchange, preface: stampLine(memory.History[start]), asked: asked, pictures: pictures[m.Exchange], calls: calls[m.Exchange], answered: m.Text})
		}
	}
	all = append(all, unansweredEffects(unanswered)...)
	slices.SortStableFunc(all, func(a, b exchange) int { return cmp.Compare(a.number, b.number) })
	return attachReminders(all)
}

// attachReminders makes a few reminders a part of the exchange before them, since only the last exchange is sure to outlast a cut.
func attachReminders(all []exchange) (attached []exchange) {
	for _, e := range all {
		last := len(attached) - 1
		if !e.isReminder || last < 0 || len(attached[last].reminders) == contract.RemindersInExchange {
			attached = append(attached, e)
			continue
		}
		attached[last].number = e.number
		attached[last].reminders = append(attached[last].reminders, e)
	}
	return attached
}

// unansweredEffects shows what was done for bursts that were then stopped, or failed for good.
func unansweredEffects(calls []contract.Call) (all []exchange) {
	for _, c := range calls {
		if len(all) == 0 || all[len(all)-1].number != c.Exchange {
			all = append(all, exchange{number: c.Exchange, asked: "[a request that was stopped or failed after these steps]", answered: "[no answer]"})
		}
		last := &all[len(all)-1]
		last.calls = append(last.calls, c)
	}
	return all
}

// keptOnCut is the share of its room that the history is cut down to. Cutting
// rarely and by much lets a server reuse what it has read of the prompt.
func keptOnCut(room int) int { return room / 5 }

// nearlyFull is the share of its room at which the history is summarised, before it has to be cut.
func nearlyFull(room int) int { return room - room/16 }

// recent returns how many exchanges, counted from the end, outlast a cut: those
// that fit in size, the last one, and those whose pictures are still in view.
func recent(history []exchange, size int) (kept int) {
	for i, e := range slices.Backward(history) {
		size -= e.textSize()
		if size >= 0 || len(e.pictures) > 0 || i == len(history)-1 {
			kept = len(history) - i
		}
	}
	return kept
}

// squeeze makes the text of a history that has been cut fit its room. It gives
// up the oldest exchanges, and at last the middle of the last one.
func squeeze(history []exchange, room int) []exchange {
	for len(history) > 1 && total(history, exchange.textSize) > room {
		history = history[1:]
	}
	if len(history) == 0 || room < 2*LeastUseful && history[0].textSize() > room {
		return nil
	}
	last := &history[0]
	if last.textSize() > room {
		last.calls = clipResults(last.calls, LeastUseful)
	}
	if last.textSize() > room {
		room = max(room-len(last.preface)-total(last.reminders, exchange.textSize), 2*LeastUseful)
		last.clipped = true
		last.answered = clip.Middle(last.answered, max(room/2, room-len(last.asked)))
		last.asked = clip.Middle(last.asked, room-len(last.answered))
	}
	return history
}

func clipResults(calls []contract.Call, size int) []contract.Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Result = clip.Middle(calls[i].Result, size)
	}
	return calls
}
