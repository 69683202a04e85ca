package discord

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/markup"
)

const (
	typingRenewal = 8 * time.Second // typing shows for ten
	typingRetry   = time.Second
)

// allowedMentions keeps a text from pinging anyone but Users. Discord forgets it at each edit.
type allowedMentions struct {
	Parse [0]string `json:"parse"`
	Users []string  `json:"users,omitempty"`
}

// quietText is a text that pings nobody and has no link previews, for which Discord would fetch an address that the model made up.
type quietText struct {
	Content         string                 `json:"content,omitempty"`
	AllowedMentions allowedMentions        `json:"allowed_mentions"`
	Flags           discordgo.MessageFlags `json:"flags"`
}

func quietly(text string) quietText {
	return quietText{Content: text, Flags: discordgo.MessageFlagsSuppressEmbeds}
}

// post is the body of a new message.
type post struct {
	quietText
	Nonce        string `json:"nonce,omitempty"`
	EnforceNonce bool   `json:"enforce_nonce"`
	Reference    struct {
		MessageID       string `json:"message_id"`
		FailIfNotExists bool   `json:"fail_if_not_exists"`
	} `json:"message_reference,omitzero"`
	Components  []block     `json:"components,omitempty"`
	Attachments []fileEntry `json:"attachments,omitempty"`
}

// revision is the body of an edit.
type revision struct {
	quietText
	Components []block `json:"components"` // an empty list takes the buttons away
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
	channelID := chat.ID
	if recipient, isMarker := strings.CutPrefix(chat.ID, "@"); isMarker {
		channelID, _ = p.dmChannels.get(recipient)
	}
	return p.api.limits.take(route(http.MethodPost, messagesPath(channelID)))
}

// Send posts a part with its key as the nonce, so a prompt repeat posts nothing.
// The ID is empty if an earlier try was posted and has since been deleted.
func (p *Platform) Send(ctx context.Context, out bot.Outgoing) (string, error) {
	body := newPost(out)
	body.address(out)
	return p.create(ctx, out.Chat, body)
}

func newPost(out bot.Outgoing) post {
	body := post{Nonce: out.Key, EnforceNonce: true, Components: buttonRows(out.Buttons)}
	if !out.Plain {
		body.Reference.MessageID = out.ReplyTo
	}
	return body
}

// create posts a message, whose body is a post or a form.
func (p *Platform) create(ctx context.Context, chat bot.Chat, body any) (string, error) {
	channelID, err := p.channelID(ctx, chat)
	if err != nil {
		return "", err
	}
	var posted struct{ ID string }
	err = p.api.request(ctx, http.MethodPost, messagesPath(channelID), body, &posted)
	if hasCode(err, unknownMessage) {
		return "", nil
	}
	p.api.firstPost.CompareAndSwap(0, uint64(parseID(posted.ID)))
	return posted.ID, err
}

// Edit replaces the text and the buttons of one of the bot's messages.
func (p *Platform) Edit(ctx context.Context, id string, out bot.Outgoing) error {
	channelID, err := p.channelID(ctx, out.Chat)
	if err != nil {
		return err
	}
	body := revision{quietText: quietly(out.Text), Components: buttonRows(out.Buttons)}
	err = p.api.paced(ctx, http.MethodPatch, messagePath(channelID, id), body, nil)
	if isGone(err) {
		return bot.ErrGone
	}
	return err
}

// Remove deletes one of the bot's messages.
func (p *Platform) Remove(ctx context.Context, chat bot.Chat, id string) error {
	channelID, err := p.channelID(ctx, chat)
	if err != nil {
		return err
	}
	err = p.api.call(ctx, http.MethodDelete, messagePath(channelID, id), nil, nil)
	if isGone(err) {
		return nil
	}
	return err
}

// Typing shows the bot as typing, unless that would use up a request that a send may need.
func (p *Platform) Typing(ctx context.Context, chat bot.Chat) (time.Duration, error) {
	if !p.api.limits.canSpare(typingHeadroom) {
		return typingRetry, nil
	}
	channelID, err := p.channelID(ctx, chat)
	if err == nil {
		err = p.api.call(ctx, http.MethodPost, "channels/"+channelID+"/typing", nil, nil)
	}
	if pause := askedPause(err); pause > 0 {
		return pause, nil
	}
	return typingRenewal, err
}
