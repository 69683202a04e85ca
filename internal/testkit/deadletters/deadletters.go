// Package deadletters replays dead letters for tests, without the rules of package replay.
package deadletters

import "lull/store"

// ReplayAll replays the dead letters of one kind in the order written, and returns their number.
func ReplayAll(tx *store.Tx, kind store.Kind) (replayed int) {
	for _, letter := range tx.Letters.Heads(0) {
		if letter.Kind == kind && tx.Letters.Replay(letter.ID) == nil {
			replayed++
		}
	}
	return replayed
}
