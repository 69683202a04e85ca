package discord

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"unicode"

	"lull/bot"
)

// search is what one call of Find looks for.
type search struct {
	key   string
	after string
	text  [sha256.Size]byte
}

// Find compares texts or files' names, because a channel's history does not show nonces.
// After a rate limit it goes on from where it was, or it might never reach the end.
func (p *Platform) Find(ctx context.Context, out bot.Outgoing, after string, known []string) (string, error) {
	ownID, err := p.ownID(ctx)
	if err != nil {
		return "", err
	}
	channelID, err := p.channelID(ctx, out.Chat)
	if err != nil {
		return "", err
	}
	_, text := ping(out)
	want := visible(text)
	matches := func(m *message) bool {
		if out.File != nil {
			return m.hasUpload(out.Key)
		}
		return len(m.Attachments) == 0 && visible(m.postedText()) == want
	}
	this := search{key: out.Key, after: after, text: sha256.Sum256([]byte(want))}
	reached, _ := p.searches.get(this)
	p.searches.remove(this)
	from := max(parseID(after), reached)
	for {
		page, err := readAfter(ctx, p.api.get, channelID, from)
		if err != nil {
			p.searches.put(this, from)
			return "", err
		}
		for _, m := range page.messages {
			if m.Author.ID == ownID && matches(m) && !slices.Contains(known, m.ID) {
				return m.ID, nil
			}
		}
		if from == 0 || !page.more {
			return "", nil
		}
		from = page.last
	}
}

// visible leaves out the characters that Discord may strip from a message.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Z, unicode.Cc, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text)
}
