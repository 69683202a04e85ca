package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/tool"
	"lull/store"
)

const (
	maxCallsInRound = 16
	maxResult       = 32 << 10
)

// converse asks the models, and runs their calls, until one answers.
func (w *work) converse(ctx context.Context) error {
	if err := w.runApproved(ctx); err != nil {
		return err
	}
	var offered *mark
	var marked bool
	for {
		rounds, lastNumber := w.rounds()
		got, cause := w.askModels(ctx, rounds < w.options.MaxSteps)
		if cause != nil {
			return cause
		}
		if got.offeredMark {
			offered = w.mark
		}
		text, given := offered.strip(strings.TrimSpace(got.Text))
		marked = (marked || given) && got.offeredMark
		saysNothing := text == "" && len(got.calls) == 0 && !w.hasAnswered()
		switch {
		case w.Aside && (marked || saysNothing) && !w.hasActed():
			w.reply.Silent = true
			return nil
		case got.unasked:
			return nil
		case len(got.calls) > 0:
			if err := w.handleRound(ctx, lastNumber+1, text, got.calls); err != nil {
				return err
			}
		case text != "" || w.mayStop():
			w.conclude(text)
			w.reply.Cut = got.Cut
			w.reply.Replaces = marked && w.mark == replaceMark && !saysNothing && w.reply.Shown == ""
			return nil
		case w.markWithdrawn:
			return errEmpty
		default: // a mark alone is no answer, so the model is asked again without the offer
			w.markWithdrawn = true
		}
	}
}

// handleRound takes the calls of one response, and what the model said before them.
func (w *work) handleRound(ctx context.Context, round int, said string, calls []contract.ToolCall) error {
	for _, asked := range calls[:min(len(calls), maxCallsInRound)] {
		c := store.Call{Round: round, Said: said, ModelID: asked.ID, Tool: clip.Line(asked.Name, nameChars), Arguments: asked.Arguments, Echo: asked.Echo}
		if err := w.handle(ctx, c); err != nil {
			return err
		}
		said = "" // the first call keeps it
	}
	return nil
}

// rounds counts the burst's rounds of calls. Their numbers have gaps where a deletion has erased some.
func (w *work) rounds() (rounds, lastNumber int) {
	for i, c := range w.Calls {
		if i == 0 || c.Round != w.Calls[i-1].Round {
			rounds++
		}
		lastNumber = c.Round
	}
	return rounds, lastNumber
}

// runApproved runs the call that has got its yes since the last turn, as it was stored.
func (w *work) runApproved(ctx context.Context) error {
	i := slices.IndexFunc(w.Calls, func(c store.Call) bool { return c.State == store.CallApproved })
	if i < 0 {
		return nil
	}
	c := w.Calls[i]
	w.Calls = slices.Delete(slices.Clone(w.Calls), i, i+1)
	t, offered := w.tool(c.Tool)
	if !offered {
		return w.save(c, store.CallFailed, "that tool is no longer available")
	}
	return w.run(ctx, t, c)
}

func (w *work) tool(name string) (_ tool.Tool, offered bool) {
	i := slices.IndexFunc(w.tools, func(t tool.Tool) bool { return t.Name == name })
	if i < 0 {
		return tool.Tool{}, false
	}
	return w.tools[i], true
}

// handle gives a call its result, or ends the turn with a question.
func (w *work) handle(ctx context.Context, c store.Call) error {
	arguments, err := canonical(c.Arguments)
	c.Arguments = arguments
	t, offered := w.tool(c.Tool)
	switch {
	case !offered:
		return w.save(c, store.CallFailed, "there is no such tool")
	case err != nil:
		return w.save(c, store.CallFailed, err.Error())
	}
	c.Untrusted = t.Untrusted
	if earlier, stands := w.standingResult(c); stands {
		return w.save(c, earlier.State, earlier.Result)
	}
	if !w.needsYes(t, c) {
		return w.run(ctx, t, c)
	}
	err = w.host.Ask(ctx, c, w.saidAhead(c), t.Ask(tool.Call{Arguments: c.Arguments}))
	if errors.Is(err, ErrWroteAgain) {
		return w.save(c, store.CallDropped, "Not run: it needs a yes, and the person has written again. Their message comes after your answer.")
	}
	return err
}

func (w *work) save(c store.Call, state store.CallState, result string) error {
	c.State, c.Result = state, result
	w.Calls = append(w.Calls, c)
	return w.host.SaveCall(c)
}

func (w *work) run(ctx context.Context, t tool.Tool, c store.Call) (err error) {
	w.host.Doing(RunningTool, t.Name)
	switch {
	case !t.Effect:
		return w.runRead(ctx, t, c)
	case t.Change != nil:
		c, err = w.host.Change(ctx, c, t)
	default:
		c, err = w.runEffect(ctx, t, c)
	}
	w.Calls = append(w.Calls, c)
	return cmp.Or(err, ctx.Err())
}

func (w *work) runRead(ctx context.Context, t tool.Tool, c store.Call) error {
	state, result := w.try(ctx, t, c)
	if ctx.Err() != nil { // the turn cut it off, so this is not its result
		return ctx.Err()
	}
	return w.save(c, state, result)
}

// runEffect is where "at most once" is kept: the record comes first, and nothing here tries again.
func (w *work) runEffect(ctx context.Context, t tool.Tool, c store.Call) (store.Call, error) {
	id, lasting, err := w.host.StartEffect(ctx, c)
	if err != nil {
		return c, err
	}
	c.ID = id
	c.State, c.Result = w.try(lasting, t, c)
	c.Effect = c.State != store.CallDropped
	w.host.FinishEffect(c)
	return c, nil
}

// try runs a tool. Its failure is a result for the model, not a failed turn.
func (w *work) try(ctx context.Context, t tool.Tool, c store.Call) (store.CallState, string) {
	ctx, cancel := context.WithTimeout(ctx, w.options.ToolTimeout)
	defer cancel()
	size := w.roomForResult()
	result, err := t.Run(ctx, tool.Call{Arguments: c.Arguments, MaxResult: size, Given: w.given()})
	if err == nil {
		return store.CallDone, clip.Middle(result, size)
	}
	why, class := clip.Middle(err.Error(), size), failure.From(err, failure.Unsure).Class
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		why = fmt.Sprintf("the tool did not answer within %v", w.options.ToolTimeout)
	}
	switch {
	case !t.Effect, class == failure.Permanent:
		return store.CallFailed, why
	case class == failure.NotYet:
		return store.CallDropped, "Not run: " + why
	}
	return store.CallUnknown, why
}

// roomForResult is half of what the burst has left, so that any number of results fit.
func (w *work) roomForResult() int {
	return min(max(w.roomLeft()/2, 2*leastUseful), maxResult)
}
