package bot_test

import (
	"context"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"

	"lull/bot"
	"lull/store"
)

// process is a Bot with a connection of its own, which can be killed or stalled
// like a real process: SQLite's commit hook refuses all that it tries meanwhile.
type process struct {
	world        *world
	bot          *bot.Bot
	terminate    context.CancelFunc
	exited       chan struct{}
	err          error
	dead         atomic.Bool
	stalledUntil atomic.Int64
	thawedAt     atomic.Int64 // when a request that a stall had held up last went on
}

// opening holds, by database path, the process whose connection is being opened.
var opening sync.Map

func init() {
	sqlite.RegisterConnectionHook(func(conn sqlite.ExecQuerierContext, dsn string) error {
		name, _, _ := strings.Cut(strings.TrimPrefix(dsn, "file:"), "?")
		path, err := url.PathUnescape(name)
		p, isProcess := opening.Load(path)
		if err != nil || !isProcess {
			return err
		}
		conn.(sqlite.HookRegisterer).RegisterCommitHook(p.(*process).beforeCommit)
		_, err = conn.ExecContext(context.Background(), "PRAGMA synchronous = OFF", nil) // a kill here is no loss of power
		return err
	})
}

// start runs a new process. Calls must not overlap.
func (w *world) start() *process { return w.startWith(func(*process, *bot.Options) {}) }

// startWith is start, for options that belong to one process.
func (w *world) startWith(adjust func(*process, *bot.Options)) *process {
	p := &process{world: w, exited: make(chan struct{})}
	opening.Store(w.path, p)
	db, err := store.Open(w.path, w.rules)
	opening.Delete(w.path)
	if err != nil {
		w.t.Fatal(err)
	}
	options := w.options
	options.Store, options.Log = db, slog.New(logHandler{p})
	options.Model = w.model.calledBy(p)
	for _, s := range w.services {
		attachment := w.attachment
		attachment.Platform = s.platform(p)
		options.Attachments = append(options.Attachments, attachment)
	}
	adjust(p, &options)
	p.bot = bot.New(options)
	var ctx context.Context
	ctx, p.terminate = context.WithCancel(context.Background())
	go func() {
		defer close(p.exited)
		p.err = p.bot.Run(ctx)
		if err := db.Close(); err != nil {
			w.t.Error(err)
		}
	}()
	w.processes = append(w.processes, p)
	return p
}

// stop is SIGTERM, and returns how long the process took to exit.
func (p *process) stop() time.Duration {
	began := time.Now()
	p.terminate()
	<-p.exited
	return time.Since(began)
}

func (p *process) kill() {
	p.dead.Store(true)
	p.bot.Abort()
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) stall(d time.Duration) { p.stalledUntil.Store(time.Now().Add(d).UnixNano()) }

func (p *process) stalledFor() time.Duration { return time.Until(time.Unix(0, p.stalledUntil.Load())) }

// thaw waits out a stall, and reports whether there was one.
func (p *process) thaw(ctx context.Context) (stalled bool) {
	for p.stalledFor() > 0 && pause(ctx, p.stalledFor()) {
		stalled = true
		p.thawedAt.Store(time.Now().UnixNano())
	}
	return stalled
}

// survives is a point at which the world may kill the process.
func (p *process) survives() bool {
	if w := p.world; !p.dead.Load() && w.crashes != nil && w.crashes() {
		p.kill()
	}
	return !p.dead.Load()
}

// beforeCommit has a crash point on each side of the commit. Non-zero rolls it back.
func (p *process) beforeCommit() int32 {
	if p.stalledFor() > 0 || !p.survives() {
		return 1
	}
	p.survives()
	return 0
}

// logHandler gives the world each record as a line.
type logHandler struct{ process *process }

func (logHandler) Enabled(context.Context, slog.Level) bool { return true }
func (h logHandler) WithAttrs([]slog.Attr) slog.Handler     { return h }
func (h logHandler) WithGroup(string) slog.Handler          { return h }

func (h logHandler) Handle(_ context.Context, record slog.Record) error {
	line := logLine{process: h.process, at: time.Now(), message: record.Message, attributes: map[string]string{}}
	for attr := range record.Attrs {
		line.attributes[attr.Key] = attr.Value.Resolve().String()
	}
	w := h.process.world
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, line)
	return nil
}

type logLine struct {
	process    *process
	at         time.Time
	message    string
	attributes map[string]string
}
