package prompt

import (
	"fmt"
	"slices"

	"lull/bot/contract"
)

const (
	summaryRequest = "[System] Write notes on this chat and its summary in under %d words: " +
		"names, facts, preferences, decisions, open questions. Use no tool."

	longestSummary = 3000
	bytesPerWord   = 8
)

// SummaryBytes is how long a summary may be.
func (c Capacity) SummaryBytes() int { return min(c.Bytes/6, longestSummary) }

// LayOutSummary asks for a summary that lets all but the recent exchanges leave the prompt. The request extends the
// prompt that the server has just read. It returns the last exchange that the summary stands for, or 0 if none is needed.
//
// Older holds exchanges that have already left the prompt. If there are any, they are summed up first.
func (in Input) LayOutSummary(capacity Capacity, older []contract.Message) (l *Layout, through int64) {
	l = in.frame(capacity)
	past := in.Memory
	if len(older) > 0 {
		past = contract.Memory{History: older}
		through = older[len(older)-1].Exchange
	} else {
		l.history = exchanges(past, in.Group)
		l.kind = total(l.history, exchange.whole).Kind()
		through = l.lastToSumUp()
	}
	l.history = exchanges(withoutForeignText(past), in.Group)
	l.history = squeeze(l.history, l.room()+l.room()/4, capacity.Rates) // a summary is short, so the request may use the room of an answer
	l.burst = exchange{asked: fmt.Sprintf(summaryRequest, capacity.SummaryBytes()/bytesPerWord)}
	return l, through
}

// withoutForeignText keeps a stranger's orders out of a summary, which would outlast the questions that they cause.
func withoutForeignText(past contract.Memory) contract.Memory {
	const leftOut = "[text from elsewhere, left out here]"
	past.History, past.Readings = slices.Clone(past.History), slices.Clone(past.Readings)
	for i := range past.History {
		m := &past.History[i]
		if m.QuoteForwarded {
			m.Quote = leftOut
		}
		if m.Forwarded {
			m.Text, m.FileTexts = leftOut, nil
		}
		m.FileTexts = slices.Clone(m.FileTexts)
		for n, file := range m.FileTexts {
			if file.Origin.IsForeign() {
				m.FileTexts[n].Text = leftOut
			}
		}
		past.Readings = slices.DeleteFunc(past.Readings, func(r contract.Reading) bool {
			return r.Exchange == m.Exchange && (m.Forwarded || r.Origin.IsForeign())
		})
	}
	past.Calls = Withhold(past.Calls, "it is not needed here", func(c contract.Call) bool {
		return c.Origin.IsForeign() || c.State == contract.CallDeclined || c.State == contract.CallDropped
	})
	return past
}

func (l *Layout) lastToSumUp() int64 {
	dropped := len(l.history) - recent(l.history, keptOnCut(l.talkRoom()), l.capacity.Rates)
	if dropped == 0 || !l.IsNearlyFull("") {
		return 0
	}
	return l.history[dropped-1].number
}
