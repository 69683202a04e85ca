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
	"lull/internal/consent"
	"lull/internal/prompt"
	"lull/internal/share"
	"lull/internal/tool"
)

const maxResult = 32 << 10

// runApproved runs the call that has got its yes since the last turn, as it was stored.
func (w *work) runApproved(ctx context.Context) error {
	i := slices.IndexFunc(w.Calls, contract.Call.IsApproved)
	if i < 0 {
		return nil
	}
	c := w.Calls[i]
	w.Calls = slices.Delete(w.Calls, i, i+1)
	return w.dispatch(ctx, c)
}

func (w *work) tool(name string) (_ tool.Tool, offered bool) {
	if name == finder.Name {
		return w.finder(), true
	}
	i := slices.IndexFunc(w.offered, func(t tool.Tool) bool { return t.Name == name })
	if i < 0 {
		return tool.Tool{}, false
	}
	return w.offered[i], true
}

// handle gives a call its result, or ends the turn with a question.
func (w *work) handle(ctx context.Context, c contract.Call) error {
	t, offered := w.tool(c.Tool)
	arguments, err := canonical(c.Arguments, max(t.ArgumentBytes, maxArguments))
	c.Arguments = arguments
	t = t.For(c.Arguments)
	switch {
	case !offered:
		return w.save(c, contract.CallFailed, "there is no such tool")
	case err != nil:
		return w.save(c, contract.CallFailed, err.Error())
	}
	again := consent.Case{Tool: t, Arguments: c.Arguments, Earlier: w.Calls}
	if earlier, stands := again.Standing(); stands {
		c.Arguments = earlier.Arguments // which may have been erased since
		c.Origin, c.Quoted, c.Authors = earlier.Origin, earlier.Quoted, earlier.Authors
		return w.save(c, earlier.State, earlier.Result)
	}
	return w.dispatch(ctx, c)
}

// dispatch runs a call or asks for its yes. If the journal will do neither, the model is told why.
func (w *work) dispatch(ctx context.Context, c contract.Call) error {
	err := w.runOrAsk(ctx, c)
	w.dropPassagesIfFull()
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return w.save(c, contract.CallDropped, "Not run: "+refusal.Why)
	}
	return err
}

func (w *work) runOrAsk(ctx context.Context, c contract.Call) error {
	t, err := w.currentTool(ctx, c)
	if err != nil {
		return err
	}
	if t.Check != nil {
		if err := t.Check(ctx, w.toolCall(c)); err != nil {
			return cmp.Or(ctx.Err(), w.save(c, contract.CallFailed, err.Error()))
		}
	}
	rule := w.consentCase(ctx, t, c)
	c.Origin = rule.ResultOrigin()
	if c.IsApproved() || rule.Asks() == consent.None {
		return w.run(ctx, t, c)
	}
	question, err := t.Ask(w.toolCall(c))
	if err != nil {
		return w.save(c, contract.CallFailed, err.Error())
	}
	return w.host.Journal.Ask(c, w.saidAhead(c), question)
}

// currentTool returns a call's tool if its asker may still use it. For an effect, that is judged once the person has paused.
func (w *work) currentTool(ctx context.Context, c contract.Call) (tool.Tool, error) {
	w.host.Slot.Free()
	t, offered := w.tool(c.Tool)
	t = t.For(c.Arguments)
	if t.Effect {
		if err := w.host.Journal.AwaitWindow(); err != nil {
			return t, err
		}
	}
	if t.Effect || t.Allows != nil {
		t, offered = w.Rights.Tool(ctx, c.Tool)
		t = t.For(c.Arguments)
	}
	if ctx.Err() == nil && (!offered || !w.Rights.MayUse(ctx, w.asker(), t)) {
		return t, ErrNoRight
	}
	return t, ctx.Err()
}

func (w *work) save(c contract.Call, state contract.CallState, result string) error {
	c.State, c.Result = state, result
	c, err := w.host.Journal.SaveCall(c)
	w.addCall(c)
	return err
}

