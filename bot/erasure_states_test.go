package bot_test

import (
	"context"
	"errors"
	"strings"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/tool"
)

// tulip is the word that must leave the disk.
const tulip = "tulip"

// callsFirst has the model begin each burst with a call to a tool, and then react like this.
func (w *world) callsFirst(name, arguments string, then reaction) {
	w.model.on(func(c *call) reaction {
		if len(c.results()) == 0 {
			return reaction{calls: []contract.ToolCall{{ID: "1", Name: name, Arguments: arguments}}}
		}
		return then
	})
}

// offerTulipTools offers the built-in tools, and three outside ones that each take a second.
func (w *world) offerTulipTools() {
	outside := func(name string, effect bool, confirm tool.Confirm) tool.Tool {
		return tool.Tool{
			ToolSpec: contract.ToolSpec{Name: name, Parameters: "{}"}, Effect: effect, Confirm: confirm,
			Run: func(ctx context.Context, _ tool.Call) (tool.Result, error) {
				pause(ctx, s)
				return tool.Result{Text: "a " + tulip + " was found"}, nil
			},
		}
	}
	w.options.Tools = &tool.Kit{
		Reminders: true, Memory: true, MaxSteps: 3, Timeout: time.Minute,
		Web: []tool.Tool{outside("look", false, tool.Never), outside("plant", true, tool.Never), outside("uproot", true, tool.Always)},
	}
}

func (w *world) sendTulipFile() {
	w.files["bulbs"] = "how to plant a " + tulip
	m := w.message("ann", "read this")
	m.Files = []bot.File{{Kind: bot.Document, Ref: "bulbs", Name: tulip + ".txt"}}
	w.push(m)
	wait(quiet + s)
}

func (w *world) treatTulipSends(v verdict) {
	w.locked(func() {
		w.onSend = func(_ int, out bot.Outgoing) verdict {
			return map[bool]verdict{true: v}[out.Chat.ID == "ann" && strings.Contains(out.Text, tulip)]
		}
	})
}

const tulipArguments = `{"what":"tulip"}`

// usesTool has ann ask, and gives the tool and the model the time that they need.
func usesTool(name string, then reaction) func(*world) {
	return func(w *world) {
		w.callsFirst(name, tulipArguments, then)
		w.say("ann", "a")
		wait(5 * s)
	}
}

// quotesTulip is an error in which the other side quotes the message.
func quotesTulip(class failure.Class) error {
	return &failure.Error{Class: class, Summary: "HTTP 400", Detail: "cannot handle " + tulip}
}

