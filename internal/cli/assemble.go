package cli

import (
	"lull/bot/contract"
	"lull/debounce"
	"lull/internal/config"
	"lull/internal/crash"
	"lull/store"
)

func storeOptions(cfg *config.Config) store.Options {
	return store.Options{
		Window:      debounce.Rule{Quiet: cfg.Debounce.Quiet, MaxWait: cfg.Debounce.MaxWait},
		MaxRestarts: cfg.Debounce.MaxRestarts,
		HeadStart:   cfg.Debounce.HeadStart,
		LeaseTTL:    cfg.Lease.TTL,
		Zone:        cfg.Timezone,
	}
}

// openStore opens the database for a process that runs turns.
func openStore(cfg *config.Config) (*store.Store, error) {
	db, err := store.Open(cfg.Database, storeOptions(cfg))
	if err == nil {
		expire := func(tx *store.Tx) { tx.Leases.ExpireAll() }
		crash.OnPanic(func() { _ = db.Update(expire) }) // if that fails, they expire by themselves
	}
	return db, err
}

func limitsOf(cfg *config.Config) contract.Limits {
	return contract.Limits{
		RepliesPerDay: cfg.Limits.RepliesPerDay, PicturesPerDay: cfg.Limits.PicturesPerDay, TokensPerMonth: cfg.Limits.TokensPerMonth,
		TaskInterval: cfg.Limits.TaskInterval, WaitingChars: cfg.Limits.WaitingChars, FileBytes: int64(cfg.Limits.FileMB) << 20,
	}
}
