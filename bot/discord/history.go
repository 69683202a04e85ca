package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

const pageSize = 100

// page is a stretch of a channel's history.
type page struct {
	messages []*message // oldest first
	last     snowflake
	more     bool
}

// history reads the messages that follow after, or with zero the latest ones.
func (a *api) history(ctx context.Context, channelPath string, after snowflake) (page, error) {
	path := fmt.Sprint(channelPath, "/messages?limit=", pageSize)
	if after != 0 {
		path += "&after=" + after.String()
	}
	var items []json.RawMessage // decoded one by one, so that a bad message spoils no other
	if err := a.get(ctx, path, &items); err != nil {
		return page{}, err
	}
	p := page{last: after}
	for _, item := range items {
		m := decodeMessage(item)
		p.messages, p.last = append(p.messages, m), max(p.last, parseID(m.ID))
	}
	slices.SortFunc(p.messages, func(a, b *message) int { return cmp.Compare(parseID(a.ID), parseID(b.ID)) })
	p.more = len(items) >= pageSize && p.last > after
	return p, nil
}
