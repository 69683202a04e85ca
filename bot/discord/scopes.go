package discord

import (
	"context"
	"slices"

	"lull/bot"
)

// Scopes asks Discord for a member's roles.
func (p *Platform) Scopes(ctx context.Context, chat bot.Chat, person string) ([]string, error) {
	if !chat.Group {
		return nil, nil
	}
	c, err := p.locate(ctx, chat.ID)
	if err != nil {
		return nil, err
	}
	var m member
	err = p.api.get(ctx, memberPath(c.GuildID, person), &m)
	switch {
	case hasCode(err, unknownMember):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return c.scopes(m), nil
}

// locate asks Discord where a channel is, because this process may not be the one that listens.
func (p *Platform) locate(ctx context.Context, channelID string) (*channel, error) {
	if c, known := p.located.get(channelID); known {
		return c, nil
	}
	var info channelInfo
	if err := p.api.get(ctx, "channels/"+channelID, &info); err != nil {
		return nil, err
	}
	c := &channel{place: info.place()}
	c.describeAs(info)
	p.located.put(channelID, c)
	return c, nil
}

// scopes lists the IDs, besides the channel's and their own, by which a member may be allowed here.
func (c *channel) scopes(m member) []string {
	scopes := append([]string{c.parent, c.GuildID}, m.Roles...)
	return slices.DeleteFunc(scopes, func(id string) bool { return id == "" })
}

func memberPath(guildID, userID string) string { return "guilds/" + guildID + "/members/" + userID }
