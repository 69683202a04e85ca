// Package debounce decides when a burst of messages has ended, and wakes its
// caller at that moment.
package debounce

import "time"

// Rule says how long to wait for a lull.
type Rule struct {
	Quiet   time.Duration // the silence that ends a burst
	MaxWait time.Duration // the longest that a window stays open
}

// Window is what is known of a burst.
type Window struct {
	Opened time.Time // its first message
	Latest time.Time // its latest message
	Held   time.Time // until when someone is taken to be typing; may be zero
}

// Due returns when the window ends, and whether MaxWait cuts it short, which makes its turn final.
func (r Rule) Due(w Window) (due time.Time, final bool) {
	due = w.Latest.Add(r.Quiet)
	if w.Held.After(due) {
		due = w.Held
	}
	if limit := w.Opened.Add(r.MaxWait); due.After(limit) {
		return limit, true
	}
	return due, false
}
