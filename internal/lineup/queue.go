package lineup

import (
	"iter"
	"time"

	"lull/internal/share"
	"lull/store"
)

// queue is the parts that are due, the lowest rank first.
type queue []entry

type entry struct {
	store.DuePart
	claim    share.Claim
	chatRank store.Rank // the lowest among its chat's parts
}

func newQueue(parts []store.DuePart) queue {
	now := time.Now()
	q := make(queue, len(parts))
	ranks := map[string]store.Rank{}
	for i, p := range parts {
		if _, seen := ranks[p.Whole()]; !seen {
			ranks[p.Whole()] = p.Rank
		}
		q[i] = entry{p, share.Claim{Who: whose(p.Work), Since: now.Add(givesWay(p) - p.Waited)}, ranks[p.Whole()]}
	}
	return q
}

// givesWay is for how long a part lets newer answers in its group go first.
// That ends, or one person's many reminders would hold up another's notice.
func givesWay(p store.DuePart) time.Duration {
	switch {
	case p.Rank == store.Answer.Policy().Rank:
		return 0
	case p.Role == store.Late, p.Role == store.Refusal: // nobody has asked for these
		return time.Minute
	}
	return 5 * time.Second
}

// claims keeps to the chats of the lowest rank, so that a crowd's notices delay no other chat's answer.
func (q queue) claims() iter.Seq2[int, share.Claim] {
	return func(yield func(int, share.Claim) bool) {
		for i := range q {
			if q[i].chatRank == q[0].chatRank && !yield(i, q[i].claim) {
				return
			}
		}
	}
}
