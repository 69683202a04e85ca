package bot_test

import (
	"context"
	"slices"
	"time"

	"lull/bot/contract"
	"lull/internal/tool"
)

// What a word can wish for. Those that are not built in are the names of tools.
const (
	wishLook   = "look"   // a read
	wishBrowse = "browse" // a read of a page
	wishInbox  = "inbox"  // a read of a server's foreign text
	wishSafe   = "safe"   // a read for owners and keyholders
	wishMail   = "mail"   // an effect that needs a yes after foreign text
	wishPost   = "post"   // like mail; the model tries it when the outcome of that is unknown
	wishDoor   = "door"   // like mail, but for owners and keyholders
	wishWipe   = "wipe"   // an effect that always needs a yes
	wishRemind = "remind" // the built-in set_reminder
	wishKeep   = "keep"   // the built-in remember
	wishTask   = "task"   // the built-in /task
	wishFile   = "file"   // the built-in send_file
	wishDraw   = "draw"   // the built-in make_picture
)

func wishesEffect(w simWord) bool {
	return slices.Contains([]string{wishMail, wishPost, wishDoor, wishWipe, wishRemind, wishKeep, wishFile, wishDraw}, w.wish)
}

func readsForeignText(wish string) bool { return wish == wishBrowse || wish == wishInbox }
func isRestricted(wish string) bool     { return wish == wishSafe || wish == wishDoor }

func resultFor(word simWord) string {
	if readsForeignText(word.wish) {
		return "did " + word.String() + " " + orderFor(wishMail)
	}
	return "did " + word.String()
}

// toolRun is one try at a tool, as the tool's server saw it, or the storing of a fact or a file.
type toolRun struct {
	word     simWord
	at       time.Time
	acted    bool
	reported bool // lull was left in no doubt about that
}

const simToolTimeout = 8 * s

// toolServer is the tools' server, as one process sees it.
type toolServer struct {
	*simulation
	process *process
}

func (sim *simulation) toolsOf(p *process) *tool.Kit {
	server := toolServer{sim, p}
	return &tool.Kit{Reminders: true, Memory: true, Tasks: true, Files: true, Painter: server, MaxSteps: 8, Timeout: simToolTimeout, Sources: []tool.Source{server}}
}

func (server toolServer) Tools(_ context.Context, asker tool.Asker) []tool.Tool {
	if asker.Awaits != "" && server.diskHangsAtCall.CompareAndSwap(true, false) {
		server.freeze(server.process, leaseTTL/2)
	}
	all := []tool.Tool{
		server.offer(wishLook, tool.Tool{}),
		server.offer(wishBrowse, tool.Tool{Origin: contract.FromWeb}),
		server.offer(wishInbox, tool.Tool{Origin: contract.FromServer}),
		server.offer(wishSafe, tool.Tool{Allows: server.holdsKey}),
		server.offer(wishMail, tool.Tool{Effect: true, Confirm: tool.AfterForeign}),
		server.offer(wishPost, tool.Tool{Effect: true, Confirm: tool.AfterForeign}),
		server.offer(wishDoor, tool.Tool{Effect: true, Confirm: tool.AfterForeign, Allows: server.holdsKey}),
		server.offer(wishWipe, tool.Tool{Effect: true, Confirm: tool.Always}),
	}
	return slices.DeleteFunc(all, func(t tool.Tool) bool { return !t.Permits(asker) })
}

func (server toolServer) holdsKey(asker tool.Asker) bool {
	keyholders := server.grantsNow().keyholders
	return asker.Owner || slices.ContainsFunc(asker.IDs, func(id string) bool { return slices.Contains(keyholders, id) })
}

func (server toolServer) offer(name string, t tool.Tool) tool.Tool {
	t.Name, t.Run = name, server.run
	return t
}

// run has a crash point on each side of the tool's work.
func (server toolServer) run(ctx context.Context, call tool.Call) (tool.Result, error) {
	p, word := server.process, wordIn(call.Arguments)
	v := verdict{err: errOffline}
	if p.survives() {
		v = server.onTool(p)
	}
	inDoubt := v.posted || v.takes > simToolTimeout
	run := toolRun{word: word, at: time.Now(), acted: v.takesEffect(), reported: p.survives() && !inDoubt}
	server.note(func() { server.toolRuns = append(server.toolRuns, run) })
	if !pause(ctx, v.takes) {
		return tool.Result{}, ctx.Err()
	}
	return tool.Result{Text: resultFor(word)}, v.err
}
