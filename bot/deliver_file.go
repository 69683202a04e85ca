package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/attach"
	"lull/internal/notice"
	"lull/internal/share"
	"lull/internal/tell"
	"lull/store"
)

const (
	// uploadBytes is how much of the files may be in memory at a time. It is not
	// the memory that prompts have for pictures, or a slow upload would hold up answers.
	uploadBytes = 12 << 20

	// A voice note that comes long after its text is of no use.
	speechGoesStale = 10 * time.Minute

	// A try at speech that has failed after this long is not repeated, since the server has most likely done the work.
	quickFailure = 30 * time.Second
)

var speakingSchedule = []time.Duration{time.Second, 3 * time.Second}

func (d *delivery) isFile() bool { return d.policy.Lane != store.TextLane }

// loadFile waits for memory, and gives the message its file. A part that is no longer wanted gets none.
func (d *delivery) loadFile() (release func(), _ *failure.Error) {
	b := d.bot
	if d.Role == store.Speech {
		if cause := d.ensureRecording(); cause != nil {
			return nil, cause
		}
	}
	var size int64
	if err := b.db.View(func(tx *store.Tx) { size = tx.Uploads.Size(d.Send) }); err != nil {
		return nil, notYet(err)
	}
	release, err := b.uploadMemory.Take(share.For(b.working, d.who), size)
	if err != nil {
		return nil, notYet(err)
	}
	err = b.db.View(func(tx *store.Tx) {
		if file, found := tx.Uploads.Get(d.Send); found {
			d.message.File = &file
		}
	})
	if err != nil {
		release()
		return nil, notYet(err)
	}
	return release, nil
}

// notYet has a wait of its own, since without one it would mean that the platform is out of reach.
func notYet(err error) *failure.Error {
	return &failure.Error{Class: failure.NotYet, RetryAfter: maxLinger + time.Second, Summary: err.Error()}
}

// ensureRecording has the part's text spoken, unless that is done already or /voice has been turned off since.
func (d *delivery) ensureRecording() *failure.Error {
	var needed bool
	var waited time.Duration
	err := d.bot.db.View(func(tx *store.Tx) {
		needed = tx.Uploads.Size(d.Send) == 0 && tx.Conversations.Voice(d.Conversation) != store.VoiceOff
		waited = tx.Uploads.Waited(d.Send)
	})
	switch {
	case err != nil:
		return notYet(err)
	case !needed:
		return nil
	case d.setup.Speaker == nil:
		return &failure.Error{Class: failure.Permanent, Summary: "speech has been turned off"}
	case waited > speechGoesStale:
		return &failure.Error{Class: failure.Permanent, Summary: "the voice note has waited too long for its turn"}
	case d.Orphaned: // nothing can have been sent, but the try counts, in case it caused the crash
		return &failure.Error{Class: failure.Retryable, Summary: "the process that was making the voice note crashed or stalled"}
	}
	return d.speak()
}

// speak stores the recording before it leaves, so that no later try pays for it again. Shutdown does not wait for it.
func (d *delivery) speak() *failure.Error {
	serving := d.account.serving
	if serving.Err() != nil {
		return notYet(serving.Err())
	}
	recording, err := d.setup.Speaker.Speak(serving, d.Text)
	if err != nil && serving.Err() != nil {
		return notYet(serving.Err())
	}
	if err != nil { // other classes would stop or pause the platform
		cause := failure.From(err, failure.Retryable)
		class := failure.Permanent
		if (cause.Class == failure.Retryable || cause.Class == failure.NotYet) && time.Since(d.began) < quickFailure {
			class = failure.Retryable
		}
		return &failure.Error{Class: class, Summary: cause.Summary, Detail: cause.Detail}
	}
	var held bool
	stored := d.bot.persistIfRoom(serving, func(tx *store.Tx) {
		tx.Uploads.Fill(d.Send, recording)
		held = tx.Sends.Renew(d.Send)
	})
	if !stored || !held {
		return &failure.Error{Class: failure.Permanent, Summary: "the recording could not be stored"}
	}
	return nil
}

// upload sends a picture that is too large for a photo as a document.
func (d *delivery) upload(ctx context.Context, out Outgoing) (id string, _ error) {
	uploader, uploads := d.account.Platform.(Uploader)
	if !uploads {
		return "", &failure.Error{Class: failure.Permanent, Summary: "the platform takes no files"}
	}
	if out.File.Kind == contract.Photo && int64(len(out.File.Data)) > uploader.UploadLimit(contract.Photo) {
		out.File.Kind = contract.Document
	}
	return uploader.Upload(ctx, out)
}

// giveUpFile tells the person what has not come. Only what may be worth another try becomes a dead letter.
func (d *delivery) giveUpFile(cause *failure.Error) outboxState {
	var asText []Part
	if d.Role == store.Code && d.message.File != nil { // rendering must not run under the database's lock
		asText = d.account.Platform.Render(attach.AsBlock(*d.message.File))
	}
	return d.finish(func(tx *store.Tx) { d.recordLoss(tx, cause, asText) })
}

func (d *delivery) recordLoss(tx *store.Tx, cause *failure.Error, asText []Part) {
	if !tx.Sends.Renew(d.Send) {
		return
	}
	to := d.account.teller().Audience(tx, d.Conversation, d.Person)
	isForbidden := errors.Is(d.refusedAs, ErrForbiddenKind)
	offerResend := func(text notice.Text) {
		letter, _ := tx.Sends.MakeDeadLetter(d.Send, cause.Error(), cause.Class == failure.Unsure)
		to.Tell(tx, text, tell.Resend(letter)) // as an Apology, it would stand in for that of a text
	}
	if cause.Class == failure.Unsure && d.message.File != nil {
		offerResend(notice.UploadUnsure.With(d.message.File.Name))
		return
	}
	tx.Uploads.NoteUndelivered(d.Call, d.Text)
	switch {
	case d.Role == store.Speech && isForbidden:
		tx.Conversations.SetVoice(d.Conversation, store.VoiceOff)
		to.Tell(tx, notice.VoiceForbidden.Text())
	case d.Role == store.Speech:
		if tx.Accounts.Once(d.account.id, fmt.Sprint("no voice ", d.Conversation), tx.Now().Add(time.Hour)) {
			to.Tell(tx, notice.VoiceFailed.Text())
		}
	case len(asText) > 0:
		d.queueAsText(tx, to, asText)
	case errors.Is(d.refusedAs, ErrTooLarge):
		to.Tell(tx, notice.UploadTooLarge.With(d.Text))
	case isForbidden:
		offerResend(notice.UploadForbidden.With(d.Text))
	default:
		offerResend(notice.UploadFailed.With(d.Text))
	}
	tx.Sends.Drop(d.Send) // unless it has become a dead letter
}

// queueAsText sends a block of code in messages after all, since it is a part of the answer.
func (d *delivery) queueAsText(tx *store.Tx, to tell.Audience, parts []Part) {
	for _, p := range parts[:min(len(parts), maxParts)] {
		tx.Outbox.Queue(d.Conversation, store.Part{Role: store.Answer, Text: p.Text, Format: p.Format, Person: d.Person, Follows: d.Follows})
	}
	if len(parts) > maxParts {
		to.Queue(tx, to.Part(store.Postscript, notice.TooManyParts.With(maxParts)))
	}
}
