package bot

import (
	"cmp"
	"context"
	"errors"
	"strings"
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

// look is the first turn of a watch's run. It asks no model. If the page has
// changed, it gives the run the difference and hands it back, and the next turn answers that.
func (t *turn) look() {
	const differenceShare = 3 // of the prompt
	b, l := t.bot, t.lease
	defer pause.Repeat(l.held, b.renewalInterval(), l.renew)()
	l.slot.Free()
	page, err := t.readPage(l.wanted)
	switch {
	case l.wanted.Err() != nil:
		t.giveUp()
		return
	case err != nil:
		t.fail(failure.From(err, failure.Retryable), answer.Reply{})
		return
	}
	var before string
	var seen bool
	if !b.view(func(tx *store.Tx) { before, seen = tx.Tasks.Page(t.task.ID) }) {
		t.giveUp()
		return
	}
	var difference string
	if seen {
		difference = watch.Difference(before, page, t.setup.answerer.PromptBytes/differenceShare)
	}
	t.endWithoutReply(func(tx *store.Tx) {
		if !seen || difference != "" {
			tx.Tasks.SavePage(l.Lease, page, difference)
		}
		if difference == "" {
			t.endRunQuietly(tx, contract.RunUnchanged)
		} else {
			tx.Leases.HandBack(l.Lease)
		}
	})
}

func (t *turn) readPage(ctx context.Context) (string, error) {
	kit := t.setup.Tools
	if kit.Look == nil {
		return "", failure.From(errNoLooking, failure.Permanent)
	}
	ctx, cancel := share.WithTimeout(ctx, kit.Timeout)
	defer cancel()
	firstDay, _, _ := strings.Cut(t.task.Wall, "T")
	asOf, _ := time.Parse(time.DateOnly, firstDay) // lull has written it
	zone, _ := schedule.Zone(t.task.Zone)          // the person's own may change
	return kit.Look(ctx, t.task.Watch, asOf.In(cmp.Or(zone, time.Local)))
}
