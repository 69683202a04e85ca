package access

import (
	"cmp"
	"time"

	"lull/store"
)

const (
	// maxRefusals bounds the refusals that wait to be sent, so that a crowd of strangers cannot fill the outbox.
	maxRefusals  = 30
	refusalPause = 24 * time.Hour
)

// PairingCode returns the code for the first owner while nobody is allowed, and otherwise "".
func (r Rules) PairingCode(tx *store.Tx) string {
	if len(r.Allow) > 0 || len(r.AllOwners(tx)) > 0 {
		tx.Members.EndPairing(r.Account)
		return ""
	}
	return tx.Members.PairingCode(r.Account)
}

// TurnAway notes a stranger or their group under a name, so that an owner can let them in. It reports
// whether to send them a refusal: never in a group, and in private once a day for each reason.
func (r Rules) TurnAway(tx *store.Tx, who Who, name, reason string) bool {
	if who.Chat.Group {
		tx.Members.Knock(r.Account, store.Knock{ID: cmp.Or(who.Parent, who.Chat.ID), Name: name, Group: true})
		return false
	}
	tx.Members.Knock(r.Account, store.Knock{ID: who.Person, Name: name})
	if tx.Outbox.Refusals(r.Account) >= maxRefusals {
		return false
	}
	return tx.Accounts.Once(r.Account, reason+" "+who.Person, tx.Now().Add(refusalPause))
}