// Each of these leaves the word in ann's conversation, in one state.
var (
	tulipsInHand = map[string]func(*world){
		"waiting": func(w *world) {
			w.say("ann", tulip)
			wait(ms)
		},
		"being answered": func(w *world) {
			w.model.takes(20 * s)
			w.talk("ann", tulip)
		},
		"backing off": func(w *world) {
			w.model.failsFirst(99, quotesTulip(failure.Retryable))
			w.talk("ann", tulip)
		},
		"a part that waits": func(w *world) {
			w.treatTulipSends(verdict{err: quotesTulip(failure.Retryable)})
			w.talk("ann", tulip)
		},
		"a part on its way": func(w *world) {
			w.treatTulipSends(verdict{takes: 20 * s, err: quotesTulip(failure.Unsure)})
			w.talk("ann", tulip)
		},
		"a draft": func(w *world) {
			w.model.on(func(*call) reaction { return reaction{takes: time.Minute, text: tulip + tulip + tulip} })
			w.say("ann", tulip)
			wait(10 * s)
		},
		"a draft on its way": func(w *world) {
			w.treatTulipSends(verdict{takes: 20 * s, err: quotesTulip(failure.Retryable)})
			w.model.on(func(*call) reaction { return reaction{takes: time.Minute, text: tulip + tulip + tulip} })
			w.say("ann", tulip)
			wait(10 * s)
		},
		"a replacement": func(w *world) {
			w.talk("ann", tulip)
			w.model.takes(20 * s)
			w.talk("ann", "b")
		},
		"a file's reading": func(w *world) {
			w.model.takes(20 * s)
			w.sendTulipFile()
		},
		"a download": func(w *world) {
			w.locked(func() { w.fetchTakes = 20 * s })
			w.sendTulipFile()
		},
		"a tool that is reading": func(w *world) {
			w.callsFirst("look", tulipArguments, reaction{})
			w.say("ann", tulip)
			wait(quiet + 500*ms)
		},
		"an effect under way": func(w *world) {
			w.callsFirst("plant", tulipArguments, reaction{})
			w.say("ann", "a")
			wait(quiet + 500*ms)
		},
		"a question": func(w *world) {
			w.callsFirst("uproot", tulipArguments, reaction{})
			w.talk("ann", "a")
		},
		"a question that waits": func(w *world) {
			w.treatTulipSends(verdict{err: errDown})
			w.callsFirst("uproot", tulipArguments, reaction{})
			w.talk("ann", "a")
		},
		"a fact": func(w *world) {
			w.callsFirst("remember", `{"fact":"tulip"}`, reaction{})
			w.talk("ann", "a")
		},
		"a reminder": func(w *world) { w.talk("ann", "/remind 2h "+tulip) },
		"a reminder that waits to be sent": func(w *world) {
			w.talk("ann", "/remind 1m "+tulip)
			w.treatTulipSends(verdict{err: errDown})
			wait(time.Minute)
		},
		"instructions": func(w *world) { w.talk("ann", "/prompt "+tulip) },
	}

	tulipsInLetters = map[string]func(*world){
		"a dead turn": func(w *world) {
			w.model.failsFirst(1, quotesTulip(failure.Permanent))
			w.talk("ann", tulip)
		},
		"a dead turn's file": func(w *world) {
			w.model.failsFirst(1, errRefused)
			w.sendTulipFile()
		},
		"a dead turn's read": func(w *world) {
			w.callsFirst("look", tulipArguments, reaction{err: errRefused})
			w.say("ann", "a")
			wait(5 * s)
		},
		"a dead turn's effect": func(w *world) {
			w.callsFirst("plant", tulipArguments, reaction{err: errRefused})
			w.say("ann", "a")
			wait(5 * s)
		},
		"a dead reminder": func(w *world) {
			w.talk("ann", "/remind 1m "+tulip)
			w.treatTulipSends(verdict{err: quotesTulip(failure.Permanent)})
			wait(2 * time.Minute)
		},
		"an unreadable event": sendUnreadableTulip,
	}

	tulipsInHistory = map[string]func(*world){
		"an exchange": func(w *world) { w.talk("ann", strings.Repeat("a long "+tulip+" ", 400)) },
		"a quote": func(w *world) {
			m := w.message("ann", "a")
			m.Quote = tulip
			w.push(m)
			wait(quiet)
		},
		"a replaced reply": func(w *world) {
			w.talk("ann", tulip)
			w.talk("ann", "b")
		},
		"a file":    (*world).sendTulipFile,
		"a read":    usesTool("look", reaction{}),
		"an effect": usesTool("plant", reaction{}),
		"a stopped effect": func(w *world) {
			w.callsFirst("plant", tulipArguments, reaction{takes: time.Minute})
			w.say("ann", "a")
			wait(5 * s)
			w.talk("ann", "/stop")
		},
		"a declined question": func(w *world) {
			w.callsFirst("uproot", tulipArguments, reaction{})
			w.talk("ann", "a")
			w.talk("ann", "/no")
		},
		"a summary": func(w *world) {
			w.model.on(func(c *call) reaction {
				return reaction{text: map[bool]string{true: tulip, false: "fine"}[isSummary(c)]}
			})
			for w.talk("ann", "x"); !isSummary(w.model.last()); wait(20 * s) {
				w.talk("ann", strings.Repeat("x", 1500))
			}
		},
		"before a /new": func(w *world) {
			w.sendTulipFile()
			w.talk("ann", "/new")
		},
		"a thread's opening": func(w *world) {
			m := w.message("ann", "a")
			m.Opening = tulip
			w.push(m)
			wait(quiet)
		},
		"an event that was not read": sendUnreadableTulip,
	}
)

func sendUnreadableTulip(w *world) {
	w.push(bot.Undecodable{Key: "1", Chat: bot.Chat{ID: "ann"}, Author: "ann", Payload: []byte(tulip), Err: errors.New("bad JSON")})
	wait(s)
}
