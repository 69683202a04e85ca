package mcp

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"time"

	"lull/internal/pause"
	"lull/internal/tool"
)

// maxOffered leaves room for the built-in tools in OpenAI's limit of 128.
const maxOffered = 120

// Pool offers the tools of several servers. It is a tool.Source.
type Pool struct {
	log      *slog.Logger
	patience patience
	life     context.Context
	end      context.CancelFunc
	running  sync.WaitGroup // every link's goroutines, a retired link's too

	mu    sync.Mutex
	links []*link // replaced whole, never changed
}

// New returns a pool. It neither connects nor starts a command until its tools are asked for.
func New(servers []Server, log *slog.Logger) *Pool {
	p := &Pool{log: log, patience: usualPatience}
	p.life, p.end = context.WithCancel(context.Background())
	p.Update(servers)
	return p
}

// Update changes the servers. An unchanged one keeps its connection, and the
// others are stopped once their running calls have finished.
func (p *Pool) Update(servers []Server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return
	}
	var links []*link
	for _, server := range servers {
		kept := slices.IndexFunc(p.links, func(l *link) bool { return reflect.DeepEqual(l.server, server) })
		if kept >= 0 {
			links = append(links, p.links[kept])
		} else {
			links = append(links, &link{server: server, pool: p})
		}
	}
	for _, old := range p.links {
		if !slices.Contains(links, old) {
			old.retire()
		}
	}
	p.links = links
}

// Close ends running calls, and returns when every command has stopped.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end()
	for _, l := range p.links {
		l.retire()
	}
	p.links = nil
	p.mu.Unlock()
	p.running.Wait()
}

func (p *Pool) current() []*link {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.links
}

// Trouble says what was last wrong with each server that has not worked since.
func (p *Pool) Trouble() map[string]string {
	troubles := map[string]string{}
	for _, l := range p.current() {
		if _, trouble := l.state(); trouble != nil {
			troubles[l.server.Name] = trouble.Summary
		}
	}
	return troubles
}

// Tools returns what the asker may use, by server and then by name. It waits only for a
// server whose tools are not known yet, and only briefly unless the asker awaits one of them.
func (p *Pool) Tools(ctx context.Context, asker tool.Asker) []tool.Tool {
	links := slices.DeleteFunc(slices.Clone(p.current()), func(l *link) bool { return !l.server.allows(asker) })
	for _, l := range links {
		l.refreshIfDue()
	}
	lists := make([][]entry, len(links))
	for i, l := range links {
		l.awaitFirstList(ctx)
		if mayOffer(l.server.Name, asker.Awaits) {
			l.awaitStart(ctx)
		}
		known, _ := l.state()
		lists[i] = known.entries
	}
	trimLongest(lists, maxOffered)

	var tools []tool.Tool
	taken := map[string]bool{}
	for i, list := range lists {
		server := links[i].server.Name
		for _, entry := range list {
			offered := entry.Tool
			if taken[offered.Name] {
				offered.Name = withChecksum(offered.Name, server, entry.ownName)
			}
			taken[offered.Name] = true
			offered.Run = p.runner(server, entry.ownName, asker)
			offered.Allows = func(anyone tool.Asker) bool { return p.serving(server, entry.ownName, anyone) != nil }
			tools = append(tools, offered)
		}
	}
	return tools
}

// trimLongest takes any excess from the servers that list the most.
func trimLongest(lists [][]entry, limit int) {
	for range len(slices.Concat(lists...)) - limit {
		longest := 0
		for i := range lists {
			if len(lists[i]) > len(lists[longest]) {
				longest = i
			}
		}
		lists[longest] = lists[longest][:len(lists[longest])-1]
	}
}

// serving returns the link through which someone may call a tool, or nil. It looks that up each time, because a reload may replace it.
func (p *Pool) serving(server, name string, asker tool.Asker) *link {
	for _, l := range p.current() {
		if l.server.Name == server && l.server.allows(asker) && l.server.offers(name) {
			return l
		}
	}
	return nil
}

func (p *Pool) runner(server, name string, asker tool.Asker) func(context.Context, tool.Call) (tool.Result, error) {
	return func(ctx context.Context, call tool.Call) (tool.Result, error) {
		l := p.serving(server, name, asker)
		if l == nil {
			return tool.Result{}, notSent(errRetired.Error())
		}
		return l.call(ctx, name, call)
	}
}

// awaitStart waits until a server has listed its tools. It tries again after a failure, since after a reboot lull may be up first.
func (l *link) awaitStart(ctx context.Context) {
	const look = 100 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, l.pool.patience.start)
	defer cancel()
	for l.isStarting() && pause.Sleep(ctx, look) {
		l.refreshIfDue()
	}
}

func (l *link) isStarting() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.listedAt.IsZero() && !l.retired
}
