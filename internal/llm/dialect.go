package llm

import (
	"cmp"
	"maps"
	"reflect"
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
	cures         Cures
	cap, ceiling  int       // the cap on a reply, and the most that it may be raised to
	omitsThinkTag bool      // its reasoning has only a closing tag
	badTools      []badTool // calls share this slice, so it is never changed in place
}

// badTool is one that cannot be offered.
type badTool struct {
	spec contract.ToolSpec
	why  string
}

// lessons is what earlier calls have shown about a model.
type lessons struct {
	dialect dialect
	options Options // the settings under which it was learnt
	expire  time.Time
}

func (l lessons) expired() bool { return !time.Now().Before(l.expire) }

// holdUnder is false once Extra or the wire has changed, because those can alter anything about a model.
func (l lessons) holdUnder(options Options) bool {
	return !l.expired() && l.options.Format.Name == options.Format.Name && reflect.DeepEqual(l.options.Extra, options.Extra)
}

// recall returns what a model has taught, without the lessons that depend on a setting that has changed since.
func (c *Client) recall(model string) dialect {
	c.mu.Lock()
	learnt := c.lessons[model]
	c.mu.Unlock()
	fresh := dialect{cap: cmp.Or(c.options.MaxTokens, defaultCap), ceiling: cmp.Or(c.options.MaxTokens, highestCap)}
	fresh.cures[RenameCap] = strings.HasPrefix(c.options.BaseURL, "https://api.openai.com/")
	if !learnt.holdUnder(c.options) {
		return fresh
	}
	d := learnt.dialect
	newEffort := learnt.options.ReasoningEffort != c.options.ReasoningEffort
	if newEffort || learnt.options.MaxTokens != c.options.MaxTokens {
		d.cap, d.ceiling = fresh.cap, fresh.ceiling
		d.cures[noReasoning] = false
	}
	if newEffort || !reflect.DeepEqual(learnt.options.Temperature, c.options.Temperature) {
		d.cures[omitTemperature] = false
	}
	if newEffort {
		d.cures[omitEffort], d.cures[toolsWithoutReasoning], d.cures[AddReasoning] = false, false, false
		d.omitsThinkTag = false
	}
	return d
}

// remember may overwrite the lesson of a call that ran at the same time. That lesson is then learnt again.
func (c *Client) remember(model string, d dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.lessons, func(_ string, l lessons) bool { return l.expired() })
	expire := time.Now().Add(lessonLife)
	if earlier := c.lessons[model]; earlier.holdUnder(c.options) {
		expire = earlier.expire
	}
	c.lessons[model] = lessons{d, c.options, expire}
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
