package llm

import (
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
)

const (
	// lessonLife lets lull notice that a server has been updated, or given another model under the same name.
	lessonLife = 24 * time.Hour

	defaultCap = 8192
	highestCap = 32768
)

// caps are the steps by which an unconfigured cap moves. The lowest is the
// room that a prompt leaves for its answer.
var caps = [...]int{1024, 4096, defaultCap, highestCap}

// dialect is how one model on one server must be asked.
type dialect struct {
	cap, ceiling int // the cap on a reply, and the most that it may be raised to
	newCapName   bool
	foldSystem   bool // the system prompt goes inside the first user turn

	noUsage  bool // it refuses stream_options
	noEffort bool // it refuses reasoning_effort
	noEcho   bool // it refuses the reasoning that it sent
	noImages bool

	noReasoning          bool // its reasoning does not fit under the cap
	noReasoningWithTools bool
	needsSignatures      bool // on every earlier call
	needsReasoning       bool // on every assistant message
	omitsThinkTag        bool // its reasoning has only a closing tag

	badTools []contract.ToolSpec // shared between calls, so never changed in place
}

// lessons is what earlier calls have shown about a model.
type lessons struct {
	model   string
	dialect dialect
	expire  time.Time
}

func (l *lessons) holdFor(model string) bool { return l.model == model && time.Now().Before(l.expire) }

func (c *Client) recall(model string) dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lessons.holdFor(model) {
		return c.lessons.dialect
	}
	d := dialect{cap: defaultCap, ceiling: highestCap, newCapName: strings.HasPrefix(c.options.BaseURL, "https://api.openai.com/")}
	if c.options.MaxTokens > 0 {
		d.cap, d.ceiling = c.options.MaxTokens, c.options.MaxTokens
	}
	return d
}

// remember may overwrite the lesson of a call that ran at the same time, which is then learnt again.
func (c *Client) remember(model string, d dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.lessons.holdFor(model) {
		c.lessons.model, c.lessons.expire = model, time.Now().Add(lessonLife)
	}
	c.lessons.dialect = d
}

func (d *dialect) raiseCap() bool {
	if d.cap >= d.ceiling {
		return false
	}
	d.cap = caps[slices.Index(caps[:], d.cap)+1]
	return true
}

func (d *dialect) lowerCap() bool {
	step := slices.Index(caps[:], d.cap)
	if step <= 0 {
		return false
	}
	d.cap, d.ceiling = caps[step-1], caps[step-1]
	return true
}
