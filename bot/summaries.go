package bot

import (
	"context"
	"errors"
	"sync"
	"time"

	"lull/internal/answer"
	"lull/internal/budget"
	"lull/internal/pause"
	"lull/store"
)

const (
	summariesWaiting = 32
	summaryRounds    = 4 // calls spent on one conversation at a time

	// summaryPause is the wait after a summary has given way, and summaryTries how often it then tries again.
	summaryPause = 5 * time.Second
	summaryTries = 6
)

var errGaveWay = errors.New("a reply needed the model")

// summariser sums old turns up, one conversation at a time, and gives way to
// replies. Until it succeeds, those turns are simply left out of the prompt.
type summariser struct {
	bot      *Bot
	requests chan summaryRequest

	mu        sync.Mutex
	interrupt context.CancelCauseFunc // of the call under way, if any
}

type summaryRequest struct {
	job
	person string // whose prompt the server has just read
	tries  int
}

func newSummariser(b *Bot) *summariser {
	return &summariser{bot: b, requests: make(chan summaryRequest, summariesWaiting)}
}

func (s *summariser) request(j job, person string) { s.enqueue(summaryRequest{job: j, person: person}) }

func (s *summariser) enqueue(r summaryRequest) {
	select {
	case s.requests <- r:
	default: // its next turn will ask again
	}
}

func (s *summariser) giveWay() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.interrupt != nil {
		s.interrupt(errGaveWay)
	}
}

func (s *summariser) setInterrupt(interrupt context.CancelCauseFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interrupt = interrupt
}

func (s *summariser) run() {
	for {
		select {
		case r := <-s.requests:
			s.serve(r)
		case <-s.bot.serving.Done():
			return
		}
	}
}

func (s *summariser) serve(r summaryRequest) {
	ctx, interrupt := context.WithCancelCause(s.bot.serving)
	s.setInterrupt(interrupt)
	for range summaryRounds {
		if saved := s.summarise(ctx, r); !saved {
			break
		}
	}
	gaveWay := errors.Is(context.Cause(ctx), errGaveWay)
	interrupt(nil)
	r.tries++
	if gaveWay && r.tries < summaryTries {
		pause.Sleep(s.bot.serving, summaryPause)
		s.enqueue(r)
	}
}

// summarise moves turns that are not among the recent ones into the summary, and reports whether it did.
func (s *summariser) summarise(ctx context.Context, r summaryRequest) (saved bool) {
	b, setup := s.bot, s.bot.setup()
	var job answer.Job
	var older []store.Message
	var spent bool
	read := b.view(func(tx *store.Tx) {
		_, spent = budget.Month(tx, setup.Limits)
		job, older = r.read(tx, setup)
	})
	if !read || spent {
		return false
	}
	summary, err := setup.answerer.Summarise(ctx, job, older, &summaryHost{summariser: s, slot: &slot{scheduler: b.turns}})
	if err != nil && ctx.Err() == nil {
		b.warn("cannot summarise a history, so it is trimmed", "conversation", r.Conversation, "error", err)
	}
	b.stats.add(func(s *Stats) { s.Tokens += summary.Tokens })
	stored := b.update(func(tx *store.Tx) {
		tx.Spending.Charge(r.account.id, "", store.Usage{Tokens: summary.Tokens})
		saved = summary.Text != "" && tx.History.SaveSummary(r.Conversation, job.Memory.SummaryThrough, summary.Through, summary.Text)
	})
	return stored && saved
}

// read also returns the oldest of the turns that the summary has fallen behind by, if there are any.
func (r summaryRequest) read(tx *store.Tx, s *setup) (job answer.Job, older []store.Message) {
	job, scope := r.account.newJob(tx, s, r.Work, r.person, tx.Conversations.Settings(r.Conversation).Model)
	job.Tools = offering(s.Tools, scope)
	if memory := job.Memory; memory.Trimmed && len(memory.History) > 0 {
		older = tx.History.Oldest(r.Conversation, memory.SummaryThrough, memory.History[0].Exchange, s.promptBytes/2)
	}
	return job, older
}

// summaryHost is the answer.Host of a summary, which shows nothing and keeps no journal.
type summaryHost struct {
	*summariser
	slot *slot
}

func (h *summaryHost) TakeSlot(context.Context) bool {
	taken := h.slot.tryTake()
	if !taken {
		h.giveWay()
	}
	return taken
}

func (h *summaryHost) FreeSlot()                      { h.slot.free() }
func (h *summaryHost) Progress(string)                {}
func (h *summaryHost) Picture(id int64) (Image, bool) { return h.bot.picture(id) }
