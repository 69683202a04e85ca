package bot

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/notice"
	"lull/internal/share"
	"lull/internal/tell"
	"lull/store"
)

const (
	// uploadBytes is how much of the files may be in memory at a time. It is not
	// the memory that prompts have for pictures, or a slow upload would hold up answers.
	uploadBytes = 12 << 20

	usualSpeechBytes = 3 << 20 // a recording as it comes from the server
)

// makingSchedule is short, because a voice note that comes long after its text is of no use.
var makingSchedule = []time.Duration{time.Second, 3 * time.Second}

// loadFile waits for memory, and gives the message its file. A part that has been erased gets none.
func (d *delivery) loadFile() (release func(), _ *failure.Error) {
	b := d.bot
	var size int64
	if err := b.db.View(func(tx *store.Tx) { size = tx.Uploads.Size(d.Send) }); err != nil {
		return nil, notYet(err)
	}
	mustSpeak := size == 0 && d.Role == store.Speech && d.Text != ""
	if mustSpeak {
		size, d.Orphaned = usualSpeechBytes, false // what was never made cannot have been sent
	}
	release, err := b.uploadMemory.Take(share.For(b.working, d.who), size)
	if err != nil {
		return nil, notYet(err)
	}
	var cause *failure.Error
	if mustSpeak {
		cause = d.speak()
	} else {
		cause = d.readFile()
	}
	if cause != nil {
		release()
	}
	return release, cause
}

// notYet has a wait of its own, since without one it would mean that the platform is out of reach.
func notYet(err error) *failure.Error {
	return &failure.Error{Class: failure.NotYet, RetryAfter: maxLinger + time.Second, Summary: err.Error()}
}

func (d *delivery) readFile() *failure.Error {
	err := d.bot.db.View(func(tx *store.Tx) {
		if file, found := tx.Uploads.Get(d.Send); found {
			d.message.File = &file
		}
	})
	if err != nil {
		return notYet(err)
	}
	return nil
}

// speak stores the recording before it leaves, so that no later try pays for it again. Shutdown does not wait for it.
func (d *delivery) speak() *failure.Error {
	if d.setup.Speaker == nil {
		return &failure.Error{Class: failure.Permanent, Summary: "speech has been turned off"}
	}
	recording, err := d.setup.Speaker.Speak(d.account.serving, d.Text)
	if d.account.serving.Err() != nil && err != nil {
		return notYet(err)
	}
	if err != nil {
		cause := failure.From(err, failure.Retryable)
		if cause.Class != failure.Retryable && cause.Class != failure.NotYet {
			return &failure.Error{Class: failure.Permanent, Summary: cause.Error()}
		}
		return &failure.Error{Class: failure.Retryable, Summary: cause.Error()}
	}
	var held bool
	if !d.bot.update(func(tx *store.Tx) { held = tx.Uploads.Fill(d.Send, recording) }) || !held {
		return &failure.Error{Class: failure.Permanent, Summary: "the recording could not be stored"}
	}
	d.message.File = &recording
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
func (d *delivery) giveUpFile(tx *store.Tx, cause *failure.Error) {
	if !tx.Sends.Renew(d.Send) {
		return
	}
	to := d.account.teller().Audience(tx, d.Conversation, d.Person)
	isForbidden := errors.Is(d.refusedAs, ErrForbiddenKind)
	if cause.Class == failure.Unsure {
		d.makeDeadLetter(tx, cause)
		return
	}
	tx.Uploads.NoteUndelivered(d.Send)
	switch {
	case d.Role == store.Speech && isForbidden:
		tx.Conversations.SetVoice(d.Conversation, store.VoiceOff)
		to.Tell(tx, notice.VoiceForbidden.Text())
	case d.Role == store.Speech:
		if tx.Accounts.Once(d.account.id, fmt.Sprint("no voice ", d.Conversation), tx.Now().Add(time.Hour)) {
			to.Tell(tx, notice.VoiceFailed.Text())
		}
	case d.Role == store.Code && d.message.File != nil:
		d.queueAsText(tx, to)
	case errors.Is(d.refusedAs, ErrTooLarge):
		to.Tell(tx, notice.UploadTooLarge.With(d.Text))
	default:
		text := notice.UploadFailed
		if isForbidden {
			text = notice.UploadForbidden
		}
		letter, _ := tx.Sends.MakeDeadLetter(d.Send, cause.Error(), false)
		tx.Outbox.Queue(d.Conversation, to.Part(store.Apology, text.With(d.Text), tell.Resend(letter)))
		return
	}
	tx.Sends.Drop(d.Send)
}

// queueAsText sends a block of code in messages after all, since it is a part of the answer.
func (d *delivery) queueAsText(tx *store.Tx, to tell.Audience) {
	fence := strings.Repeat("~", 8)
	parts := d.account.Platform.Render(fence + "\n" + strings.TrimRight(string(d.message.File.Data), "\n") + "\n" + fence)
	for _, p := range parts[:min(len(parts), maxParts)] {
		tx.Outbox.Queue(d.Conversation, store.Part{Role: store.Answer, Text: p.Text, Format: p.Format, Person: d.Person, Follows: d.Follows})
	}
	if len(parts) > maxParts {
		to.Queue(tx, to.Part(store.Postscript, notice.TooManyParts.With(maxParts)))
	}
}
