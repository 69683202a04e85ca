package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

const pageSize = 100

func messagesPath(channelID string) string { return "channels/" + channelID + "/messages" }

func messagePath(channelID, id string) string { return messagesPath(channelID) + "/" + id }

// getter is api.get or api.getPatiently.
type getter func(ctx context.Context, path string, result any) error

// page is a stretch of a channel's history.
type page struct {
	after    snowflake
	messages []*message // oldest first
	last     snowflake
	more     bool
}

// readAfter reads the messages that follow after, or with zero the latest ones.
func readAfter(ctx context.Context, get getter, channelID string, after snowflake) (page, error) {
	query := fmt.Sprint("limit=", pageSize)
	if after != 0 {
		query += "&after=" + after.String()
	}
	messages, err := readMessages(ctx, get, channelID, query)
	if err != nil {
		return page{}, err
	}
	p := page{after: after, messages: messages, last: after}
	for _, m := range messages {
		p.last = max(p.last, m.id())
	}
	p.more = len(messages) >= pageSize && p.last > after+1
	return p, nil
}

// readMessages returns the messages that a query selects, oldest first.
func readMessages(ctx context.Context, get getter, channelID, query string) ([]*message, error) {
	var items []json.RawMessage // decoded one by one, so that a bad message spoils no other
	if err := get(ctx, messagesPath(channelID)+"?"+query, &items); err != nil {
		return nil, err
	}
	var messages []*message
	for _, item := range items {
		messages = append(messages, decodeMessage(item))
	}
	slices.SortFunc(messages, func(a, b *message) int { return cmp.Compare(a.id(), b.id()) })
	return messages, nil
}
