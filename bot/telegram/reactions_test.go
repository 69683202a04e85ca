package telegram

import (
	"slices"
	"testing"

	"lull/bot"
)

const (
	thumb = `{"type":"emoji","emoji":"👍"}`
	heart = `{"type":"emoji","emoji":"❤"}`
)

// reacted is an update in which Ann adds a reaction in private. Later members override the usual ones.
func reacted(members string) string {
	return `{"update_id":1,"message_reaction":{"chat":{"id":3,"type":"private"},"message_id":2,"user":{"id":3},` +
		`"old_reaction":[],"new_reaction":[` + thumb + `],` + members + "}}"
}

func TestAddedReactionsArePassedOn(t *testing.T) {
	want := []bot.Event{bot.Reaction{Chat: bot.Chat{ID: "3"}, ID: "2", Author: "3"}}
	for name, members := range map[string]string{
		"a first":        `"date":60`,
		"a second":       `"old_reaction":[` + heart + `],"new_reaction":[` + heart + `,` + thumb + `]`,
		"another":        `"old_reaction":[` + heart + `]`,
		"another custom": `"old_reaction":[{"type":"custom_emoji","custom_emoji_id":"1"}],"new_reaction":[{"type":"custom_emoji","custom_emoji_id":"2"}]`,
		"of a new shape": `"new_reaction":[{"type":"hologram","emoji":{}}]`,
	} {
		if got := events(t, reacted(members)); !slices.Equal(got, want) {
			t.Errorf("%s became %+v", name, got)
		}
	}
}

func TestOtherReactionsAreDropped(t *testing.T) {
	for name, update := range map[string]string{
		"a removal":             reacted(`"old_reaction":[` + thumb + `],"new_reaction":[]`),
		"a removal of a second": reacted(`"old_reaction":[` + heart + `,` + thumb + `]`),
		"a bot's":               reacted(`"user":{"id":7,"is_bot":true}`),
		"in a group":            reacted(`"chat":{"id":-5,"type":"supergroup"}`),
		"unreadable":            `{"update_id":1,"message_reaction":{"chat":{"id":3,"type":"private"},"message_id":"two","user":5}}`,
		"no object":             `{"update_id":1,"message_reaction":5}`,
	} {
		if got := events(t, update); got != nil {
			t.Errorf("%s became %+v", name, got)
		}
	}
}
