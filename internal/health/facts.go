package health

import (
	"slices"

	"lull/bot"
	"lull/internal/disk"
	"lull/store"
)

// What another process can tell about a platform from the listener's lock alone.
const (
	Running    bot.State = "running"
	NotRunning bot.State = "not_running"
)

// Facts are what the database does not hold.
type Facts struct {
	bot.Stats // from outside the running process, only the Platforms
	Rules

	Models      []string          // the names of the default model and its fallbacks
	ToolServers map[string]string // by name, what is wrong with each that is in trouble
	Disk        Disk
	Outside     bool // the running process could not be asked
}

// Rules are the limits that are in force, and those whom the daily one spares.
type Rules struct {
	Limits bot.Limits
	Owners map[string][]string // the configured ones, by platform
}

// IsOwner reports whether someone is an owner, by a code or by the configuration.
func (r Rules) IsOwner(s store.Spender) bool {
	return s.Owner || slices.Contains(r.Owners[s.Platform], s.Person)
}

// HasDailyLimit reports whether a daily limit holds for someone.
func (r Rules) HasDailyLimit(s store.Spender) bool {
	return r.Limits.RepliesPerDay > 0 && s.Person != "" && s.Platform != console && !r.IsOwner(s)
}

// console is the platform of lull chat. It has no daily limit, and its leftovers wait for the next chat.
const console = "console"

// Disk is the room that the database has. The zero value means that it is not known.
type Disk struct {
	Known  bool
	FreeMB int
}

// Measure returns the room on a database's disk.
func Measure(db *store.Store) Disk {
	const megabyte = 1 << 20
	free, err := disk.Free(db.Dir())
	return Disk{Known: db.Dir() != "" && err == nil, FreeMB: int(free / megabyte)}
}
