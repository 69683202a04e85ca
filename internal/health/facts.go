package health

import (
	"slices"
	"time"

	"lull/bot/stats"
	"lull/internal/access"
	"lull/internal/disk"
	"lull/internal/outage"
	"lull/internal/replay"
	"lull/store"
)

// What another process can tell about a platform from the listener's lock alone.
const (
	Running    stats.State = "running"
	NotRunning stats.State = "not_running"
)

// Facts are what the database does not hold.
type Facts struct {
	stats.Snapshot // from outside the running process, only the Platforms
	replay.Rules   // the limits and the access lists that are in force

	Outages     []outage.Outage
	ToolServers map[string]string // by name, what is wrong with each that is in trouble
	Disk        Disk
	Outside     bool // the running process could not be asked

	WordTime func(time.Time) string // nil writes times as a chat is given them
}

// IsOwner reports whether someone is an owner, by a code or by the configuration.
func (f Facts) IsOwner(s store.Spender) bool {
	return s.Owner || slices.Contains(f.Access[s.Platform].Owners, s.Person)
}

// HasDailyLimit reports whether a daily limit holds for someone.
func (f Facts) HasDailyLimit(s store.Spender) bool {
	return access.HasDailyLimit(f.Limits, s.Platform) && s.Person != "" && !f.IsOwner(s)
}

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
