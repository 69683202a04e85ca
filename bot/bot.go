package bot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lull/debounce"
	"lull/internal/crash"
	"lull/store"
)

// Options configure a Bot. The rules for windows and leases belong to the Store.
type Options struct {
	Store       *store.Store
	Attachments []Attachment

	Model       Model
	Fallbacks   []Model     // tried in turn when a model fails
	Choices     []Model     // offered by /model, beside the others
	Transcriber Transcriber // nil if voice notes cannot be read

	SystemPrompt string
	PromptTokens int // the size that history is trimmed to fit; 0 means 3,072
	GroupContext int // how many recent group messages the model may overhear
	Concurrency  int // turns at a time; 0 means 1
	Limits       Limits

	RetrySchedule   []time.Duration
	ShutdownTimeout time.Duration
	Retention       time.Duration // how long history is kept; 0 means for ever

	Log       *slog.Logger // nil means slog.Default
	Heartbeat func()       // unless nil, called about once a second while the ticker loop is alive
}

// Attachment is a Platform and the rules that hold on it.
type Attachment struct {
	Platform Platform
	Allow    []string // IDs of users, chats or a Message's Scopes, or "everyone"
	Owners   []string // user IDs

	// ResendUnsure sends an answer again when it may not have arrived and the
	// platform is no Finder. Otherwise that makes a dead letter.
	ResendUnsure bool
}

// Limits bound what people can spend. Zero means no limit.
type Limits struct {
	RepliesPerDay  int   // for each person who is no owner
	TokensPerMonth int64 // for everyone together
	WaitingChars   int   // unanswered text in one conversation
	FileBytes      int64 // one file
}

// Bot answers each burst once. Any number of them, in one process or several,
// may run on one database.
type Bot struct {
	options  Options
	db       *store.Store
	log      *slog.Logger
	accounts []*account
	models   []*endpoint // the model, the fallbacks, the choices
	ticker   *debounce.Ticker
	turns    *crew
	toFold   chan job // conversations whose history has outgrown the prompt
	stats    *tally
	warnings throttle

	// serving ends when shutdown begins, and working when it runs out of patience.
	serving, working context.Context
	stop, abort      context.CancelFunc

	closing atomic.Bool // shutdown is so near its limit that a new send might be cut off

	mu      sync.Mutex
	running map[int64]*turn // by conversation
}

// New returns a Bot that does nothing until Run.
func New(options Options) *Bot {
	options.PromptTokens = cmp.Or(options.PromptTokens, 3072)
	b := &Bot{
		options: options, db: options.Store, log: cmp.Or(options.Log, slog.Default()),
		ticker: debounce.NewTicker(), stats: newTally(), toFold: make(chan job, 32), running: map[int64]*turn{},
	}
	b.working, b.abort = context.WithCancel(context.Background())
	b.serving, b.stop = context.WithCancel(b.working)
	b.turns = newCrew(max(options.Concurrency, 1), b.runTurn, b.ticker.Wake)
	for _, model := range slices.Concat([]Model{options.Model}, options.Fallbacks, options.Choices) {
		b.models = append(b.models, newEndpoint(model))
	}
	for _, attachment := range options.Attachments {
		b.accounts = append(b.accounts, b.newAccount(attachment))
	}
	return b
}

// ErrNoPlatform is what Run returns, joined with the causes, once every
// platform has stopped for a fault in its set-up.
var ErrNoPlatform = errors.New("no platform is left running")

// Run serves until ctx ends. It then stops listening and claiming, and
// finishes and delivers the running turns. What is unfinished after
// ShutdownTimeout is handed back for the next start. Run is called once.
func (b *Bot) Run(ctx context.Context) error {
	defer b.abort()
	defer context.AfterFunc(ctx, b.stop)()
	defer crash.Guard() // before the caller closes the database
	if !b.persist(b.serving, func(tx *store.Tx) {
		for _, a := range b.accounts {
			a.id = tx.OpenAccount(a.identity.Platform, a.identity.Bot)
		}
	}) {
		return nil
	}

	var group sync.WaitGroup
	for _, a := range b.accounts {
		group.Go(crash.Guarded(func() { b.listen(a) }))
	}
	group.Go(crash.Guarded(b.foldHistories))
	group.Go(crash.Guarded(b.pruneRegularly))
	group.Go(crash.Guarded(b.limitShutdown))
	b.ticker.Run(b.working, (&dispatcher{Bot: b}).tick)

	b.turns.wait()
	causes := []error{ErrNoPlatform}
	for _, a := range b.accounts {
		a.sends.wait()
		causes = append(causes, a.fatal())
	}
	group.Wait()
	if slices.Contains(causes, nil) {
		return nil
	}
	return errors.Join(causes...)
}

// Abort ends Run as if ShutdownTimeout had passed.
func (b *Bot) Abort() { b.abort() }

func (b *Bot) limitShutdown() {
	<-b.serving.Done()
	b.ticker.Wake()
	margin := min(b.options.ShutdownTimeout/6, 5*time.Second)
	sleep(b.working, b.options.ShutdownTimeout-margin)
	b.closing.Store(true)
	b.ticker.Wake()
	if sleep(b.working, margin) {
		b.log.Warn("shutdown has reached its time limit; unfinished work is kept for the next start")
		b.abort()
	}
}

// persist updates the database, waiting out a full disk or a lock until ctx
// ends. It tries at least once, and reports whether it succeeded.
func (b *Bot) persist(ctx context.Context, apply func(*store.Tx)) bool {
	for !b.update(apply) {
		if !sleep(ctx, debounce.Interval) {
			return false
		}
	}
	return true
}

func (b *Bot) update(apply func(*store.Tx)) bool {
	err := b.db.Update(apply)
	if err != nil {
		b.warn("cannot write to the database; work waits until that is possible again", "error", err)
	}
	return err == nil
}

func (b *Bot) view(read func(*store.Tx)) bool {
	err := b.db.View(read)
	if err != nil {
		b.warn("cannot read the database", "error", err)
	}
	return err == nil
}
