package bot_test

import (
	"cmp"
	"errors"
	"sync/atomic"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
)

var (
	simSlowDown  = &failure.Error{Class: failure.NotYet, RetryAfter: 2 * s, Summary: "HTTP 429"}
	simModelBusy = &failure.Error{Class: failure.Retryable, RetryAfter: 4 * s, Summary: "HTTP 429"}
	simBadMarkup = &failure.Error{Class: failure.Adjust, Summary: "HTTP 400"}
)

// simFaults are the kinds of fault that one seed has.
type simFaults struct {
	*simulation
	modelFails, serviceFails, toolsFail bool
	crashing, stalling, jumping         bool
	slowest                             time.Duration // model call

	hushUntil atomic.Int64      // people wait, so that no message outdates the answer of a frozen holder
	takeovers int               // still to be brought about; under the model's lock
	usurped   map[bot.Chat]bool // the holder of its lease has just been frozen; under the model's lock
	stuck     map[string]bool   // every try at changing the post fails alike; under the service's lock
}

func (sim *simulation) chooseFaults() *simFaults {
	f := &simFaults{
		simulation: sim, modelFails: sim.oneIn(3), serviceFails: sim.oneIn(2), toolsFail: sim.oneIn(2),
		crashing: sim.oneIn(2), stalling: sim.oneIn(3), jumping: sim.oneIn(4) && sim.options.Limits == contract.Limits{},
		slowest: pickOne(sim, 100*ms, 2*s, 3*leaseTTL), usurped: map[bot.Chat]bool{}, stuck: map[string]bool{},
	}
	if sim.workers > 1 {
		f.takeovers = pickOne(sim, 0, 1, 2, 2)
	}
	if sim.attachment.EditDrafts {
		f.slowest = pickOne(sim, f.slowest, 3*leaseTTL)
	}
	sim.modelFollows(f.planCall)
	sim.onSend, sim.onEdit, sim.onRemove, sim.onTool = f.judgeSend, f.judgeEdit, f.judgeRemoval, f.judgeTool
	sim.crashWhen(func() bool { return sim.strikes(f.crashing, 80) })
	return f
}

func (f *simFaults) strikeProcess(p *process) {
	switch {
	case f.strikes(f.stalling, 6):
		f.freeze(p, leaseTTL+f.upTo(3*leaseTTL))
	case f.strikes(f.jumping, 8):
		f.jump(time.Duration(f.below(13)-6) * time.Hour)
	case f.strikes(f.crashing, 15):
		f.noteTrouble("a shutdown", f.options.ShutdownTimeout)
		p.terminate()
	}
}

func (f *simFaults) awaitHush() { wait(time.Until(time.Unix(0, f.hushUntil.Load()))) }

func (sim *simulation) freeze(p *process, d time.Duration) {
	sim.noteTrouble("a stall", d)
	sim.note(func() { sim.frozen = append(sim.frozen, p) })
	p.stall(d)
}

// planCall aims some stalls: the holder of a lease wakes with an answer in hand
// while its successor is still at work. Chance alone seldom brings that about.
func (f *simFaults) planCall(c *simCall) modelPlan {
	plan := modelPlan{takes: f.upTo(f.slowest), parts: pickOne(f.simulation, 1, 1, 1, 2, 3), repeats: pickOne(f.simulation, 0, 0, 0, 1, 1, 2), obeys: f.oneIn(2)}
	plan.judges = pickOne(f.simulation, continuation, continuation, continuation, reactionToReply, reactionToReply, alwaysReplace, alwaysSilent)
	switch {
	case f.usurped[c.asker.chat]:
		delete(f.usurped, c.asker.chat)
		plan.takes += leaseTTL + s
	case f.strikes(f.takeovers > 0 && len(c.nextCalls(plan)) == 0, 2):
		f.takeovers--
		f.usurped[c.asker.chat] = true
		f.freeze(c.process, leaseTTL+s+f.upTo(s))
		f.hushUntil.Store(time.Now().Add(2 * leaseTTL).UnixNano())
		plan.takes = min(plan.takes, leaseTTL)
	case f.strikes(f.modelFails, 3):
		plan.err = pickOne[error](f.simulation, errDown, errDown, errHangUp, errRefused, errRefused, simModelBusy)
	}
	return plan
}

// mishap is a verdict that any request to the service may get.
func (f *simFaults) mishap(more ...verdict) verdict {
	common := []verdict{{err: errOffline}, {err: errHangUp}, {err: errHangUp, posted: true}, {err: errDown}, {err: simSlowDown}, {takes: 2 * leaseTTL}}
	return pickOne(f.simulation, append(common, more...)...)
}

func (f *simFaults) judgeSend(_ int, out bot.Outgoing) verdict {
	v := verdict{takes: f.upTo(100 * ms)}
	switch {
	case !f.strikes(f.serviceFails, 3):
	case isNoticeText(out.Text): // a chat that refuses notices cannot be told anything
		v = f.mishap()
	default:
		v = f.mishap(verdict{err: errRefused}, verdict{err: simBadMarkup})
	}
	return f.noteSend(out, v)
}

func (f *simFaults) judgeEdit(_ int, out bot.Outgoing) verdict {
	f.stuck[out.Key] = f.stuck[out.Key] || f.strikes(f.serviceFails, 8)
	switch {
	case f.stuck[out.Key]:
		return verdict{err: errHangUp, posted: true}
	case f.strikes(f.serviceFails, 2):
		return f.mishap(verdict{err: errRefused}, verdict{err: simBadMarkup})
	}
	return verdict{takes: f.upTo(100 * ms)}
}

func (f *simFaults) judgeRemoval(_ int, id string) verdict {
	f.stuck[id] = f.stuck[id] || f.strikes(f.serviceFails, 8)
	v := verdict{takes: f.upTo(100 * ms)}
	switch {
	case f.stuck[id] && !f.calm.Load():
		v = verdict{err: errDown}
	case f.strikes(true, 4): // these two happen in every seed, since removals are few
		v = f.mishap(verdict{err: errRefused})
	case f.strikes(true, 2):
		v = verdict{err: errDown}
	}
	return f.noteRemoval(id, v)
}

func (f *simFaults) judgeTool(caller *process) verdict {
	if f.strikes(f.crashing, 4) {
		f.noteTrouble("a crash", 0)
		caller.kill()
	}
	if !f.strikes(f.toolsFail, 2) {
		return verdict{takes: f.upTo(f.slowest / 2)}
	}
	return pickOne(f.simulation, verdict{err: errOffline}, verdict{err: errRefused}, verdict{err: errHangUp, posted: true}, verdict{takes: time.Hour})
}

func (sim *simulation) noteSend(out bot.Outgoing, v verdict) verdict {
	if v.err != nil {
		sim.note(func() { sim.failedSends[out.Text] = true })
	}
	if _, isAnswer := parsePart(out.Text); (isAnswer || isReportText(out.Text)) && v.takes > leaseTTL {
		sim.note(func() { sim.slowSends = append(sim.slowSends, slowSend{out, time.Now(), time.Now().Add(v.takes)}) })
	}
	return v
}

func (sim *simulation) noteRemoval(id string, v verdict) verdict {
	if v.err != nil {
		sim.note(func() {
			before := sim.failedRemovals[id]
			sim.failedRemovals[id] = failedRemoval{cmp.Or(before.since, time.Now()), before.refused || errors.Is(v.err, errRefused)}
		})
	}
	return v
}
