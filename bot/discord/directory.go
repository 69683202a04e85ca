package discord

import (
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"
)

// guild is what lull keeps of a server.
type guild struct {
	name      string
	joined    time.Time
	ownRole   string
	roleNames map[string]string
}

type guildInfo struct {
	ID       string
	Name     string
	JoinedAt time.Time `json:"joined_at"`
	Channels []channelInfo
	Threads  []channelInfo
	Roles    []role
}

type role struct {
	ID   string
	Name string
	Tags struct {
		BotID string `json:"bot_id"`
	}
}

type roleChange struct {
	GuildID string `json:"guild_id"`
	Role    role
	Deleted string `json:"role_id"`
}

type channelInfo struct {
	ID       string
	Name     string
	Type     discordgo.ChannelType
	GuildID  string `json:"guild_id"`
	ParentID string `json:"parent_id"`
	OwnerID  string `json:"owner_id"` // who started a thread
	Latest   string `json:"last_message_id"`
}

func (info channelInfo) place() place { return place{ChannelID: info.ID, GuildID: info.GuildID} }

func (info channelInfo) isThread() bool {
	return (&discordgo.Channel{Type: info.Type}).IsThread()
}

// isForum reports whether the channel holds only threads.
func (info channelInfo) isForum() bool {
	return info.Type == discordgo.ChannelTypeGuildForum || info.Type == discordgo.ChannelTypeGuildMedia
}

func (r *reader) setting(c *channel) setting {
	g := r.guilds[c.GuildID]
	if g == nil {
		g = &guild{}
	}
	return setting{me: self{user: r.me, role: g.ownRole}, channel: c, guild: g, channels: r.channels}
}

// isInDirectory reports whether an ID is that of a server, a channel or a role that Discord has named.
func (r *reader) isInDirectory(id string) bool {
	for _, g := range r.guilds {
		if _, isRole := g.roleNames[id]; isRole {
			return true
		}
	}
	return r.guilds[id] != nil || r.channels[id] != nil
}

func (r *reader) onGuild(g guildInfo) {
	firstSight := r.unbroken && r.guilds[g.ID] == nil
	r.guilds[g.ID] = &guild{name: g.Name, joined: g.JoinedAt, roleNames: map[string]string{}}
	for _, role := range g.Roles {
		r.onRole(roleChange{GuildID: g.ID, Role: role})
	}
	for _, info := range slices.Concat(g.Channels, g.Threads) {
		info.GuildID = g.ID
		c := r.channel(info.place())
		if latest := parseID(info.Latest); firstSight && latest > r.from(c) {
			r.advance(c, latest, true) // the time of the first start is only exact to a second
		}
		c.checked = false // a server is announced again after an outage of its own
		r.onChannel(info)
	}
}

func (r *reader) onGuildRenamed(info guildInfo) {
	if g := r.guilds[info.ID]; g != nil {
		g.name = info.Name
	}
}

func (r *reader) onRole(change roleChange) {
	g := r.guilds[change.GuildID]
	switch {
	case g == nil:
	case change.Deleted != "":
		delete(g.roleNames, change.Deleted)
	case change.Role.Tags.BotID == r.me.ID:
		g.ownRole = change.Role.ID
	default:
		g.roleNames[change.Role.ID] = change.Role.Name
	}
}

func (r *reader) onChannel(info channelInfo) {
	c := r.channel(info.place())
	c.describeAs(info)
	// A forum's latest "message" is a thread.
	missed := !c.forum && parseID(info.Latest) > r.from(c)
	if !c.checked && (missed || len(c.held) > 0) {
		r.fallBehind(c)
	}
	c.checked = true
}

func (c *channel) describeAs(info channelInfo) {
	c.name = info.Name
	c.forum = info.isForum()
	if info.isThread() { // the parent of any other channel is only a heading
		c.parent, c.starter = info.ParentID, info.OwnerID
	}
}
