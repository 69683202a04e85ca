package bot

import (
	"cmp"
	"errors"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/answer"
	"lull/internal/pause"
	"lull/internal/schedule"
	"lull/internal/share"
	"lull/internal/watch"
	"lull/store"
)

var errNoLooking = errors.New("the reading of pages is turned off")

// relisting is after how long a watch lists a calendar as on a newer day, since repeats are worked out only so far ahead.
const relisting = 30 * 24 * time.Hour

// look is the first turn of a watch's run. It asks no model. If the page has
// changed, it gives the run the difference and hands it back, and the next turn answers that.
func (t *turn) look() {
	b, l := t.bot, t.lease
	defer pause.Repeat(l.held, b.renewalInterval(), l.renew)()
	l.slot.Free()
	var before store.WatchedPage
	var seen bool
	if !b.view(func(tx *store.Tx) { before, seen = tx.Tasks.Page(t.task.ID) }) {
		t.giveUp()
		return
	}
	page, difference, err := t.compare(before, seen)
	switch {
	case l.wanted.Err() != nil:
		t.giveUp()
		return
	case err != nil:
		t.fail(failure.From(err, failure.Retryable), answer.Reply{})
		return
	}
	t.endWithoutReply(func(tx *store.Tx) {
		if difference != "" || !page.AsOf.Equal(before.AsOf) {
			tx.Tasks.SavePage(l.Lease, page, difference)
		}
		if difference == "" {
			t.endRunQuietly(tx, contract.RunUnchanged)
		} else {
			tx.Leases.HandBack(l.Lease)
		}
	})
}

// compare returns how the page has changed, and what the next look is to compare it with.
func (t *turn) compare(before store.WatchedPage, seen bool) (next store.WatchedPage, difference string, err error) {
	const differenceShare = 3 // of the prompt
	next = before
	if now := t.bot.db.Now(); !seen || now.Sub(before.AsOf).Abs() > relisting {
		next, err = t.readPage(now) // first, so that no change can slip in between the two readings
	}
	if err != nil || !seen {
		return next, "", err
	}
	page, err := t.readPage(before.AsOf)
	difference = watch.Difference(before.Text, page.Text, t.setup.answerer.PromptBytes/differenceShare)
	if difference != "" {
		next = page
	}
	return next, difference, err
}

func (t *turn) readPage(asOf time.Time) (store.WatchedPage, error) {
	kit := t.setup.Tools
	if kit.Look == nil {
		return store.WatchedPage{}, failure.From(errNoLooking, failure.Permanent)
	}
	ctx, cancel := share.WithTimeout(t.lease.wanted, kit.Timeout)
	defer cancel()
	zone, _ := schedule.Zone(t.task.Zone) // the person's own may change
	text, err := kit.Look(ctx, t.task.Watch, asOf.In(cmp.Or(zone, time.Local)))
	return store.WatchedPage{Text: text, AsOf: asOf}, err
}
