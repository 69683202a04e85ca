package answer

import (
	"cmp"
	"context"
	"slices"

	"lull/bot/contract"
	"lull/internal/consent"
	"lull/internal/prompt"
	"lull/internal/tool"
)

// Rights say who may use which tools in a job's conversation. They go by the newest configuration and roles.
type Rights interface {
	// Tool asks the platform for the asker's roles, waits for the tool's server to start, and returns the tool as it is offered now.
	Tool(ctx context.Context, name string) (_ tool.Tool, offered bool)

	// MayUse reports whether a person has access, and a right to the tool.
	MayUse(ctx context.Context, person string, t tool.Tool) bool
}

func (w *work) asker() string { return w.Messages[len(w.Messages)-1].Author }

// screenResults leaves the prompt only the results of tools that its asker is offered. Each gets the origin that its tool has now.
func (w *work) screenResults() {
	const why = "this tool is not on offer to this person now"
	w.Memory.Calls = prompt.Withhold(w.withToolsOrigins(w.Memory.Calls), why, w.isWithheld)
	w.Calls = w.withToolsOrigins(w.Calls)
	w.withholdPictures()
	for i, c := range w.Calls {
		if w.isWithheld(c) {
			w.Calls[i] = prompt.Withheld(c, why)
		}
	}
}

// screenAgain takes the results of tools that the asker has lost during the turn out of its further prompts.
func (w *work) screenAgain(ctx context.Context) {
	calls := slices.Concat(w.Memory.Calls, w.Calls)
	w.offered = slices.DeleteFunc(slices.Clone(w.offered), func(t tool.Tool) bool {
		hasResult := slices.ContainsFunc(calls, func(c contract.Call) bool { return c.Tool == t.Name && c.State == contract.CallDone })
		return hasResult && isRestricted(t) && !w.Rights.MayUse(ctx, w.asker(), t)
	})
	w.screenResults()
}

// isRestricted reports whether a tool's results are not for everyone.
func isRestricted(t tool.Tool) bool { return t.Allows != nil && !t.Local }

// isWithheld does not hold for a call without an origin. That never reached a tool, so its result is in lull's words.
func (w *work) isWithheld(c contract.Call) bool {
	_, offered := w.tool(c.Tool)
	return !offered && c.Origin != ""
}

func (w *work) withToolsOrigins(calls []contract.Call) []contract.Call {
	calls = slices.Clone(calls)
	for i, c := range calls {
		if t, _ := w.tool(c.Tool); c.Origin != "" {
			calls[i].Origin = cmp.Or(t.Origin, c.Origin)
		}
	}
	return calls
}

// consentCase gathers all that the rule for consent goes by.
func (w *work) consentCase(ctx context.Context, t tool.Tool, c contract.Call) consent.Case {
	mayUse := map[string]bool{w.asker(): true}
	return consent.Case{
		Tool: t, Arguments: c.Arguments, Prompt: w.Pieces(), Earlier: w.Calls,
		Restored: slices.ContainsFunc(w.Messages, func(m contract.Message) bool { return m.Restored }),
		MayUse: func(person string) bool {
			if _, known := mayUse[person]; !known {
				mayUse[person] = w.otherMayUse(ctx, person, t)
			}
			return mayUse[person]
		},
	}
}

// otherMayUse cannot look anyone's rights up in a private chat. There, others' words come from a group's list.
func (w *work) otherMayUse(ctx context.Context, person string, t tool.Tool) bool {
	if w.Group {
		return w.Rights.MayUse(ctx, person, t)
	}
	return person == contract.Someone || t.Shared
}
