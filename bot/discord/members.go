package discord

import (
	"context"
	"slices"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
)

// rights is a set of Discord's permissions.
type rights uint64

func (r rights) has(wanted rights) bool { return r&wanted == wanted }

func (r rights) isAdmin() bool { return r.has(discordgo.PermissionAdministrator) }

// overwrite is a channel's exception for one role or one member.
type overwrite struct {
	ID    string
	Allow rights `json:",string"`
	Deny  rights `json:",string"`
}

// guardedChannel is a channel with its exceptions. A thread has those of its parent.
type guardedChannel struct {
	channelInfo
	Overwrites []overwrite `json:"permission_overwrites"`
}

// IsMember works out whether a member may view the channel. It caches nothing, because any of it can change.
func (p *Platform) IsMember(ctx context.Context, chat bot.Chat, person string) (bool, error) {
	if !chat.Group {
		return false, nil
	}
	sees, err := p.api.canView(ctx, chat.ID, person)
	if hasCode(err, unknownMember) || hasCode(err, unknownUser) || hasCode(err, unknownChannel) {
		return false, nil
	}
	return sees, err
}

func (a *api) canView(ctx context.Context, channelID, person string) (bool, error) {
	var c, parent guardedChannel
	if err := a.getPatiently(ctx, "channels/"+channelID, &c); err != nil {
		return false, err
	}
	if c.isThread() {
		if err := a.getPatiently(ctx, "channels/"+c.ParentID, &parent); err != nil {
			return false, err
		}
		c.Overwrites = parent.Overwrites
	}
	var m member
	if err := a.getPatiently(ctx, memberPath(c.GuildID, person), &m); err != nil {
		return false, err
	}
	granted, err := a.rightsInGuild(ctx, c.GuildID, person, m.Roles)
	if err != nil || granted.isAdmin() {
		return err == nil, err
	}
	granted = c.apply(granted, c.GuildID) // the role @everyone has the server's ID
	granted = c.apply(granted, m.Roles...)
	granted = c.apply(granted, person)
	if !granted.has(discordgo.PermissionViewChannel) {
		return false, nil
	}
	if c.Type == discordgo.ChannelTypeGuildPrivateThread && !granted.has(discordgo.PermissionManageThreads) {
		err = a.getPatiently(ctx, "channels/"+channelID+"/thread-members/"+person, nil)
	}
	return err == nil, err
}

// rightsInGuild returns what a member may do wherever no channel makes an exception.
func (a *api) rightsInGuild(ctx context.Context, guildID, person string, roles []string) (granted rights, _ error) {
	var g struct {
		OwnerID string `json:"owner_id"`
		Roles   []struct {
			ID          string
			Permissions rights `json:",string"`
		}
	}
	err := a.getPatiently(ctx, "guilds/"+guildID, &g)
	switch {
	case err != nil:
		return 0, err
	case g.OwnerID == person:
		return discordgo.PermissionAdministrator, nil
	}
	for _, role := range g.Roles {
		if role.ID == guildID || slices.Contains(roles, role.ID) {
			granted |= role.Permissions
		}
	}
	return granted, nil
}

// apply makes the exceptions for these IDs. Among them, one that allows beats one that denies.
func (c *guardedChannel) apply(granted rights, ids ...string) rights {
	var allowed rights
	for _, o := range c.Overwrites {
		if slices.Contains(ids, o.ID) {
			granted &^= o.Deny
			allowed |= o.Allow
		}
	}
	return granted | allowed
}
