package answer

import (
	"context"

	"lull/bot/contract"
	"lull/internal/models"
	"lull/internal/prompt"
	"lull/internal/tool"
)

// A context that a server has told of is only a ceiling, because a long prompt costs money or time at every turn.
const (
	talkTokens     = 16_384
	documentTokens = 65_536
)

// Capacity is what a model can take, as far as is known.
func (a *Answerer) Capacity(model models.Model) prompt.Capacity {
	c := prompt.Capacity{Bytes: a.PromptBytes, Rates: model.Rates(), Refused: model.Refused(), CallsTools: model.CallsTools()}
	context := a.learntContext(model)
	if context == 0 {
		return c
	}
	if a.ReplyTokens == 0 {
		c.Ceiling = max(c.Bytes, (context-context/8)*contract.BytesPerToken)
		return c
	}
	within := func(tokens int) int {
		tokens = min(tokens, context)
		return (tokens - min(a.ReplyTokens, tokens/4)) * contract.BytesPerToken
	}
	c.Bytes, c.WithDocuments = within(talkTokens), within(documentTokens)
	c.Ceiling = (context - min(a.ReplyTokens, context/8)) * contract.BytesPerToken
	return c
}

// learntContext is 0 if the server has not told it, or a configured size says that it is wrong.
func (a *Answerer) learntContext(model models.Model) int {
	const beyondAnyPrompt = 100_000_000 // and its bytes still fit a 32-bit int
	told := min(model.ContextTokens(), beyondAnyPrompt)
	if a.ReplyTokens == 0 && told*contract.BytesPerToken < a.PromptBytes {
		return 0
	}
	return told
}

// HistoryBytes is the most history that a prompt could hold, whatever turns out about its model.
func (a *Answerer) HistoryBytes() int {
	const cheapestText = 2 // so many of its bytes may count as one
	if a.ReplyTokens == 0 {
		return a.PromptBytes * cheapestText
	}
	return max(a.PromptBytes, documentTokens*contract.BytesPerToken) * cheapestText
}

// capacity is that of the conversation's own model.
func (w *work) capacity() prompt.Capacity { return w.Capacity(w.Models.Chosen(w.Model)) }

// isDense reports whether a text that was cut to so many bytes costs much more than that, as figures and other scripts do.
func isDense(text string, room int, rates contract.Rates) bool {
	return rates.Size(contract.BulkOf(text)) > room+room/4
}

// FixedPart is what each prompt for the default model takes before a word is said.
func (a *Answerer) FixedPart(ctx context.Context, setting prompt.Setting, tools []tool.Tool) contract.Prompt {
	w := &work{Answerer: a, offered: tools}
	w.Setting = setting
	a.Models.Chosen("").Measure(ctx)
	w.chooseTools(w.capacity())
	return w.Input.FixedPart(w.capacity())
}
