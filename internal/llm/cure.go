package llm

import (
	"context"
	"errors"

	"lull/bot/failure"
)

// cure is a change to a request that may get it past a failure.
type cure int

const (
	noCure cure = iota
	askAgain
	chooseAgain // the model is gone
	renameCap   // max_completion_tokens for max_tokens, or the reverse
	lowerCap
	moreRoom // a higher cap, or else no reasoning
	foldSystem
	omitUsage
	omitEffort
	omitEcho
	addSignatures
	addReasoning
	toolsWithoutReasoning
	dropBadTools
	sendNoImages // the caller must rebuild the prompt without them
)

// curable is a failure with a cure to try first.
type curable struct {
	cure      cure
	otherwise *failure.Error
}

func (c curable) Error() string { return c.otherwise.Error() }
func (c curable) Unwrap() error { return c.otherwise }

func cureFor(err error) cure {
	fault, _ := errors.AsType[curable](err)
	return fault.cure
}

// cure changes the dialect to suit a failure. It returns nil if the request is worth sending again.
func (g *generation) cure(ctx context.Context, err error) error {
	try := cureFor(err)
	if try == dropBadTools {
		return g.dropBadTools(ctx, failure.From(err, failure.Adjust))
	}
	if !g.apply(try) {
		return err
	}
	g.tried[try] = true
	return nil
}

func (g *generation) apply(try cure) (changed bool) {
	d, options := &g.dialect, &g.client.options
	switch try {
	case askAgain:
		return !g.tried[askAgain]
	case renameCap:
		d.NewCapName = !d.NewCapName
		return !g.tried[renameCap]
	case lowerCap:
		return options.MaxTokens == 0 && d.lowerCap()
	case moreRoom:
		return d.raiseCap() || options.ReasoningEffort == "" && !d.noEffort && turnOn(&d.noReasoning)
	case foldSystem:
		return turnOn(&d.FoldSystem)
	case omitUsage:
		return turnOn(&d.NoUsage)
	case omitEffort:
		return g.omitEffort()
	case omitEcho:
		return turnOn(&d.NoEcho)
	case addSignatures:
		return turnOn(&d.NeedsSignatures)
	case addReasoning:
		return turnOn(&d.NeedsReasoning)
	case toolsWithoutReasoning:
		return turnOn(&d.noReasoningWithTools)
	case sendNoImages:
		d.noImages = true
		g.remember()
		return false
	default:
		return false
	}
}

func (g *generation) omitEffort() (changed bool) {
	if g.effort(len(g.prompt.Tools) > 0) == "" {
		return false
	}
	if g.client.options.ReasoningEffort != "" {
		g.client.options.Log.Warn("the model refuses model.reasoning_effort, so it is left out", "model", g.model)
	}
	return turnOn(&g.dialect.noEffort)
}

func turnOn(flag *bool) (changed bool) {
	changed = !*flag
	*flag = true
	return changed
}
