package outage

import (
	"context"
	"slices"
	"sync"

	"lull/bot/contract"
	"lull/internal/crash"
	"lull/store"
)

// probePrompt quotes no chat, and asks for next to nothing.
var probePrompt = contract.Prompt{Turns: []contract.PromptTurn{{Text: "Reply with the single word OK."}}}

// Probe starts a test call to each model that is out and has asked for no pause, and reports whether
// there is one. The calls of an earlier Probe end first, because they may still hang on a fault that is now mended.
func (r *Record) Probe() (started bool) {
	r.probing.Lock()
	defer r.probing.Unlock()
	r.stopProbes()
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	r.stopProbes = func() {
		cancel()
		running.Wait()
	}
	models := r.callable()
	for _, m := range models {
		running.Go(crash.Guarded(func() { r.probe(ctx, m) }))
	}
	return len(models) > 0
}

// Close ends the test calls.
func (r *Record) Close() {
	r.probing.Lock()
	defer r.probing.Unlock()
	r.stopProbes()
}

func (r *Record) callable() []*Model {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(r.troubled(), func(m *Model) bool { return r.outages[m.key].PausedUntil.After(r.db.Now()) })
}

// probe charges its tokens to lull itself.
func (r *Record) probe(ctx context.Context, m *Model) {
	answer, _ := m.Generate(ctx, probePrompt) // Generate has put any failure on the record
	_ = r.db.Update(func(tx *store.Tx) {      // a few tokens are not worth a second try
		if accounts := tx.Accounts.List(); len(accounts) > 0 {
			tx.Spending.Charge(accounts[0].ID, "", store.Usage{Tokens: answer.Tokens})
		}
	})
}
