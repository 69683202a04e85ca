package bot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"lull/bot/stats"
	"lull/debounce"
	"lull/internal/answer"
	"lull/internal/background"
	"lull/internal/crash"
	"lull/internal/models"
	"lull/internal/pause"
	"lull/internal/share"
	"lull/internal/tool/builtin"
	"lull/store"
)

// Bot answers each burst once. Any number of them, in one process or several,
// may run on one database.
type Bot struct {
	current      atomic.Pointer[setup]
	db           *store.Store
	log          *slog.Logger
	accounts     []*account
	ticker       *debounce.Ticker
	turns        *scheduler
	summaries    *background.Worker
	models       models.Knowledge
	resources    *answer.Resources
	uploadMemory *share.Pool
	painting     *share.Pool // pictures that are being made
	textMemory   *share.Pool // for the whole texts of documents
	stats        *stats.Tally
	warnings     throttle

	// serving ends when shutdown begins, and working when shutdown reaches its time limit.
	serving, working context.Context
	stop, abort      context.CancelFunc
	goroutines       *background.Crew

	closing       atomic.Bool            // shutdown is so near its limit that a new send might be cut off
	accessChanged atomic.Bool            // since the chores last looked
	stepping      atomic.Bool            // a long history is being erased or moved
	writeFault    atomic.Pointer[string] // why the last update failed, if it did
	damage        atomic.Pointer[error]  // why the database can no longer be used
}

// New returns a Bot that does nothing until Run.
func New(options Options) *Bot {
	b := &Bot{
		db: options.Store, log: cmp.Or(options.Log, slog.Default()),
		ticker: debounce.NewTicker(), stats: stats.NewTally(),
		uploadMemory: share.NewPool(uploadBytes), painting: share.NewPool(builtin.PicturesAtOnce), textMemory: share.NewPool(builtin.TextMemoryBytes),
	}
	b.working, b.abort = context.WithCancel(context.Background())
	b.serving, b.stop = context.WithCancel(b.working)
	b.goroutines = background.NewCrew(b.working)
	b.summaries = background.NewWorker()
	b.turns = newScheduler(b, options.Concurrency)
	b.resources = answer.NewResources(options.tools().Documents, options.Store.Dir())
	b.current.Store(b.newSetup(options, map[Identity]Attachment{}))
	b.accessChanged.Store(true)
	for _, attachment := range options.Attachments {
		b.accounts = append(b.accounts, b.newAccount(attachment.Platform))
	}
	return b
}

// ErrNoPlatform is what Run returns, joined with the causes, once every
// platform has stopped for a fault in its set-up.
var ErrNoPlatform = errors.New("no platform is left running")

// Run serves until ctx ends. It then stops listening and claiming, and
// finishes and delivers the running turns. What is unfinished after
// ShutdownTimeout is handed back for the next start. If the database is damaged
// or gone, it returns at once with store.ErrDamaged. Run is called once.
func (b *Bot) Run(ctx context.Context) error {
	defer b.abort()
	defer context.AfterFunc(ctx, b.stop)()
	defer crash.Guard() // before the caller closes the database
	if b.persist(b.serving, b.openAccounts) {
		b.serve()
	}
	if damage := b.damage.Load(); damage != nil {
		b.tellOwnersOfDamage()
		return *damage
	}
	causes := []error{ErrNoPlatform}
	for _, a := range b.accounts {
		causes = append(causes, a.fatal())
	}
	if slices.Contains(causes, nil) {
		return nil
	}
	return errors.Join(causes...)
}

func (b *Bot) openAccounts(tx *store.Tx) {
	for _, a := range b.accounts {
		a.id = tx.Accounts.Open(a.identity.Platform, a.identity.Bot)
		a.queue.Account, a.queue.Typing = a.id, a.typing()
	}
}

func (b *Bot) serve() {
	for _, a := range b.accounts {
		b.spawn(func() { b.listen(a) })
	}
	b.spawn(func() { b.summaries.Run(b.serving) })
	b.spawn(b.pruneRegularly)
	b.spawn(b.limitShutdown)
	b.ticker.Run(b.working, (&dispatcher{Bot: b}).tick)
	b.goroutines.Wait()
}

// spawn starts work that Run waits for.
func (b *Bot) spawn(work func()) { b.goroutines.Go(work) }

// Abort ends Run as if ShutdownTimeout had passed.
func (b *Bot) Abort() { b.abort() }

// limitShutdown lets no send begin in the last part of a shutdown, since
// lull could not tell whether one that is cut off has arrived.
func (b *Bot) limitShutdown() {
	const marginShare, longestMargin = 6, 5 * time.Second
	<-b.serving.Done()
	b.ticker.Wake()
	timeout := b.setup().ShutdownTimeout
	margin := min(timeout/marginShare, longestMargin)
	pause.Sleep(b.working, timeout-margin)
	b.closing.Store(true)
	b.ticker.Wake()
	if pause.Sleep(b.working, margin) {
		b.log.Warn("shutdown has reached its time limit; unfinished work is kept for the next start")
		b.abort()
	}
}
