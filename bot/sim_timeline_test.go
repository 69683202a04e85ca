package bot_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"
)

var printTimeline = flag.Bool("timeline", false, "print all that happened in a simulation that fails")

func (sim *simulation) logTimeline() {
	if !*printTimeline || !sim.t.Failed() {
		return
	}
	var lines []string
	add := func(at time.Time, format string, arguments ...any) {
		if !at.IsZero() {
			lines = append(lines, fmt.Sprintf("%08.3f ", at.Sub(sim.began).Seconds())+fmt.Sprintf(format, arguments...))
		}
	}
	for _, e := range slices.Concat(sim.stored, sim.typed) {
		add(e.at, "%s in %s%s: %q, mention %v, forward %v", e.Author, e.Chat.ID, e.Chat.Topic, e.Text, e.Addressed, e.Forwarded)
	}
	for _, g := range sim.grants {
		add(g.since, "allowed are %v and %v, owners %v, keyholders %v", g.allow, g.members, g.owners, g.keyholders)
	}
	for _, report := range sim.roleReports {
		if report.lookedUp || report.hasRole {
			add(report.at, "%s has the role: %v, looked up %v, fails %v", report.person, report.hasRole, report.lookedUp, report.failed)
		}
	}
	for _, c := range sim.calls {
		add(c.start, "call %d for %v takes %v, asks %v, fails %v", c.n, c.words, c.planned.takes, c.planned.calls, c.planned.err)
		add(c.committed, "call %d is committed", c.n)
	}
	for _, c := range sim.runCalls {
		add(c.start, "call for a run of %v takes %v, says %q, fails %v", c.words, c.planned.takes, c.planned.text, c.planned.err)
	}
	for _, task := range sim.tasks {
		for _, run := range task.runs {
			add(run.opened, "%v opens a run for %v at %v, with %q", task.word, run.due, run.clock, run.body)
			add(run.ended, "%v ends a run as %v", task.word, run.endings)
		}
	}
	for _, run := range sim.toolRuns {
		add(run.at, "tool runs for %v: acts %v, heard of %v", run.word, run.acted, run.reported)
	}
	for _, seen := range sim.sightings {
		add(seen.since, "change %03d: %s shows %s: %q", seen.from, seen.Chat.ID, seen.id, seen.Text)
		add(seen.removedAt, "change %03d: %s is gone, by hand %v", seen.until, seen.id, sim.deletedByHand[seen.id])
	}
	for _, trouble := range sim.troubles {
		add(trouble.from, "%s, for %v", trouble.what, trouble.until.Sub(trouble.from)-leaseTTL)
	}
	for _, line := range sim.log {
		add(line.at, "log of process %d: %s %v", slices.Index(sim.processes, line.process), line.message, line.attributes)
	}
	slices.Sort(lines)
	sim.t.Logf("max_restarts %d, head start %v, finder %v, limits %+v\n%s",
		sim.rules.MaxRestarts, sim.rules.HeadStart, sim.canFind, sim.options.Limits, strings.Join(lines, "\n"))
}
