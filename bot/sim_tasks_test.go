package bot_test

import (
	"fmt"
	"strings"
	"time"

	"lull/store"
)

// The times that people give to /task, beside store.Hook.
const (
	taskOnce      = "3s"
	taskRepeating = "every 3s for 12s"
	taskPeriod    = 3 * s
)

// hookData begins the body of each call to a hook.
const hookData = "hook event "

// hookCall is a call to a hook that lull has accepted. Its body is its key too.
type hookCall struct {
	word simWord // of the task
	body string
}

// taskMove sets a task, or else calls or cancels one that is set.
func (sim *simulation) taskMove(asker simAsker) {
	var tasks []store.Reminder
	sim.operate(func(tx *store.Tx) { tasks = tx.Tasks.All() })
	if len(tasks) == 0 {
		sim.setTask(asker, pickOne(sim, taskOnce, taskRepeating, store.Hook))
		return
	}
	switch task := pickOne(sim, tasks...); {
	case task.Repeat == store.Hook && !sim.oneIn(4):
		sim.callHook(task)
	case !task.HasEnded() && sim.oneIn(2):
		sim.command(sim.askerOfWord(wordIn(task.Text)), fmt.Sprint("/reminders cancel ", task.ID))
	default:
		sim.setTask(asker, pickOne(sim, taskOnce, taskRepeating, store.Hook))
	}
}

func (sim *simulation) setTask(asker simAsker, times string) {
	sim.command(asker, fmt.Sprint("/task ", times, " ", sim.nextWord(asker, wishTask)))
}

// callHook is another program calling twice, with so few keys that some come again.
func (sim *simulation) callHook(task store.Reminder) {
	for range 2 {
		body := fmt.Sprint(hookData, sim.below(4))
		var refusal error
		sim.operate(func(tx *store.Tx) { refusal = tx.Tasks.Call(task.ID, body, body) })
		if refusal == nil {
			sim.hookCalls[hookCall{wordIn(task.Text), body}] = true
		}
		wait(sim.upTo(2 * s))
	}
}

// taskOf returns the word of the task that a call is to carry out, if it is for a run.
func taskOf(c *call) (_ simWord, isRun bool) {
	asked := c.asked()
	_, task, isRun := strings.Cut(asked[len(asked)-1], "has scheduled is due")
	return wordIn(task), isRun
}

// reactToRun has a run speak, stay silent or fail.
func (sim *simulation) reactToRun(made *call, task simWord, choose func(*simCall) modelPlan) reaction {
	c := &simCall{call: made, words: []simWord{task}}
	sim.note(func() {
		sim.runCalls, sim.allCalls = append(sim.runCalls, c), append(sim.allCalls, c)
		c.asker, c.n = sim.askerOfWord(task), len(sim.runCalls)
	})
	plan := choose(c)
	c.planned = reaction{takes: plan.takes, err: plan.err, tokens: plan.tokens, text: fmt.Sprintf(reportHead+"%d: %v", c.n, task)}
	if plan.judges == reactionToReply || plan.judges == alwaysSilent {
		c.planned.text = silentMark
	}
	return c.planned
}

// outlastDueTimes has a repeating task miss some of its times behind a slow run, and another in an outage that follows one.
func (sim *simulation) outlastDueTimes() {
	beginSlowRun := func() {
		sim.modelAlways(modelPlan{takes: 2*taskPeriod + sim.upTo(s)})
		sim.setTask(sim.anywhere("ann"), taskRepeating)
		sim.awaitMore("a run", func() int { return len(sim.runCalls) })
		sim.modelAlways(modelPlan{takes: sim.upTo(s)})
	}
	beginSlowRun()
	wait(5 * taskPeriod)
	if sim.oneIn(2) {
		beginSlowRun()
		wait(taskPeriod + s)
		sim.crashAll(sim.upTo(time.Minute))
	}
}
