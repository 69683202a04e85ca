package health

import (
	"slices"

	"lull/bot/stats"
	"lull/internal/notice"
	"lull/internal/outage"
	"lull/store"
)

const notAnswering = "The model is not answering"

// levelOfDelay returns the level for the answer that has waited longest. The cause
// of a delay gets this level too, so that the cause stays the headline.
func (c *checkup) levelOfDelay(d store.Delays) Level {
	if d.Late == 0 {
		return Warning
	}
	return c.levelOfWait(d.LateSince)
}

// checkHoldups reports the same causes of delay that the waiting chats are told.
func (c *checkup) checkHoldups(d store.Delays) {
	if d.Late == 0 { // no answer is late, or the chats see drafts of theirs
		return
	}
	level := c.levelOfDelay(d)
	named := map[stats.Holdup]bool{}
	for _, h := range c.Holdups {
		cause := stats.Holdup{Cause: h.Cause, Name: h.Name}
		if named[cause] {
			continue
		}
		named[cause] = true
		switch h.Cause {
		case stats.SilentModel:
			if !c.isOut(h.Name) {
				c.add(models, level, notAnswering, notice.HealthSilent.With(h.Name, c.when(h.Since)))
			}
		case stats.SlowModel:
			c.add(replies, level, "The model is slow", notice.HealthSlowModel.With(h.Name))
		case stats.SlowTool:
			c.add(replies, level, "A tool is slow", notice.HealthSlowTool.With(h.Name))
		case stats.SlowFiles:
			c.add(replies, level, "Reading files is slow", notice.HealthSlowFiles.Text())
		case stats.Busy: // it follows from the other causes, so checkReplies puts it behind them
		}
	}
}

func (c *checkup) isOut(model string) bool {
	return slices.ContainsFunc(c.Outages, func(o outage.Outage) bool { return o.Model == model })
}

func (c *checkup) checkOutages(d store.Delays) {
	for _, o := range c.Outages {
		failed := notice.HealthModel.With(o.Model, o.Cause)
		silent := notice.HealthSilent.With(o.Model, c.when(o.Since))
		switch {
		case o.Total:
			c.add(models, Failing, "The model is failing", failed)
		case o.Cause != "":
			c.add(models, c.levelOfDelay(d), "A model is failing", failed)
		case o.Seen.Sub(o.Since) > tooLong:
			c.add(models, Failing, notAnswering, silent)
		default:
			c.add(models, c.levelOfDelay(d), notAnswering, silent)
		}
	}
}

func (c *checkup) checkReplies(d store.Delays) {
	if d.Retrying > 0 {
		c.add(replies, Warning, "Replies are failing", notice.HealthRetrying.With(d.Retrying))
	}
	if d.RetryingRuns > 0 {
		c.add(replies, Warning, "A task is failing", notice.HealthRunsRetrying.With(d.RetryingRuns))
	}
	if d.Late == 0 {
		return
	}
	waitsForSlot := slices.ContainsFunc(c.Holdups, func(h stats.Holdup) bool { return h.Cause == stats.Busy })
	if waitsForSlot || d.Queued > 0 && c.isRunning() {
		c.add(replies, c.levelOfDelay(d), "lull is busy", notice.HealthBusy.Text())
	}
	c.add(replies, c.levelOfDelay(d), "Replies are late", notice.HealthLate.With(d.Late, c.when(d.LateSince)))
}
