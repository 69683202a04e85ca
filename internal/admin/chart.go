package admin

import "lull/store"

// chart lays hours of activity out in percent, so that it fits any width without stretching its text.
type chart struct {
	Columns []column
	Total   store.Activity
	Peak    int64
}

type column struct {
	store.Activity
	X, MessagesHeight, RepliesHeight float64
	Labelled                         bool
}

func newChart(hours []store.Activity) (c chart) {
	for _, hour := range hours {
		c.Total.Messages += hour.Messages
		c.Total.Replies += hour.Replies
		c.Total.Failures += hour.Failures
		c.Peak = max(c.Peak, hour.Messages, hour.Replies)
	}
	height := func(n int64) float64 {
		if n == 0 {
			return 0
		}
		return max(100*float64(n)/float64(c.Peak), 2) // a lone message stays visible beside a flood
	}
	for i, hour := range hours {
		c.Columns = append(c.Columns, column{
			Activity: hour, X: 100 * (float64(i) + 0.5) / float64(len(hours)), Labelled: i%6 == 2,
			MessagesHeight: height(hour.Messages), RepliesHeight: height(hour.Replies),
		})
	}
	return c
}
