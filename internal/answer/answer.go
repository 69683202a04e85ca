// Package answer makes a reply of a burst: it reads the files, lays out the
// prompt, asks the models, and runs the tools that they ask for. It sees no
// transaction and no platform. What it must keep goes through a Journal.
package answer

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/internal/tool"
	"lull/store"
)

// Options configure an Answerer.
type Options struct {
	Model       contract.Model
	Fallbacks   []contract.Model
	Choices     []contract.Model
	Transcriber contract.Transcriber // nil if voice notes cannot be read

	SystemPrompt string
	PromptBytes  int   // the size that a prompt is made to fit
	FileBytes    int64 // the largest file; 0 means no limit
	MaxSteps     int
	ToolTimeout  time.Duration

	Warn    func(message string, attributes ...any)
	Retried func(failure.Class) // a request was changed and tried again
}

// BytesPerToken turns a budget in tokens into one in bytes, as contract.EstimateTokens does the reverse.
const BytesPerToken = 3

// Answerer writes replies under one set of options. It is safe for concurrent use.
type Answerer struct {
	options   Options
	models    *models
	resources *Resources
}

// New returns an Answerer. Those that follow one another in a process share their Resources.
func New(options Options, resources *Resources) *Answerer {
	return &Answerer{options: options, models: newModels(options), resources: resources}
}

// Job is a burst, and all that is known around it.
type Job struct {
	Platform     string
	Conversation int64
	Chat         store.Chat
	Place        store.Place
	Person       store.Person
	Owner        bool      // the person is one
	Language     string    // of the notes
	Now          time.Time // in the person's zone; the zero time keeps the here and now from the model
	Model        string    // the conversation's choice

	Messages  []store.Message
	Memory    store.Memory
	Overheard []store.Message
	Overhears bool // the group's other talk is kept

	Crossed int64 // the turn of the history whose reply the model may replace, or 0
	Aside   bool  // the messages do not address lull, so the model may stay silent

	// What earlier turns of this burst left in the journal.
	Readings []store.Reading
	Calls    []store.Call

	// Fetch writes a file's content to w. It is nil if the platform has no files.
	Fetch func(ctx context.Context, file contract.File, limit int64, w io.Writer) error
	Tools func(context.Context) []tool.Tool

	LastTry bool // a failure would end the burst, so a file that is out of reach is left out instead
}

// Journal keeps a burst's costly and irreversible steps. An error means that the turn is over.
type Journal interface {
	// SaveReading returns the reading with its pictures' IDs in place of their content.
	SaveReading(store.Reading) (store.Reading, error)

	// SaveCall stores a finished call that changed nothing.
	SaveCall(store.Call) error

	// StartEffect waits for the window to end, and records the call as started.
	// The effect then runs under the context returned, which outlives the turn.
	StartEffect(context.Context, store.Call) (id int64, _ context.Context, _ error)

	// FinishEffect stores the State and Result of a call that was started.
	FinishEffect(store.Call)

	// Change is StartEffect, a tool's Change and FinishEffect in one transaction. It returns the finished call.
	Change(context.Context, store.Call, tool.Tool) (store.Call, error)

	// Ask ends the turn with a call that waits for the asker's yes. It returns ErrAsked if it has.
	// What the model has said goes out ahead of the question. After ErrWroteAgain the turn goes on.
	Ask(ctx context.Context, call store.Call, said string, question notice.Text) error
}

// ErrAsked is how a turn ends that has asked for a yes.
var ErrAsked = errors.New("the turn waits for a yes")

// ErrWroteAgain is why no question is asked while a later burst of the asker's waits: that would wait behind it.
var ErrWroteAgain = errors.New("the asker has written again")

// Caller is what any model call needs, also a summary's.
type Caller interface {
	// TakeSlot waits for a model slot, unless it holds one. It reports false if ctx has ended.
	TakeSlot(ctx context.Context) bool

	// FreeSlot gives the slot up, if it holds one.
	FreeSlot()

	// Progress is a Prompt's.
	Progress(soFar string)

	// Picture loads one from the journal. It reports false for one that has been erased.
	Picture(id int64) (contract.Image, bool)
}

// Host is the turn, as the work inside it sees it.
type Host interface {
	Caller
	Journal

	// Doing says what the turn waits for now, and gives its slot up unless that is the model. The name is the model's or the tool's.
	Doing(stage Stage, name string)

	// LeaseContext returns a context that a newer message does not end, for a step that the next turn would only repeat.
	LeaseContext() context.Context
}

// Stage is a part of the work that can take long.
type Stage int

// The stages.
const (
	AskingModel Stage = iota
	ReadingFiles
	RunningTool
)

// Reply is what came of a Job. Beside an error, only Tokens and Paused are set, and as the Text what the model has said so far.
type Reply struct {
	Text   string      // empty if there is nothing to send
	Shown  string      // the beginning of the answer that has gone out already, which Text lacks
	Before notice.Text // what the chat should know was left out
	Cut    bool        // the model stopped at its limit

	Replaces bool // the text answers the crossed turn too, and takes the place of its reply
	Silent   bool // the messages were for someone else, and nothing is to be sent

	Messages   []store.Message // the job's, with their FileText and Stamp
	Acted      bool            // a tool had an effect
	CutThrough int64           // the last turn of the history that no longer fitted, or 0
	Summarise  bool            // the history is nearly full

	Tokens int64
	Paused *failure.Error // of a model that was not asked, because it wants a pause
}

// work is one try at a Job.
type work struct {
	*Answerer
	Job
	caller Caller
	host   Host // nil for a summary
	tools  []tool.Tool

	pictures []store.Picture // of the burst
	readable bool            // the burst has something beside its pictures

	mark          *mark // that the model may give; nil for none
	markWithdrawn bool
	reply         Reply
}

// Answer works on a job until it has a reply. An error is the host's, or else has a class.
func (a *Answerer) Answer(ctx context.Context, job Job, host Host) (Reply, error) {
	w := a.begin(ctx, job, host)
	w.host, w.mark = host, chooseMark(job)
	w.stampBurst()
	err := w.readFiles(ctx)
	if err == nil {
		err = w.converse(ctx)
	}
	if err != nil {
		return Reply{Text: w.saidAhead(), Tokens: w.reply.Tokens, Paused: w.reply.Paused}, err
	}
	w.reply.Messages = w.Messages
	w.reply.Acted = w.hasActed()
	return w.reply, nil
}

func (w *work) hasActed() bool {
	return slices.ContainsFunc(w.Calls, func(c store.Call) bool { return c.Effect })
}

func (a *Answerer) begin(ctx context.Context, job Job, caller Caller) *work {
	// Listing is instant unless a tool server has to be asked, and that wait must not hold a slot.
	const instant = 50 * time.Millisecond
	job.Messages = slices.Clone(job.Messages)
	w := &work{Answerer: a, Job: job, caller: caller}
	stop := pause.Repeat(ctx, instant, func(context.Context) (time.Duration, bool) {
		caller.FreeSlot()
		return 0, false
	})
	w.tools = job.Tools(ctx)
	stop()
	return w
}

// note tells the chat something beside the answer.
func (w *work) note(text notice.Text) { w.reply.Before = thenOnce(w.reply.Before, text) }

func thenOnce(text, more notice.Text) notice.Text {
	if strings.Contains(text.String(), more.String()) {
		return text
	}
	return text.Then(more)
}
