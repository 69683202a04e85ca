package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"lull/store"
)

// Known lists the owners, then what else is allowed, then who has lately talked to lull in a group. The latest come first.
func (r Rules) Known(tx *store.Tx) (known []string) {
	since := tx.Accounts.Admissions(r.Account, r.Access)
	allowed := slices.SortedFunc(maps.Keys(since), func(a, b string) int {
		return cmp.Or(since[b].Compare(since[a]), strings.Compare(a, b))
	})
	seen := map[string]bool{everyone: true}
	for _, id := range slices.Concat(r.AllOwners(tx), allowed, tx.Accounts.GroupTalkers(r.Account)) {
		if !seen[id] {
			known = append(known, id)
		}
		seen[id] = true
	}
	return known
}

// LetIn returns since when a person is allowed by their own ID or as one of everyone. It is zero if they are not.
func (r Rules) LetIn(tx *store.Tx, person string) time.Time {
	since := tx.Accounts.Admissions(r.Account, r.Access)
	named, open := since[person], since[everyone]
	if named.IsZero() || !open.IsZero() && open.Before(named) {
		return open
	}
	return named
}
