package bot

import (
	"errors"
	"slices"
	"time"

	"lull/bot/stats"
	"lull/store"
)

var errTryAgain = errors.New("the call to the model is given up for a new one")

// Stats returns what the Bot has done since it started, and how it stands now.
func (b *Bot) Stats() stats.Snapshot {
	snapshot := b.stats.Snapshot()
	for _, t := range b.turns.all() {
		if holdup, overdue := t.timeline.Holdup(); overdue {
			snapshot.Holdups = append(snapshot.Holdups, holdup)
		}
	}
	slices.SortFunc(snapshot.Holdups, func(a, b stats.Holdup) int { return a.Since.Compare(b.Since) })
	if fault := b.writeFault.Load(); fault != nil {
		snapshot.WriteError = *fault
	}
	for _, a := range b.accounts {
		snapshot.Platforms = append(snapshot.Platforms, a.status())
	}
	return snapshot
}

func (a *account) status() stats.Platform {
	status := stats.Platform{Platform: a.identity.Platform}
	if catchingUp, ok := a.Platform.(interface{ Behind() int }); ok {
		status.Behind = catchingUp.Behind()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	status.State = a.state
	if a.cause != nil {
		status.Error = a.cause.Summary
	}
	return status
}

// TryNow makes all work that has failed or hangs try again at once, and returns how many bursts
// and parts that is. None of them uses up an attempt, and a Retry-After still holds.
// Stalled reports whether a model has stopped in the middle of its answers.
func (b *Bot) TryNow(stalled func(model string) bool) (bursts, parts int, _ error) {
	err := b.db.Update(func(tx *store.Tx) { bursts, parts = tx.Bursts.EndBackoffs(), tx.Outbox.EndBackoffs() })
	if err != nil {
		return 0, 0, err
	}
	for _, t := range b.turns.all() {
		if t.timeline.Hangs(stalled) {
			t.lease.outdate(errTryAgain) // it is handed back, and the next turn goes on from its journal
			bursts++
		}
	}
	b.ticker.Wake()
	return bursts, parts, nil
}

// EachSilence calls visit for each overdue answer whose call to a model has had no response for long.
func (b *Bot) EachSilence(visit func(model string, since time.Time)) {
	for _, t := range b.turns.all() {
		if model, since, silent := t.timeline.Silence(); silent {
			visit(model, since)
		}
	}
}
