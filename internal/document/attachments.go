package document

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/document/mail"
	"lull/internal/notice"
)

const (
	maxAttachments = 40       // of one file, those of mail within it included
	maxCopiedBytes = 48 << 20 // of them all, which ends mail that is nested without end
	maxComplaints  = 5        // about attachments, to the person; the model gets all
)

// opening is the reading of one file and of all that is attached to it, during one turn at the child.
type opening struct {
	pageCPU     time.Duration
	attachments int
	copiedBytes int64
}

// addAttachments has each attachment read as a file of its own, so that a broken one costs only itself.
func (o *opening) addAttachments(ctx context.Context, file *os.File, found report, limits Limits) Content {
	whole := found.content()
	if found.Text.Cut {
		return whole
	}
	out := extract.NewBuffer(limits.TextBytes)
	out.Line(whole.Text)
	limits.TextBytes -= len(whole.Text)
	complaints := 0
	for _, attachment := range found.Attachments {
		if out.Full() {
			break
		}
		limits.TextBytes = max(limits.TextBytes, 0)
		kind, content, err := o.readAttachment(ctx, file, attachment, limits)
		text, complaint := wordAttachment(attachment.Name, kind, content, err)
		out.Line(text)
		limits.TextBytes -= len(text)
		limits.Pictures -= len(content.Pictures)
		whole.Pictures = append(whole.Pictures, content.Pictures...)
		if content.Assumed != nil {
			whole.Assumed = content.Assumed
		}
		if complaint != nil && complaints < maxComplaints {
			whole.Partial = whole.Partial.Then(complaint)
			complaints++
		}
	}
	text, _ := out.Result() // the mail's own text is there
	whole.Text = text.Text
	if text.Cut {
		whole.Partial = textContent(text).Partial
	}
	return whole
}

func (o *opening) readAttachment(ctx context.Context, from *os.File, attachment mail.Attachment, limits Limits) (format, Content, error) {
	o.attachments++
	o.copiedBytes += attachment.Size
	if ctx.Err() != nil || o.attachments > maxAttachments || o.copiedBytes > maxCopiedBytes {
		return "", Content{}, fault.NoRoom
	}
	file, err := namelessFile(filepath.Dir(from.Name())) // to wait for room while holding the child could block all
	if err != nil {
		return "", Content{}, fault.NoReader
	}
	defer func() { _ = file.Close() }() // its content is no longer wanted
	if attachment.Copy(file, from) != nil {
		return "", Content{}, fault.NoReader
	}
	kind, content, err := o.read(ctx, file, Origin{ContentType: attachment.ContentType}, limits)
	if err == nil && kind == sound { // only a file of its own is transcribed
		err = fault.NoRoom
	}
	if err != nil {
		return kind, Content{}, err
	}
	return kind, content, nil
}

// wordAttachment returns what the model is told of an attachment, and what the person is told if not all was read.
func wordAttachment(name string, kind format, content Content, err error) (text string, complaint notice.Text) {
	switch {
	case err != nil:
		reason := fault.Of(err)
		return fmt.Sprintf("\n[attachment %q, not read: %s]", name, reason.Explanation()), refusal(name, kind, reason).Notice
	case content.Photo:
		return fmt.Sprintf("\n[attachment %q: shown as a picture]", name), nil
	case content.Partial != nil:
		complaint = aboutFile(name, notice.DocumentPartly, notice.DocumentPartlyUnnamed).Then(content.Partial)
		return fmt.Sprintf("\n[attachment %q]\n%s\n[not all of %[1]q was read]", name, content.Text), complaint
	}
	return fmt.Sprintf("\n[attachment %q]\n%s\n[end of %[1]q]", name, content.Text), nil
}
