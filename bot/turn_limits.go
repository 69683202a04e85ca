package bot

import (
	"context"

	"lull/internal/access"
	"lull/internal/tool"
	"lull/store"
)

// fitsBudget reports whether the asker may have an answer. If not, it ends the turn.
func (t *turn) fitsBudget(tx *store.Tx) bool {
	if len(t.job.Calls) > 0 { // it may have acted, or have got a yes, and so is owed its answer
		return true
	}
	spent, isSpent := access.BudgetSpent(tx.Spending, t.setup.Limits, t.account.id, t.lease.Asker(), t.job.Owner)
	if !isSpent {
		return true
	}
	// A replacement is not counted as a reply, and only the model can tell whether this is one.
	// It gets no tools, because a call would make the burst owed its answer.
	if spent.Replies > 0 && t.lease.CrossedReply != "" {
		t.spentDay = &spent
		t.job.OfferTools = func(context.Context) []tool.Tool { return nil }
		return true
	}
	t.refuse(tx, spent)
	return false
}

// refuse drops the burst, and tells its asker once. Messages that a replay brought back stay dead letters.
func (t *turn) refuse(tx *store.Tx, spent access.Spent) {
	if !t.job.Aside && spent.IsNews(tx.Accounts, t.account.id, t.lease.Conversation, t.lease.Asker()) {
		t.replier.Tell(tx, spent.Notice(t.scope.Zone))
	}
	tx.Letters.Restore(t.lease.Lease)
	tx.Leases.Abandon(t.lease.Lease)
}

// charge counts the turn's tokens, whatever became of the answer.
func (t *turn) charge(tx *store.Tx, replies int64) {
	tx.Spending.Charge(t.account.id, t.lease.Asker(), store.Usage{Replies: replies, Tokens: t.tokens})
}
