// Package consent holds the one rule that says whether a call runs, waits for its asker's yes,
// or gets an earlier result. It is pure: it reads no clock, database or network.
package consent

import (
	"slices"

	"lull/bot/contract"
	"lull/internal/tool"
)

// Case is a call that its asker may make, and all that the rule goes by.
type Case struct {
	Tool      tool.Tool
	Arguments string           // the same arguments are the same text
	Prompt    []contract.Piece // what the model may have read before it made the call
	Earlier   []contract.Call  // of the same burst

	// Restored says that the burst comes from a backup, so its record of effects may be behind.
	Restored bool

	// MayUse reports whether the author of a piece may use the tool.
	MayUse func(person string) bool
}

// Reason is why a call waits for a yes.
type Reason string

// The reasons.
const (
	None       Reason = ""
	Policy     Reason = "the tool always asks"
	Foreign    Reason = "foreign text is in the prompt"
	PickedLink Reason = "the model picked the address from a stranger's text"
	NewAddress Reason = "it would keep an address that nobody wrote"
	Repeated   Reason = "the burst has run it before"
	InDoubt    Reason = "the outcome of an earlier effect is unknown"
	FromBackup Reason = "it may have run after the backup was made"
)

// Asks returns why a call whose result is not Standing waits for a yes, or None.
func (c Case) Asks() Reason {
	t := c.Tool
	isOutside := t.Effect && !t.Local
	switch {
	case t.Confirm == tool.Always:
		return Policy
	case t.Local && t.Confirm == tool.Never: // lull says what it did, with a button that undoes it
		return None
	case t.Confirm == tool.AfterForeign && slices.ContainsFunc(c.Prompt, c.isForeign):
		return Foreign
	case t.Opens != nil && c.picksLink():
		return PickedLink
	case t.Local && inventsAddress(c.Arguments, Given(c.Prompt)):
		return NewAddress
	case t.Effect && slices.ContainsFunc(c.Earlier, c.isRunOfSame):
		return Repeated
	case isOutside && slices.ContainsFunc(c.Earlier, contract.Call.IsUnsure):
		return InDoubt
	case t.Effect && c.Restored:
		return FromBackup
	}
	return None
}

// isForeign reports whether a piece could give the model orders that nobody with a right to the tool gave.
func (c Case) isForeign(p contract.Piece) bool {
	return p.Origin.IsForeign() || p.Author != "" && !c.MayUse(p.Author)
}

func (c Case) isSame(earlier contract.Call) bool {
	return earlier.Tool == c.Tool.Name && earlier.Had(c.Arguments)
}

// isRunOfSame also holds for a server's call that failed, since it may have failed halfway.
func (c Case) isRunOfSame(earlier contract.Call) bool {
	didNothing := c.Tool.Local && earlier.State == contract.CallFailed
	return c.isSame(earlier) && earlier.Effect && !didNothing
}

// Standing finds the same call earlier in the burst. Its result is used again, unless a later effect may have
// outdated it: on, off, on is three calls. A call that was declined, or whose outcome is unknown, is never run again.
// It goes only by Tool, Arguments and Earlier.
func (c Case) Standing() (_ contract.Call, stands bool) {
	for i, earlier := range slices.Backward(c.Earlier) {
		switch {
		case !c.isSame(earlier), earlier.State == contract.CallDropped: // that one never ran
		case earlier.IsUnsure(), earlier.State == contract.CallDeclined:
			return earlier, true
		case earlier.State == contract.CallFailed && !earlier.Effect: // it was a read, or was refused before it ran
		default:
			return earlier, !slices.ContainsFunc(c.Earlier[i+1:], func(later contract.Call) bool { return c.mayOutdate(earlier, later) })
		}
	}
	return contract.Call{}, false
}

// mayOutdate can be exact only for what lull's own tools have done.
func (c Case) mayOutdate(earlier, later contract.Call) bool {
	switch {
	case !later.Effect || later.State == contract.CallFailed:
		return false
	case c.Tool.Local && earlier.State == contract.CallDone:
		return c.Tool.UndoneBy != nil && c.Tool.UndoneBy(earlier.Result, later)
	}
	return true
}
