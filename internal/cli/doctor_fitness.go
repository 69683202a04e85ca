package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/answer"
	"lull/internal/models"
	"lull/internal/prompt"
	"lull/internal/tool"
)

// lampTool is offered beside the real tools. No call is carried out.
var lampTool = contract.ToolSpec{
	Name: "switch_lamp", Description: "Switches the lamp.",
	Parameters: `{"type":"object","properties":{"state":{"type":"string","enum":["on","off"]}},"required":["state"]}`,
}

// checkFitness tries a model that answers with the instructions and tools that a chat would bring.
func (m modelCheck) checkFitness(ctx context.Context, tools []tool.Tool) (findings []bot.Finding) {
	answerer := answer.Answerer{
		Models:      new(models.Knowledge).NewSet(m.client, nil, nil),
		PromptBytes: promptTokens(m.cfg) * contract.BytesPerToken, ReplyTokens: replyTokens(m.cfg),
	}
	fixed := answerer.FixedPart(ctx, prompt.Setting{Platform: "a chat", SystemPrompt: m.cfg.Model.SystemPrompt}, tools)
	trial := fixed
	trial.System = "Test " + rand.Text()[:6] + ". " + fixed.System // so that the server has none of it in its cache
	if len(fixed.Tools) > 0 {
		trial.Tools = append(slices.Clip(fixed.Tools[:min(len(fixed.Tools), contract.MaxTools-1)]), lampTool)
	}
	var speed pace
	var timed contract.Prompt
	if m.endpoint.Local() {
		speed, timed = m.measureSpeed(ctx, trial)
	}
	trialTokens := int(contract.EstimateTokens(sizeOf(trial)))
	if len(trial.Tools) > 0 {
		finding, counted := m.checkTools(ctx, trial)
		findings = append(findings, finding)
		if counted >= trialTokens/2 {
			trialTokens = counted
		}
	}
	findings = append(findings, m.checkContext(ctx, trialTokens*sizeOf(fixed)/sizeOf(trial), fixed))
	if speed.pieces > 0 && speed.writing > 0 {
		findings = append(findings, bot.Finding{Subject: m.key + " speed", Detail: fmt.Sprintf("it reads about %.0f tokens a second, and writes about %.1f",
			float64(trialTokens*sizeOf(timed)/sizeOf(trial))/speed.reading.Seconds(), float64(speed.pieces)/speed.writing.Seconds())})
	}
	for _, omission := range m.client.Omissions(ctx) {
		findings = append(findings, bot.Finding{Subject: m.key + " settings", Detail: omission.What, Fix: omission.Fix})
	}
	return findings
}

func sizeOf(p contract.Prompt) int {
	return contract.Rates{}.Size(contract.BulkOf(p.System).Plus(prompt.ToolBulk(p.Tools)))
}

// measureSpeed also returns the prompt that it has timed, which may have lost its tools.
func (m modelCheck) measureSpeed(ctx context.Context, trial contract.Prompt) (pace, contract.Prompt) {
	ctx, cancel := context.WithTimeout(ctx, m.patience)
	defer cancel()
	trial.Turns = []contract.PromptTurn{{Text: "Write a few sentences about the sea."}}
	p, err := sample(ctx, m.client, trial)
	if err != nil && failure.From(err, failure.Retryable).Remedy == failure.DropTools {
		trial.Tools = nil
		p, _ = sample(ctx, m.client, trial) // the speed is then not shown
	}
	return p, trial
}

// checkTools also returns the server's count of the prompt. A model without tools can still chat, so it does not fail.
func (m modelCheck) checkTools(ctx context.Context, trial contract.Prompt) (_ bot.Finding, promptTokens int) {
	const fix = "choose a model that calls tools, or set tools.builtin: [] to chat without reminders, facts and links"
	ctx, cancel := context.WithTimeout(ctx, m.patience)
	defer cancel()
	trial.Turns = []contract.PromptTurn{{Text: "Please switch the lamp on."}}
	got, err := m.client.Generate(ctx, trial)
	finding := bot.Finding{Subject: m.key + " tools", Detail: "it called a tool when asked to"}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		finding.Detail, finding.Fix = fmt.Sprintf("it called no tool within %v", m.patience), "choose a smaller or quicker model"
	case err != nil:
		finding.Detail, finding.Fix = failure.From(err, failure.Retryable).Error(), fix
	case !slices.ContainsFunc(got.Calls, func(c contract.ToolCall) bool { return c.Name == lampTool.Name }):
		finding.Detail, finding.Fix = "it was offered a tool and asked to use it, and did not", fix
	}
	return finding, got.PromptTokens
}

func (m modelCheck) checkContext(ctx context.Context, fixedTokens int, fixed contract.Prompt) bot.Finding {
	told, configured := m.client.Context(ctx), m.cfg.Model.ContextTokens
	tokens := cmp.Or(configured, told.Tokens, m.cfg.Model.AssumedContext())
	source := "a guess, since the server does not tell"
	switch {
	case configured != 0:
		source = "from model.context_tokens"
	case told.Tokens != 0:
		source = "from " + told.Source
	}
	finding := bot.Finding{Subject: m.key + " context", Detail: fmt.Sprintf("%d tokens, %s; the instructions and %d tools take about %d (%d%%)",
		tokens, source, len(fixed.Tools), fixedTokens, 100*fixedTokens/tokens)}
	switch {
	case told.Tokens != 0 && configured > told.Tokens:
		finding.Detail += fmt.Sprintf("; the server has only %d", told.Tokens)
		finding.Fix = "remove model.context_tokens, or give the server a larger context"
	case fixedTokens > tokens/2:
		finding.Fix = "give the server a larger context, or shorten model.system_prompt and offer fewer tools"
	}
	return finding
}
