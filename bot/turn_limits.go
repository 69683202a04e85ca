package bot

import (
	"context"
	"slices"

	"lull/bot/contract"
	"lull/internal/access"
	"lull/internal/tool"
	"lull/store"
)

// meter charges a person, or with "" lull itself.
func (a *account) meter(s *setup, person string, owner bool) *access.Meter {
	b := a.bot
	return &access.Meter{
		Budget:       access.Budget{Limits: s.Limits, Account: a.id, Person: person, Owner: owner},
		NewestLimits: func() contract.Limits { return b.setup().Limits },
		Persist:      func(apply func(*store.Tx)) bool { return b.persist(b.working, apply) },
		RenewEvery:   b.renewalInterval(),
	}
}

// fitsBudget reports whether the turn may go on. If not, it ends it.
func (t *turn) fitsBudget(tx *store.Tx) bool {
	spent := t.meter.Admit(tx.Spending, t.lease.Lease)
	switch {
	case !spent.Refuses():
	case spent.Replies > 0 && t.lease.CrossedReply != "":
		// A replacement is not counted as a reply, and only the model can tell whether this is one.
		t.job.OfferTools = func(context.Context) []tool.Tool { return nil }
	case !spent.Reserved && slices.ContainsFunc(t.job.Calls, contract.Call.IsApproved):
		t.meter.Refusal = spent // the yes is honoured, since its call needs no model
	default:
		t.refuse(tx, spent)
		return false
	}
	return true
}

// refuse ends a turn that the budget has no room for. Its burst waits if that may yet change.
func (t *turn) refuse(tx *store.Tx, spent access.Spent) {
	if spent.Reserved {
		t.presence.Postpone(tx, access.Wait(tx.Now().Sub(t.lease.Last().At)))
		return
	}
	t.replier.Tell(tx, t.wordRefusal(t.meter.Refuse(tx, t.lease.Lease, spent, t.scope.Zone), spent))
	t.settleRun(tx, contract.RunRefused)
}