// addCall lets go of what is stored, and may be large.
func (w *work) addCall(c contract.Call) {
	c.Whole, c.Files = nil, nil
	w.Calls = append(w.Calls, c)
}

func (w *work) toolCall(c contract.Call) tool.Call {
	return tool.Call{Arguments: c.Arguments, Given: consent.Given(w.Pieces()), Zone: w.Now.Location(), NewestPicture: w.newestPicture}
}

func (w *work) run(ctx context.Context, t tool.Tool, c contract.Call) (err error) {
	w.host.Watcher.Doing(RunningTool, t.Name)
	reserve, release := w.Resources.reserveForFiles()
	defer release()
	w.reserveForFiles = reserve
	switch {
	case !t.Effect:
		return w.runRead(ctx, t, c)
	case t.Local:
		c, err = w.host.Journal.Change(c, t)
	default:
		c, err = w.runEffect(t, c)
	}
	if err != nil {
		return err
	}
	w.addCall(c)
	return cmp.Or(w.keepPictures(t, c.Files), ctx.Err())
}

func (w *work) runRead(ctx context.Context, t tool.Tool, c contract.Call) error {
	state, result := w.try(ctx, t, c)
	c.Origin, c.Quoted, c.Authors = cmp.Or(result.Origin, c.Origin), result.Quoted, result.Authors
	if ctx.Err() != nil { // the turn cut it off, so this is not its result
		return ctx.Err()
	}
	if _, readsOn := w.tool(documentTool); readsOn && result.Whole != nil {
		result.Text += "\n[" + documentTool + " has the rest, with the address as its name.]"
	}
	c.Whole, w.Memory.HasTexts = result.Whole, w.Memory.HasTexts || result.Whole != nil
	c.Files = result.Files
	if err := w.save(c, state, result.Text); err != nil {
		return err
	}
	return w.keepPictures(t, result.Files)
}

// runEffect runs a call at most once: it is recorded before it starts, and nothing here tries again.
func (w *work) runEffect(t tool.Tool, c contract.Call) (contract.Call, error) {
	id, lasting, err := w.host.Journal.StartEffect(c, t)
	if err != nil {
		return c, err
	}
	state, result := w.try(lasting, t, c)
	c.ID, c.State, c.Result, c.Files = id, state, result.Text, result.Files
	c.Effect = c.State != contract.CallDropped
	return w.host.Journal.FinishEffect(c), nil
}

// try runs a tool. Its failure is a result for the model, not a failed turn.
func (w *work) try(ctx context.Context, t tool.Tool, c contract.Call) (contract.CallState, tool.Result) {
	timeout := max(w.ToolTimeout, t.Patience)
	ctx, cancel := share.WithTimeout(ctx, timeout)
	defer cancel()
	room := w.roomForResult()
	size := min(room, maxResult)
	call := w.toolCall(c)
	call.MaxResult, call.ReserveForFiles = size, w.reserveForFiles
	result, err := t.Run(ctx, call)
	if err == nil {
		result.Text = clip.Middle(result.Text, size)
		if rates := w.capacity().Rates; isDense(result.Text, room, rates) {
			result.Text = clip.Middle(result.Text, rates.Fit(result.Text, room))
		}
		return contract.CallDone, w.screenFiles(result)
	}
	why, class := clip.Middle(err.Error(), size), failure.From(err, failure.Unsure).Class
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		why = fmt.Sprintf("the tool did not answer within %v", timeout)
	}
	switch {
	case !t.Effect, class == failure.Permanent:
		return contract.CallFailed, tool.Result{Text: why}
	case class == failure.NotYet:
		return contract.CallDropped, tool.Result{Text: "Not run: " + why}
	}
	return contract.CallUnknown, tool.Result{Text: why}
}

// roomForResult is two thirds of what the burst has left, so that any number of results fit. Passages give way to it.
func (w *work) roomForResult() int {
	in := w.Input
	in.Passages = nil
	return max(in.RoomLeft(w.capacity())*2/3, 2*prompt.LeastUseful)
}
