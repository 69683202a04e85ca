package bot

import (
	"time"

	"lull/store"
)

var _ Roster = (*inbox)(nil)

func (in *inbox) Known() (known []string, err error) {
	rules := in.account.access(in.bot.setup())
	err = in.bot.db.View(func(tx *store.Tx) { known = rules.Known(tx) })
	in.bot.abortIfDamaged(err)
	return known, err
}

func (in *inbox) LetIn(person string) (since time.Time) {
	rules := in.account.access(in.bot.setup())
	if !in.bot.view(func(tx *store.Tx) { since = rules.LetIn(tx, person) }) {
		return time.Now() // in doubt, nothing old is answered
	}
	return since
}
