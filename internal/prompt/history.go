package prompt

import (
	"cmp"
	"slices"

	"lull/bot/contract"
	"lull/internal/clip"
)

const (
	// LeastUseful is the size below which no text is cut.
	LeastUseful = 300

	// MaxPictures is how many pictures one request may have.
	MaxPictures = 20

	callBytes = 60 // what a call costs beside its own words
)

// exchange is a burst, the calls that it led to, and its answer.
type exchange struct {
	number     int64 // that of the last of its reminders, if it has any
	ownNumber  int64
	preface    string // the line with the time
	asked      string
	documents  contract.Bulk // the part of asked that they take
	pictures   []contract.Picture
	calls      []contract.Call
	isReminder bool
	answered   string

	reminders []exchange // that came after it
	clipped   bool
}

// text leaves the pictures out, because the store drops them after a few exchanges anyway.
func (e exchange) text() contract.Bulk {
	bulk := contract.BulkOf(e.preface, e.asked, e.answered).Plus(total(e.reminders, exchange.text))
	for _, c := range e.calls {
		bulk = bulk.Plus(contract.BulkOf(c.Said, c.Tool, c.Arguments, resultOf(c)))
		bulk[contract.Letters] += callBytes
	}
	return bulk
}

func (e exchange) whole() contract.Bulk { return e.text().Plus(pictureBulk(len(e.pictures))) }

func pictureBulk(pictures int) contract.Bulk {
	return contract.Bulk{contract.Pictures: pictures * contract.PictureSize}
}

func total(exchanges []exchange, measure func(exchange) contract.Bulk) (sum contract.Bulk) {
	for _, e := range exchanges {
		sum = sum.Plus(measure(e))
	}
	return sum
}

func documentsIn(messages []contract.Message) (bulk contract.Bulk) {
	for _, m := range messages {
		for _, file := range m.FileTexts {
			if file.Origin == contract.FromDocument {
				bulk = bulk.Plus(contract.BulkOf(file.Text))
			}
		}
	}
	return bulk
}

// exchanges pairs each answer with its burst. The roles must alternate, so either is left
// out if the other is missing. A burst that had an effect is always shown.
func exchanges(memory contract.Memory, named bool) (all []exchange) {
	calls, pictures := map[int64][]contract.Call{}, map[int64][]contract.Picture{}
	for _, r := range memory.Readings {
		if r.Origin != contract.FromModel { // one that it has had made is kept only for an edit
			pictures[r.Exchange] = append(pictures[r.Exchange], r.Pictures...)
		}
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
			all = append(all, exchange{
				number: m.Exchange, ownNumber: m.Exchange, preface: stampLine(memory.History[start]), asked: asked, documents: documentsIn(memory.History[start:i]),
				pictures: pictures[m.Exchange], calls: calls[m.Exchange], answered: m.Text,
			})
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
func recent(history []exchange, size int, rates contract.Rates) (kept int) {
	for i, e := range slices.Backward(history) {
		size -= rates.Size(e.text())
		if size >= 0 || len(e.pictures) > 0 || i == len(history)-1 {
			kept = len(history) - i
		}
	}
	return kept
}

// squeeze makes the text of a history that has been cut fit its room. It gives
// up the oldest exchanges, and at last the middle of the last one.
func squeeze(history []exchange, room int, rates contract.Rates) []exchange {
	size := rates.Size(total(history, exchange.text))
	for len(history) > 1 && size > room {
		size -= rates.Size(history[0].text())
		history = history[1:]
	}
	if len(history) == 0 || room < 2*LeastUseful && size > room {
		return nil
	}
	last := &history[0]
	if size > room {
		last.calls = clipResults(last.calls, LeastUseful)
	}
	if rates.Size(last.text()) > room {
		around := rates.Size(contract.BulkOf(last.preface).Plus(total(last.reminders, exchange.text)))
		room = max(room-around, 2*LeastUseful)
		last.clipped = true
		last.answered = clipTo(last.answered, max(room/2, room-rates.Size(contract.BulkOf(last.asked))), rates)
		last.asked = clipTo(last.asked, room-rates.Size(contract.BulkOf(last.answered)), rates)
	}
	return history
}

// clipTo cuts the middle out of a text. The ends that stay may be denser than the whole, so it checks what they cost.
func clipTo(text string, size int, rates contract.Rates) string {
	for bytes := rates.Fit(text, size); ; bytes -= bytes/100 + 1 {
		clipped := clip.Middle(text, bytes)
		if bytes <= 0 || rates.Size(contract.BulkOf(clipped)) <= size {
			return clipped
		}
	}
}

func clipResults(calls []contract.Call, size int) []contract.Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Result = clip.Middle(calls[i].Result, size)
	}
	return calls
}
