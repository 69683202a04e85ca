package discord

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"lull/bot"
	"lull/internal/markup"
)

type post struct {
	Content         string `json:"content"`
	Nonce           string `json:"nonce,omitempty"`
	EnforceNonce    bool   `json:"enforce_nonce"`
	AllowedMentions struct {
		Parse [0]string `json:"parse"` // the empty list keeps the text from pinging anyone
	} `json:"allowed_mentions"`
	Reference struct {
		MessageID       string `json:"message_id"`
		FailIfNotExists bool   `json:"fail_if_not_exists"`
	} `json:"message_reference,omitzero"`
}

// Render turns Markdown into Discord's dialect, split at its length limit.
func (p *Platform) Render(markdown string) []bot.Part {
	var parts []bot.Part
	for _, text := range markup.Discord(markdown) {
		parts = append(parts, bot.Part{Text: text})
	}
	return parts
}

// Pace follows the limits that Discord's responses announce.
func (p *Platform) Pace(chat bot.Chat) time.Duration {
	return p.api.limits.take(route(http.MethodPost, "channels/"+chat.ID+"/messages"))
}

// Send posts a part with its key as the nonce, so a prompt repeat posts nothing.
// The ID is empty if an earlier try was posted and has since been deleted.
func (p *Platform) Send(ctx context.Context, out bot.Outgoing) (string, error) {
	path, err := p.channelPath(ctx, out.Chat)
	if err != nil {
		return "", err
	}
	body := post{Content: out.Text, Nonce: out.Key, EnforceNonce: true}
	if !out.Plain {
		body.Reference.MessageID = out.ReplyTo
	}
	var posted struct{ ID string }
	err = p.api.request(ctx, http.MethodPost, path+"/messages", body, &posted)
	if hasCode(err, unknownMessage) {
		return "", nil
	}
	return posted.ID, err
}

// Find compares texts, because a channel's history does not show nonces.
func (p *Platform) Find(ctx context.Context, out bot.Outgoing, after string, known []string) (string, error) {
	self, err := p.ownID(ctx)
	if err != nil {
		return "", err
	}
	path, err := p.channelPath(ctx, out.Chat)
	if err != nil {
		return "", err
	}
	want := visible(out.Text)
	for from := parseID(after); ; {
		page, err := p.api.history(ctx, path, from)
		if err != nil {
			return "", err
		}
		for _, m := range page.messages {
			if m.Author.ID == self && visible(m.text()) == want && !slices.Contains(known, m.ID) {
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

// Typing shows the bot as typing, which lasts ten seconds.
func (p *Platform) Typing(ctx context.Context, chat bot.Chat) (time.Duration, error) {
	path, err := p.channelPath(ctx, chat)
	if err != nil {
		return 0, err
	}
	return 8 * time.Second, p.api.call(ctx, http.MethodPost, path+"/typing", nil, nil)
}
