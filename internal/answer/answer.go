// Package answer makes a reply of a burst: it reads the files, asks the models, and runs the
// tools that they ask for. It sees no database and no platform. What it must keep goes through a Journal.
package answer

import (
	"context"
	"io"
	"slices"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/consent"
	"lull/internal/models"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/internal/prompt"
	"lull/internal/tool"
)

// Answerer writes replies under one configuration. It is safe for concurrent use.
type Answerer struct {
	Models      *models.Set
	Transcriber contract.Transcriber // nil if voice notes cannot be read
	Resources   *Resources

	PromptBytes int   // the size that a prompt is made to fit
	ReplyTokens int   // unless 0, a model that knows its context has prompts that leave so much of it free, in place of PromptBytes
	FileBytes   int64 // the largest file; 0 means no limit
	MaxSteps    int
	ToolTimeout time.Duration

	Warn    func(message string, attributes ...any)
	Retried func(failure.Class) // a request was changed and tried again
}

// Job is a burst, and all that is known around it.
type Job struct {
	prompt.Input // with the Calls of the burst's earlier turns; the answer fills in Pictures, Tools and Mark

	Conversation int64
	Language     string    // of the notes
	Now          time.Time // in the person's zone
	Model        string    // the conversation's choice

	Aside    bool               // the messages do not address lull, so the model may stay silent
	Readings []contract.Reading // from the burst's earlier turns
	LastTry  bool               // a failure would end the burst, so a file that is out of reach is left out instead

	// Fetch writes a file's content to w. It is nil if the platform has no files.
	Fetch       func(ctx context.Context, file contract.File, limit int64, w io.Writer) error
	UploadLimit int64 // of one file that is sent; 0 if the platform takes none
	LoadPicture prompt.PictureLoader
	OfferTools  func(context.Context) []tool.Tool
	Rights      Rights
	Shelf       Shelf // nil if no documents are kept
}

// Reply is what came of a Job. Beside an error, only Tokens and Paused are set, and Text holds what the model has said so far.
type Reply struct {
	Text   string      // empty if there is nothing to send
	Shown  string      // the beginning of the answer that has gone out already, which Text lacks
	Before notice.Text // what the chat should know was left out
	Cut    bool        // the model stopped at its limit

	Replaces bool // the text answers the crossed exchange too, and takes the place of its reply
	Silent   bool // the messages were for someone else, or a run has nothing to say

	Messages   []contract.Message // the job's, with their FileTexts and Stamp
	Acted      bool               // a tool had an effect
	Foreign    bool               // a run's text may repeat a stranger's
	CutThrough int64              // the last exchange of the history that no longer fitted, or 0
	Summarise  bool               // the history is nearly full

	Tokens int64
	Paused *failure.Error // of a model that was not asked, because it wants a pause
}

// work is one try at a Job.
type work struct {
	*Answerer
	Job
	host     Host
	offered  []tool.Tool
	readable bool // the burst has something beside its pictures
	reply    Reply

	reserveForFiles func(context.Context, int64) error // for the call that runs
}

// Answer works on a job until it has a reply. An error is the journal's, or else has a class.
// It leaves the job unchanged, and takes a pointer only so that a turn fits in a stack of 16 KiB.
func (a *Answerer) Answer(ctx context.Context, job *Job, host Host) (Reply, error) {
	w := a.begin(ctx, job, host)
	err := w.readBurst(ctx)
	if err == nil {
		err = w.converse(ctx)
	}
	if err != nil {
		return Reply{Text: w.saidAhead(), Tokens: w.reply.Tokens, Paused: w.reply.Paused}, err
	}
	w.describeReply()
	return w.reply, nil
}

// readBurst gathers what the first prompt needs beside the messages.
func (w *work) readBurst(ctx context.Context) error {
	w.Mark = w.ChooseMark(w.Aside)
	w.stampBurst()
	err := w.readFiles(ctx)
	w.showToolsPictures(w.Readings)
	if err != nil {
		return err
	}
	return w.bringPassages(ctx)
}

// describeReply adds what a finished reply rests on.
func (w *work) describeReply() {
	w.reply.Messages = w.Messages
	if len(w.Passages) > 0 {
		w.reply.Messages = prompt.WithPieces(w.Messages, passagesShown)
	}
	w.reply.Acted = w.hasActed()
	w.reply.Foreign = w.Run != nil && (w.Run.Said.Origin.IsForeign() || consent.HoldsForeignSource(w.Pieces()))
}

func (a *Answerer) begin(ctx context.Context, job *Job, host Host) *work {
	// Listing the tools and measuring the model are instant unless a server has to be asked, and that wait must not hold a slot.
	const instant = 50 * time.Millisecond
	w := &work{Answerer: a, Job: *job, host: host}
	stop := pause.Repeat(ctx, instant, func(context.Context) (time.Duration, bool) {
		w.host.Slot.Free()
		return 0, false
	})
	if i := slices.IndexFunc(w.Calls, contract.Call.IsApproved); i >= 0 {
		w.Rights.Tool(ctx, w.Calls[i].Tool) // after a restart, its server may still be starting
	}
	w.offered = w.OfferTools(ctx)
	model := w.Models.Chosen(w.Model)
	model.Measure(ctx)
	stop()
	w.screenResults()
	w.chooseTools(w.Capacity(model))
	return w
}

// stampBurst puts the date and time on the burst's first message, where they stay in the history.
func (w *work) stampBurst() {
	w.Messages = slices.Clone(w.Messages)
	for i := range w.Messages {
		w.Messages[i].Stamp = ""
	}
	w.Messages[0].Stamp = prompt.Stamp(w.Now)
}

func (w *work) hasActed() bool {
	return slices.ContainsFunc(w.Calls, func(c contract.Call) bool { return c.Effect })
}

// note tells the chat something beside the answer.
func (w *work) note(text notice.Text) { w.reply.Before = w.reply.Before.ThenOnce(text) }
