package prompt

import (
	"fmt"

	"lull/bot/contract"
)

// PictureLoader returns a stored picture's content. It reports false for one that has been erased.
type PictureLoader func(id int64) (contract.Image, bool)

// Prompt returns the request for the model.
func (l *Layout) Prompt(load PictureLoader) contract.Prompt {
	turns := make([]contract.PromptTurn, 0, 2*len(l.history)+1)
	var stamps stamper
	for _, e := range l.history {
		turns = l.appendExchange(turns, e, load, &stamps)
	}
	burst := l.burst
	burst.preface = l.overheard + stamps.shorten(burst.preface)
	if mark := l.OfferedMark(); mark != nil {
		burst.asked += "\n" + mark.note
	}
	turns = l.appendBurst(turns, burst, load)
	// Many templates put the tools after the system prompt. With the summary there, a server would read them again after each new one.
	if l.summary != "" {
		turns[0].Preface = "[Summary so far]\n" + l.summary + "\n[End]\n" + turns[0].Preface
	}
	if calls := turns[len(turns)-1].Calls; l.outOfSteps && len(calls) > 0 {
		calls[len(calls)-1].Result += "\n[No more tools can be used for this message. Answer with what you have.]"
	}
	return contract.Prompt{System: l.system, Turns: turns, Tools: l.tools}
}

// OfferedMark returns the mark that the prompt names, or nil. A reply can be
// replaced only if the model sees all of it, and nothing has come after it.
func (l *Layout) OfferedMark() *Mark {
	last := len(l.history) - 1
	seesReply := last >= 0 && l.history[last].number == l.crossed && !l.history[last].clipped
	if l.mark == Replace && !seesReply {
		return nil
	}
	return l.mark
}

func (l *Layout) appendExchange(turns []contract.PromptTurn, e exchange, load PictureLoader, stamps *stamper) []contract.PromptTurn {
	e.preface = stamps.shorten(e.preface)
	turns = l.appendBurst(turns, e, load)
	turns = append(turns, contract.PromptTurn{Assistant: true, Text: e.answered})
	for _, reminder := range e.reminders {
		turns = l.appendExchange(turns, reminder, load, stamps)
	}
	return turns
}

// appendBurst adds the user's turn, and a turn for each round of calls.
func (l *Layout) appendBurst(turns []contract.PromptTurn, e exchange, load PictureLoader) []contract.PromptTurn {
	asked := contract.PromptTurn{Preface: e.preface, Text: e.asked}
	for _, picture := range e.pictures {
		if image, ok := load(picture.ID); ok {
			asked.Images = append(asked.Images, image)
		}
	}
	if !l.capacity.CallsTools {
		for _, c := range e.calls {
			asked.Text += fmt.Sprintf("\n[Your tool %s was called with %s. Its result: %s]", c.Tool, c.Arguments, resultOf(c))
		}
		return append(turns, asked)
	}
	turns = append(turns, asked)
	for i, c := range e.calls {
		if i == 0 || c.Round != e.calls[i-1].Round {
			turns = append(turns, contract.PromptTurn{Assistant: true, Text: c.Said})
		}
		round := &turns[len(turns)-1]
		round.Calls = append(round.Calls, contract.ToolCall{ID: c.ModelID, Name: c.Tool, Arguments: c.Arguments, Echo: c.Echo, Result: resultOf(c)})
	}
	return turns
}
