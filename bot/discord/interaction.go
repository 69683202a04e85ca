package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/command"
	"lull/internal/notice"
)

// acknowledgeLimit is how long Discord waits for an acknowledgement.
const acknowledgeLimit = 3 * time.Second

// interaction is the use of a slash command, or the press of a button.
type interaction struct {
	place
	ID          string
	Type        discordgo.InteractionType
	Token       string
	Locale      string
	Permissions string `json:"app_permissions"`
	Channel     channelInfo
	User        user   // in a DM
	Member      member // in a server
	Data        struct {
		Name     string
		Options  []struct{ Value string }
		CustomID string `json:"custom_id"`
	}

	mute bool // lull may not post in its channel
}

func (i *interaction) isPress() bool { return i.Type == discordgo.InteractionMessageComponent }

func (i *interaction) caller() user {
	if i.GuildID != "" {
		return i.Member.User
	}
	return i.User
}

// mayPost is false only if Discord says so. Discord lists no permission to post for a DM.
func (i *interaction) mayPost(inThread bool) bool {
	granted, err := strconv.ParseUint(i.Permissions, 10, 64)
	if err != nil || i.GuildID == "" || granted&discordgo.PermissionAdministrator != 0 {
		return true
	}
	var needed uint64 = discordgo.PermissionViewChannel | discordgo.PermissionSendMessages
	if inThread {
		needed = discordgo.PermissionViewChannel | discordgo.PermissionSendMessagesInThreads
	}
	return granted&needed == needed
}

// event spells the command out as if it had been typed.
func (i *interaction) event(s setting) bot.Message {
	out := s.envelope(i.ID, i.caller(), i.Member)
	out.Addressed = true
	out.Language = i.Locale
	if i.isPress() {
		out.Text = i.Data.CustomID
		out.Untyped = characters(out.Text)
		return out
	}
	out.Text = "/" + i.Data.Name
	for _, option := range i.Data.Options {
		out.Text += " " + commandLine(i.Data.Name, option.Value)
	}
	return out
}

// onInteraction acknowledges a command at once, but hands it on only after the channel's missed messages.
func (r *reader) onInteraction(raw []byte) {
	i := &interaction{}
	if err := json.Unmarshal(raw, i); err != nil {
		if i.Token != "" {
			raw = bytes.ReplaceAll(raw, []byte(i.Token), nil)
		}
		r.onUndecodable(i.ID, raw, err)
		return
	}
	if i.Type != discordgo.InteractionApplicationCommand && !i.isPress() {
		return
	}
	r.unacknowledged = append(r.unacknowledged, i)
	if i.isPress() && !command.IsButton(i.Data.CustomID) {
		return
	}
	c := r.channel(i.place)
	if i.Channel.isThread() { // Discord has not announced it if it is archived
		c.describeAs(i.Channel)
	}
	i.mute = !i.mayPost(c.parent != "")
	if i.mute {
		return
	}
	id := parseID(i.ID)
	r.visit(i.place, i.caller().ID, id)
	r.inOrder(c, arrival{at: id, kind: interactionCommand, event: i.event(r.setting(c))})
}

type acknowledgement struct {
	Type discordgo.InteractionResponseType `json:"type"`
	Data quietText                         `json:"data,omitzero"`
}

func (i *interaction) acknowledgement() acknowledgement {
	sentence := notice.DiscordReceived
	switch {
	case i.mute:
		sentence = notice.DiscordCannotPost
	case i.isPress(): // the buttons stay, since whoever pressed may not be the one who was asked
		return acknowledgement{Type: discordgo.InteractionResponseDeferredMessageUpdate}
	}
	a := acknowledgement{Type: discordgo.InteractionResponseChannelMessageWithSource}
	a.Data = quietly(sentence.Text().In(i.Locale))
	a.Data.Flags |= discordgo.MessageFlagsEphemeral
	return a
}

// acknowledge keeps Discord from showing an error, even if the gateway drops meanwhile. It carries
// no answer: that goes through the outbox, because the interaction's token expires.
func (p *Platform) acknowledge(ctx context.Context, i *interaction) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), acknowledgeLimit)
	defer cancel()
	path := "interactions/" + i.ID + "/" + i.Token + "/callback"
	if err := p.api.request(ctx, http.MethodPost, path, i.acknowledgement(), nil); err != nil {
		p.log.Warn("could not acknowledge a Discord command", "error", err)
	}
}
