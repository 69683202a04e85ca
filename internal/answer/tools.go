package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/prompt"
	"lull/internal/share"
	"lull/internal/tool"
)

const maxResult = 32 << 10

// runApproved runs the call that has got its yes since the last turn, as it was stored.
func (w *work) runApproved(ctx context.Context) error {
	i := slices.IndexFunc(w.Calls, func(c contract.Call) bool { return c.State == contract.CallApproved })
	if i < 0 {
		return nil
	}
	c := w.Calls[i]
	w.Calls = slices.Delete(slices.Clone(w.Calls), i, i+1)
	t, offered := w.tool(c.Tool)
	if !offered {
		return w.save(c, contract.CallFailed, "that tool is no longer available")
	}
	return w.run(ctx, t, c)
}

func (w *work) tool(name string) (_ tool.Tool, offered bool) {
	i := slices.IndexFunc(w.offered, func(t tool.Tool) bool { return t.Name == name })
	if i < 0 {
		return tool.Tool{}, false
	}
	return w.offered[i], true
}

// handle gives a call its result, or ends the turn with a question.
func (w *work) handle(ctx context.Context, c contract.Call) error {
	arguments, err := canonical(c.Arguments)
	c.Arguments = arguments
	t, offered := w.tool(c.Tool)
	switch {
	case !offered:
		return w.save(c, contract.CallFailed, "there is no such tool")
	case err != nil:
		return w.save(c, contract.CallFailed, err.Error())
	}
	c.Origin = cmp.Or(t.Origin, contract.FromTool)
	if earlier, stands := w.standingResult(c); stands {
		return w.save(c, earlier.State, earlier.Result)
	}
	if !w.needsYes(t, c) {
		return w.run(ctx, t, c)
	}
	err = w.host.Journal.Ask(c, w.saidAhead(c), t.Ask(tool.Call{Arguments: c.Arguments}))
	if errors.Is(err, ErrWroteAgain) {
		return w.save(c, contract.CallDropped, "Not run: it needs a yes, and the person has written again. Their message comes after your answer.")
	}
	return err
}

func (w *work) save(c contract.Call, state contract.CallState, result string) error {
	c.State, c.Result = state, result
	w.Calls = append(w.Calls, c)
	return w.host.Journal.SaveCall(c)
}

func (w *work) run(ctx context.Context, t tool.Tool, c contract.Call) (err error) {
	w.host.Slot.Free()
	w.host.Watcher.Doing(RunningTool, t.Name)
	switch {
	case !t.Effect:
		return w.runRead(ctx, t, c)
	case t.Local:
		c, err = w.host.Journal.Change(c)
	default:
		c, err = w.runEffect(t, c)
	}
	w.Calls = append(w.Calls, c)
	return cmp.Or(err, ctx.Err())
}

func (w *work) runRead(ctx context.Context, t tool.Tool, c contract.Call) error {
	state, result := w.try(ctx, t, c)
	c.Quoted = result.Quoted
	if ctx.Err() != nil { // the turn cut it off, so this is not its result
		return ctx.Err()
	}
	return w.save(c, state, result.Text)
}

// runEffect runs a call at most once: it is recorded before it starts, and nothing here tries again.
func (w *work) runEffect(t tool.Tool, c contract.Call) (contract.Call, error) {
	id, lasting, err := w.host.Journal.StartEffect(c)
	if err != nil {
		return c, err
	}
	state, result := w.try(lasting, t, c)
	c.ID, c.State, c.Result = id, state, result.Text
	c.Effect = c.State != contract.CallDropped
	w.host.Journal.FinishEffect(c)
	return c, nil
}

// try runs a tool. Its failure is a result for the model, not a failed turn.
func (w *work) try(ctx context.Context, t tool.Tool, c contract.Call) (contract.CallState, tool.Result) {
	ctx, cancel := share.WithTimeout(ctx, w.ToolTimeout)
	defer cancel()
	size := w.roomForResult()
	result, err := t.Run(ctx, tool.Call{Arguments: c.Arguments, MaxResult: size, Given: w.Given()})
	if err == nil {
		result.Text = clip.Middle(result.Text, size)
		return contract.CallDone, result
	}
	why, class := clip.Middle(err.Error(), size), failure.From(err, failure.Unsure).Class
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		why = fmt.Sprintf("the tool did not answer within %v", w.ToolTimeout)
	}
	switch {
	case !t.Effect, class == failure.Permanent:
		return contract.CallFailed, tool.Result{Text: why}
	case class == failure.NotYet:
		return contract.CallDropped, tool.Result{Text: "Not run: " + why}
	}
	return contract.CallUnknown, tool.Result{Text: why}
}

// roomForResult is half of what the burst has left, so that any number of results fit.
func (w *work) roomForResult() int {
	return min(max(w.roomLeft()/2, 2*prompt.LeastUseful), maxResult)
}
