package bot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/internal/answer"
	"lull/internal/attach"
	"lull/internal/notice"
	"lull/internal/speech"
	"lull/internal/tell"
	"lull/store"
)

// maxParts bounds a reply, however rendering blows it up.
const maxParts = 10

// replier puts a turn's words into the platform's form, and into the outbox.
type replier struct {
	tell.Audience
	platform Platform
	lease    *store.Lease
	speaks   bool // the answer is also sent as a voice note
}

// rendered is a reply in the platform's form.
type rendered struct {
	answer.Reply
	parts      []store.Part
	postscript notice.Text
	code       []contract.Upload // the blocks that are too long for a message
	spoken     string
}

// parts attaches only the first one to the asker's message.
func (r replier) parts(markdown string) (parts []store.Part) {
	replyTo := r.ReplyTo
	for _, p := range r.platform.Render(markdown) {
		parts = append(parts, store.Part{Role: store.Answer, Text: p.Text, Format: p.Format, Person: r.Person, Follows: r.lease.Last().PlatformID, ReplyTo: replyTo})
		replyTo = ""
	}
	if r.lease.IsRun() && len(parts) > 0 {
		for i := range parts {
			parts[i].Role = store.Report
		}
		parts[0].Task = r.lease.Last().Task
	}
	return parts
}

func (r replier) render(reply answer.Reply) rendered {
	out := rendered{Reply: reply}
	if reply.Text == "" {
		return out
	}
	out.parts = r.parts(reply.Text)
	if _, uploads := r.platform.(Uploader); uploads && len(out.parts) > 1 {
		var rest string
		rest, out.code = attach.LongCode(reply.Text, func(block string) bool { return len(r.platform.Render(block)) <= 1 })
		if len(out.code) > 0 {
			out.parts = r.parts(rest)
		}
	}
	if r.speaks {
		out.spoken = speech.Words(reply.Text)
	}
	switch {
	case len(out.parts) == 0:
		out.postscript = notice.NothingToShow.Text()
		out.Replaces = false // the crossed reply stands until there is one to show
	case len(out.parts) > maxParts:
		out.parts, out.postscript = out.parts[:maxParts], notice.TooManyParts.With(maxParts)
	case reply.Cut:
		out.postscript = notice.AnswerCut.Text()
	}
	return out
}

// queue puts a reply's parts into the outbox, the first in place of a draft if there is one. It returns the key of the first.
func (r replier) queue(tx *store.Tx, reply rendered, draft string) (first string) {
	for _, part := range reply.parts {
		part.Target, draft = draft, ""
		key := tx.Outbox.Queue(r.Conversation, part)
		first = cmp.Or(first, key)
	}
	if reply.postscript != nil {
		r.Queue(tx, r.Part(store.Postscript, reply.postscript))
	}
	for _, file := range reply.code {
		tx.Uploads.Queue(r.Conversation, r.filePart(store.Code), file)
	}
	if reply.spoken != "" {
		voice := r.filePart(store.Speech)
		voice.Text = reply.spoken
		tx.Outbox.Queue(r.Conversation, voice)
	}
	return first
}

func (r replier) filePart(role store.Role) store.Part {
	return store.Part{Role: role, Person: r.Person, Follows: r.lease.Last().PlatformID, ReplyTo: r.ReplyTo}
}

// queueFiles sends those that an effect has made, in the transaction that records its result.
func (r replier) queueFiles(tx *store.Tx, call int64, files []contract.Upload) {
	if len(files) == 0 {
		return
	}
	conversation, wanted := tx.Uploads.Destination(call)
	part := r.filePart(store.File)
	part.Call = call
	for _, file := range files {
		if wanted {
			tx.Uploads.Queue(conversation, part, file)
		} else {
			tx.Uploads.NoteUndelivered(call, file.Name)
		}
	}
}

// queueAhead sends what the model has said before its calls, since the rest of the answer may be long in coming.
func (r replier) queueAhead(tx *store.Tx, said rendered) {
	if len(said.parts) > 0 {
		r.queue(tx, said, "")
		tx.Journal.MarkShown(r.lease)
	}
}

// mayBeReplaced reports whether a line that crosses the reply may have it taken back. Took is how long it took to write.
func (r replier) mayBeReplaced(reply rendered, took time.Duration) bool {
	const slowest = 10 * time.Second // since it would have to be written again
	_, removes := r.platform.(Remover)
	isOneMessage := len(reply.parts) == 1 && reply.postscript == nil && reply.Shown == "" && len(reply.code) == 0 && reply.spoken == ""
	return removes && !r.lease.Chat.Group && isOneMessage && !reply.Acted && took <= slowest
}

// shownText is all that the chat will have seen of the answer.
func (r rendered) shownText() string {
	if len(r.parts) == 0 {
		return r.Shown
	}
	return strings.TrimSpace(r.Shown + "\n\n" + r.Text)
}

// replies is what the answer counts as for the daily limit.
func (r rendered) replies() int64 {
	if r.shownText() == "" || r.Replaces {
		return 0
	}
	return 1
}

func wantsVoice(tx *store.Tx, lease *store.Lease) bool {
	if voice := tx.Conversations.Voice(lease.Conversation); voice != store.VoiceAuto {
		return voice == store.VoiceOn
	}
	return slices.ContainsFunc(lease.Messages, func(m contract.Message) bool {
		last := len(m.Files) - 1
		repliesToFile := last > 0 // whose files come before its own, and make it count as a forward
		return last >= 0 && m.Files[last].Kind == contract.Voice && (!m.Forwarded || repliesToFile)
	})
}
