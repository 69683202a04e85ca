package health

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lull/bot/stats"
	"lull/internal/access"
	"lull/internal/notice"
	"lull/store"
)

const (
	// tooLong is the wait that turns a warning into a failure. A healthy Pi with a local model can take minutes.
	tooLong = 5 * time.Minute

	// FullMB is the free space below which a disk counts as full. The write-ahead log alone grows to 4 MB.
	FullMB = 10
	lowMB  = 50
)

// Check is Assess in a transaction of its own. A database that cannot be read is one more problem.
func Check(db *store.Store, facts Facts) (report Report) {
	if err := db.View(func(tx *store.Tx) { report = Assess(tx, facts) }); err != nil {
		c := checkup{Facts: facts}
		c.add(storage, Failing, "The database cannot be read", notice.HealthUnreadable.With(err.Error()))
		c.checkPlatforms()
		return c.report()
	}
	return report
}

// Assess works out the report. It stores nothing, so a problem disappears as soon as its cause does.
func Assess(tx *store.Tx, facts Facts) Report {
	c := checkup{Facts: facts, now: tx.Now()}
	delays := tx.Reports.Delays(tooLong, access.Console) // lines left by lull chat are not late, as they wait for the next chat
	// Among problems of one level, a cause comes before its effects, and the present before the past.
	c.checkDisk()
	c.checkPlatforms()
	c.checkMonth(tx)
	c.checkHoldups(delays)
	c.checkOutages(delays)
	c.checkReplies(delays)
	c.checkOutbox(delays)
	c.checkCatchUp()
	c.checkToolServers()
	c.checkDay(tx)
	c.checkTasks(tx)
	c.checkLetters(delays)
	c.checkSight()
	return c.report()
}

type checkup struct {
	Facts
	now      time.Time
	problems []Problem
}

func (c *checkup) add(area Area, level Level, headline string, text notice.Text) {
	detail := strings.ReplaceAll(text.String(), "\n", " ")
	c.problems = append(c.problems, Problem{Area: area, Level: level, Headline: headline, Detail: detail, text: text})
}

func (c *checkup) when(t time.Time) string {
	if c.WordTime != nil {
		return c.WordTime(t)
	}
	return notice.Time(t.In(c.now.Location()))
}

func (c *checkup) report() Report {
	if len(c.problems) == 0 {
		return Report{Level: Well, Headline: "All is well", Problems: []Problem{}, platforms: c.Platforms}
	}
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return cmp.Compare(b.Level.Severity(), a.Level.Severity()) })
	return Report{Level: c.problems[0].Level, Headline: c.problems[0].Headline, Problems: c.problems, platforms: c.Platforms}
}

func (c *checkup) checkDisk() {
	if c.WriteError != "" {
		c.add(storage, Failing, "The database cannot be written", notice.HealthUnwritable.With(c.WriteError))
	}
	switch {
	case c.Disk.Known && c.Disk.FreeMB < FullMB:
		c.add(storage, Failing, "The disk is full", notice.HealthDiskLow.With(c.Disk.FreeMB))
	case c.Disk.Known && c.Disk.FreeMB < lowMB:
		c.add(storage, Warning, "The disk is nearly full", notice.HealthDiskLow.With(c.Disk.FreeMB))
	}
}

func (c *checkup) isRunning() bool {
	return slices.ContainsFunc(c.Platforms, func(p stats.Platform) bool { return p.State != NotRunning })
}

func (c *checkup) checkPlatforms() {
	if !c.isRunning() {
		c.add(platforms, Failing, "lull is not running", notice.HealthNotRunning.Text())
		return
	}
	for _, p := range c.Platforms {
		switch name := Title(p.Platform); p.State {
		case NotRunning:
			c.add(platforms, Failing, "Not running on "+name, notice.HealthAbsent.With(name))
		case stats.Stopped:
			c.add(platforms, Failing, "Cut off from "+name, notice.HealthStopped.With(name, p.Error))
		case stats.Unreachable:
			c.add(platforms, Failing, "Cut off from "+name, notice.HealthCutOff.With(name, p.Error))
		case stats.Connecting:
			c.add(platforms, Warning, "Connecting to "+name, notice.HealthConnecting.With(name))
		}
	}
}

func (c *checkup) checkMonth(tx *store.Tx) {
	if month, spent := access.MonthSpent(tx.Spending, c.Limits); spent {
		c.add(budgets, Failing, "The budget for this month is spent", notice.HealthMonthSpent.With(c.when(month.Until)))
	}
}

func (c *checkup) checkOutbox(d store.Delays) {
	if d.Held == 0 {
		return
	}
	text := notice.HealthHeld.With(d.Held, c.when(d.HeldSince))
	if d.HeldUntil.Sub(c.now) >= time.Minute { // the sentence gives no seconds
		text = text.Then(notice.HealthPaused.With(c.when(d.HeldUntil)))
	}
	c.add(outbox, c.levelOfWait(d.HeldSince), "Sending is held up", text)
}

func (c *checkup) levelOfWait(since time.Time) Level {
	if c.now.Sub(since) > tooLong {
		return Failing
	}
	return Warning
}

func (c *checkup) checkCatchUp() {
	for _, p := range c.Platforms {
		if p.Behind > 0 {
			c.add(catchUp, Warning, "Catching up on "+Title(p.Platform), notice.HealthBehind.With(p.Behind, Title(p.Platform)))
		}
	}
}

func (c *checkup) checkToolServers() {
	for _, name := range slices.Sorted(maps.Keys(c.ToolServers)) {
		c.add(toolServers, Warning, "A tool server is failing", notice.HealthToolServer.With(name, c.ToolServers[name]))
	}
}

func (c *checkup) checkDay(tx *store.Tx) {
	if c.Limits.RepliesPerDay <= 0 {
		return
	}
	refused := slices.DeleteFunc(tx.Spending.Spenders(c.Limits.RepliesPerDay, -1), func(s store.Spender) bool { return !c.HasDailyLimit(s) })
	if len(refused) > 0 {
		midnight := access.DayEnd(c.now)
		c.add(budgets, Warning, "Someone has reached the daily limit", notice.HealthDaySpent.With(len(refused), c.when(midnight)))
	}
}

func (c *checkup) checkTasks(tx *store.Tx) {
	const mostNamed = 5
	paused := tx.Reports.PausedTasks()
	if len(paused) == 0 {
		return
	}
	var numbers []string
	for _, id := range paused[:min(len(paused), mostNamed)] {
		numbers = append(numbers, strconv.FormatInt(id, 10))
	}
	if len(paused) > mostNamed {
		numbers = append(numbers, "…")
	}
	headline := "A task is paused"
	if len(paused) > 1 {
		headline = "Tasks are paused"
	}
	c.add(tasks, Warning, headline, notice.HealthTasksPaused.With(len(paused), strings.Join(numbers, ", ")))
}

func (c *checkup) checkLetters(d store.Delays) {
	if d.DeadLetters > 0 {
		c.add(deadLetters, Warning, "There are dead letters to look at", notice.HealthLetters.With(d.DeadLetters))
	}
	if d.Replaying { // the letters are not dealt with until their replay has worked
		c.add(deadLetters, Warning, "Dead letters are being replayed", notice.HealthReplaying.Text())
	}
}

func (c *checkup) checkSight() {
	if c.Outside && c.isRunning() {
		c.add(platforms, Unknown, "Nothing is seen to be wrong", notice.HealthUnseen.Text())
	}
}
