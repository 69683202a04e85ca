package llm

import (
	"context"
	"errors"

	"lull/bot/failure"
)

// Cure is a change to a request that may get it past a failure.
type Cure int

// A Format carries out the exported cures, where they apply to it.
const (
	noCure Cure = iota
	askAgain
	chooseAgain // the model is gone
	lowerCap
	moreRoom // a higher cap, or else noReasoning
	noReasoning
	omitEffort
	omitTemperature
	omitStaleEcho // OmitEcho, for this answer only
	toolsWithoutReasoning
	dropBadTools
	sendNoImages  // the caller must rebuild the prompt without them
	RenameCap     // max_completion_tokens for max_tokens
	FoldSystem    // the system prompt goes inside the first user turn
	OmitUsage     // no stream_options
	OmitEcho      // the model's reasoning is not given back
	AddSignatures // every earlier call gets a signature
	AddReasoning  // every assistant message gets reasoning
	cureCount
)

// Cures is a set of cures.
type Cures [cureCount]bool

func (c *Cures) add(cure Cure) (changed bool) {
	changed = !c[cure]
	c[cure] = true
	return changed
}

// curable is a failure with the cure to try first, which may be noCure.
type curable struct {
	cure      Cure
	otherwise *failure.Error
}

func (c curable) Error() string { return c.otherwise.Error() }
func (c curable) Unwrap() error { return c.otherwise }

func cureFor(err error) Cure {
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

func (g *generation) apply(try Cure) (changed bool) {
	d, options := &g.dialect, &g.client.options
	switch try {
	case noCure, chooseAgain:
		return false
	case askAgain:
		return !g.tried[askAgain]
	case RenameCap: // OpenAI starts with the new name, so this cure works both ways
		d.cures[RenameCap] = !d.cures[RenameCap]
		return !g.tried[RenameCap]
	case lowerCap:
		return options.MaxTokens == 0 && d.lowerCap()
	case moreRoom:
		return d.raiseCap() || options.ReasoningEffort == "" && !d.cures[omitEffort] && d.cures.add(noReasoning)
	case omitEffort:
		if g.effort(len(g.prompt.Tools) > 0) == "" {
			return false
		}
	case omitTemperature:
		if options.Temperature == nil {
			return false
		}
	case omitStaleEcho:
		return !g.tried[omitStaleEcho]
	case sendNoImages:
		d.cures.add(sendNoImages)
		g.remember()
		return false
	}
	return d.cures.add(try)
}
