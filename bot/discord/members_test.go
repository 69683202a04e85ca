package discord

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	fake "lull/internal/testkit/fakediscord"
)

func TestWhoCanSeeAChannel(t *testing.T) {
	const view, otherRole = discordgo.PermissionViewChannel, "7"
	ok := func(format string, args ...any) fake.Fault {
		return fake.Reply(http.StatusOK, fmt.Sprintf(format, args...))
	}
	allow := func(id string) string { return fmt.Sprintf(`{"id":%q,"allow":"%d","deny":"0"}`, id, view) }
	deny := func(id string) string { return fmt.Sprintf(`{"id":%q,"allow":"0","deny":"%d"}`, id, view) }
	channel := func(overwrites ...string) []fake.Fault {
		return []fake.Fault{ok(`{"guild_id":%q,"permission_overwrites":[%s]}`, fake.Guild, strings.Join(overwrites, ","))}
	}
	thread := func(kind discordgo.ChannelType, parents ...string) []fake.Fault {
		return append([]fake.Fault{ok(`{"guild_id":%q,"type":%d,"parent_id":"1"}`, fake.Guild, kind)}, channel(parents...)...)
	}
	grant := func(role string, granted int64) fake.Fault {
		return ok(`{"roles":[{"id":%q,"permissions":"%d"}]}`, role, granted)
	}
	const public, private = discordgo.ChannelTypeGuildPublicThread, discordgo.ChannelTypeGuildPrivateThread
	outside, refused := fake.Reply(http.StatusNotFound, `{"code":10007}`), fake.Reply(http.StatusForbidden, `{"code":50001}`)

	for name, c := range map[string]struct {
		channels        []fake.Fault
		guild, inThread fake.Fault
		want            string
	}{
		"open":                       {want: "yes"},
		"hidden":                     {channels: channel(deny(fake.Guild), allow("8")), want: "no"},
		"one role lets in":           {channels: channel(allow(fake.Role), deny(otherRole), deny(fake.Guild)), want: "yes"},
		"shut out by name":           {channels: channel(deny(fake.User), allow(fake.Role)), want: "no"},
		"no role may view":           {guild: grant("8", view), want: "no"},
		"their role may view":        {guild: grant(fake.Role, view), want: "yes"},
		"admin":                      {channels: channel(deny(fake.User)), guild: grant(fake.Role, discordgo.PermissionAdministrator), want: "yes"},
		"owner":                      {channels: channel(deny(fake.User)), guild: ok(`{"owner_id":%q}`, fake.User), want: "yes"},
		"public thread":              {channels: thread(public), inThread: outside, want: "yes"},
		"thread of a hidden channel": {channels: thread(public, deny(fake.Guild)), want: "no"},
		"in a private thread":        {channels: thread(private), want: "yes"},
		"outside a private thread":   {channels: thread(private), inThread: outside, want: "no"},
		"moderator":                  {channels: thread(private), guild: grant(fake.Role, view|discordgo.PermissionManageThreads), inThread: outside, want: "yes"},
		"deleted":                    {channels: []fake.Fault{fake.Reply(http.StatusNotFound, `{"code":10003}`)}, want: "no"},
		"roles refused":              {guild: refused, want: "unknown"},
		"hidden from lull":           {channels: []fake.Fault{refused}, want: "unknown"},
		"thread's members refused":   {channels: thread(private), inThread: refused, want: "unknown"},
		"outage":                     {guild: fake.Reply(http.StatusBadGateway, ""), want: "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			h.server.SetRoles(fake.Role, otherRole)
			h.server.Next(fake.ChannelRoute, c.channels...)
			for route, answer := range map[string]fake.Fault{fake.GuildRoute: c.guild, fake.ThreadMemberRoute: c.inThread} {
				if answer != nil {
					h.server.Next(route, answer)
				}
			}
			member, err := h.platform.IsMember(t.Context(), bot.Chat{ID: fake.Channel, Group: true}, fake.User)
			if member != (c.want == "yes") || (err != nil) != (c.want == "unknown") {
				t.Errorf("got %t, %v; want %s", member, err, c.want)
			}
		})
	}
}

func TestASessionWithoutTheIntentStaysWithout(t *testing.T) {
	h := newHarness(t)
	h.WithholdTalk() // and the switch is on again once the session has begun
	h.listen()
	if h.platform.HearsAll(t.Context(), bot.Chat{ID: fake.Channel, Group: true}) {
		t.Error("the switch is taken to reach a running session")
	}
}
