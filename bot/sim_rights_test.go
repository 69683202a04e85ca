package bot_test

import (
	"context"
	"slices"
	"strings"
	"time"

	"lull/bot"
)

// The people whose rights change are bob, by the configuration and by his role, and cy1, by ann's commands.
const (
	simOwner = "ann"
	simGuest = "cy1" // /allow takes no ID without a digit
	keyRole  = "keyrole"
)

// grants are what the operator and the owner have given, from one moment on.
type grants struct {
	since                     time.Time
	allow, owners, keyholders []string // by the configuration
	members                   []string // by /allow
}

func (g grants) letsIn(person string, chat bot.Chat) bool {
	return slices.ContainsFunc(slices.Concat(g.allow, g.owners, g.members), func(id string) bool {
		return id == person || id == chat.ID || id == "everyone"
	})
}

func (g grants) givesKey(person string, hasRole bool) bool {
	return slices.Contains(g.owners, person) || slices.Contains(g.keyholders, person) || hasRole
}

// roleReport is the service telling lull of someone's roles, with a message or because lull has asked.
type roleReport struct {
	simAsker
	at               time.Time
	hasRole          bool
	lookedUp, failed bool
}

func (sim *simulation) grantsNow() (g grants) {
	sim.note(func() { g = sim.grants[len(sim.grants)-1] })
	return g
}

// grant expects the record to be locked.
func (r *runRecord) grant(change func(*grants)) {
	g := r.grants[len(r.grants)-1]
	change(&g)
	g.since = time.Now()
	r.grants = append(r.grants, g)
}

// reload changes the configuration of every process, and of those still to start.
func (sim *simulation) reload(change func(*grants)) {
	wait(0)
	sim.note(func() { sim.grant(change) })
	g := sim.grantsNow()
	sim.attachment.Allow, sim.attachment.Owners = g.allow, g.owners
	for _, p := range sim.liveProcesses() {
		sim.options.Tools = sim.toolsOf(p)
		p.applyOptions()
	}
}

// beFamily lets in only the owner, bob and the guest. Only the owner holds the key.
func (sim *simulation) beFamily() {
	sim.reload(func(g *grants) {
		g.allow, g.owners, g.keyholders = []string{"bob"}, []string{simOwner}, []string{keyRole}
	})
	sim.setMember(askerInPrivate(simGuest), true)
}

// privilege is one way to have a right to a tool.
type privilege struct {
	person, wish string
	set          func(holder simAsker, has bool)
}

func (sim *simulation) privileges() []privilege {
	return []privilege{
		{"bob", wishMail, sim.setAllowed},
		{simGuest, wishMail, sim.setMember},
		{"bob", wishDoor, sim.setOwner},
		{"bob", wishDoor, sim.setKeyholder},
		{"bob", wishDoor, sim.setRoleSilently},
		{"bob", wishDoor, sim.setRoleAndWrite},
	}
}

// changeRights is the move that gives or takes a privilege.
func (sim *simulation) changeRights() {
	p := pickOne(sim, sim.privileges()...)
	p.set(askerInGroup(p.person), sim.oneIn(2))
}

// listed returns a copy of a list, with or without an ID.
func listed(ids []string, id string, has bool) []string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
	if has {
		return append(ids, id)
	}
	return ids
}

func (sim *simulation) setAllowed(holder simAsker, has bool) {
	sim.reload(func(g *grants) { g.allow = listed(g.allow, holder.person, has) })
}

func (sim *simulation) setOwner(holder simAsker, has bool) {
	sim.reload(func(g *grants) { g.owners = listed(g.owners, holder.person, has) })
}

func (sim *simulation) setKeyholder(holder simAsker, has bool) {
	sim.reload(func(g *grants) { g.keyholders = listed(g.keyholders, holder.person, has) })
}

func (sim *simulation) setMember(holder simAsker, has bool) {
	command := map[bool]string{true: "/allow ", false: "/revoke "}[has]
	sim.service.push(sim.compose(askerInPrivate(simOwner), command+holder.person))
}

// noteMembers follows /allow and /revoke, which count from when they are stored.
func (r *runRecord) noteMembers(m bot.Message) {
	if command, person, _ := strings.Cut(m.Text, " "); command == "/allow" || command == "/revoke" {
		r.grant(func(g *grants) { g.members = listed(g.members, person, command == "/allow") })
	}
}

// setRoleSilently leaves lull to find the change out by asking the service.
func (sim *simulation) setRoleSilently(holder simAsker, has bool) {
	sim.note(func() { sim.hasRole[holder.person], sim.lookupsFail = has, false })
}

// setRoleAndWrite shows the change only in the holder's next message.
func (sim *simulation) setRoleAndWrite(holder simAsker, has bool) {
	sim.note(func() { sim.hasRole[holder.person], sim.lookupsFail = has, true })
	sim.ask(holder, "")
}

func (sim *simulation) scopesOf(person string) (scopes []string) {
	sim.note(func() { scopes = listed([]string{"server"}, keyRole, sim.hasRole[person]) })
	return scopes
}

// discordLike is a platform with all that a Discord has, which includes roles that can be looked up.
type discordLike struct {
	client
	bot.Finder
	bot.Remover
	bot.Editor
	bot.Uploader
	sim *simulation
}

func (d discordLike) Scopes(_ context.Context, chat bot.Chat, person string) ([]string, error) {
	report := roleReport{simAsker: simAsker{chat, person}, at: time.Now(), lookedUp: true}
	scopes := d.sim.scopesOf(person)
	d.sim.note(func() {
		report.hasRole, report.failed = slices.Contains(scopes, keyRole), d.sim.lookupsFail
		d.sim.roleReports = append(d.sim.roleReports, report)
	})
	if report.failed {
		return nil, errDown
	}
	return scopes, nil
}
