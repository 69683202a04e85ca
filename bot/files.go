package bot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lull/internal/failure"
)

// What one turn reads at most, so that a burst of files cannot exhaust a small machine.
const (
	maxFiles      = 20
	maxImageBytes = 20 << 20
	maxTextBytes  = 256 << 10
)

// filePauses are the waits between tries at a download or a transcription.
// They are short because the rest of the burst is waiting.
var filePauses = []time.Duration{500 * time.Millisecond, 1500 * time.Millisecond}

// unreadable is why a file is left out, as the end of a sentence.
type unreadable string

func (u unreadable) Error() string { return string(u) }

// fileReader reads the files of one turn.
type fileReader struct {
	*turn
	files, imageBytes, textBytes int
}

// readFiles sets the FileText of the turn's messages, and collects its images.
// A file that cannot be read gets a note. Only a platform that is out of reach fails the turn.
func (t *turn) readFiles(ctx context.Context) *failure.Error {
	r := fileReader{turn: t}
	for i, m := range t.Messages {
		if m.Files == "" {
			continue
		}
		var files []File
		if err := json.Unmarshal([]byte(m.Files), &files); err != nil {
			return failure.From(err, failure.Permanent)
		}
		var texts []string
		for _, file := range files {
			text, err := r.read(ctx, file)
			if why, ok := errors.AsType[unreadable](err); ok {
				t.note(fmt.Sprintf("I couldn't read %s: %s.", describe(file), why))
				text = fmt.Sprintf("[a %s that could not be read]", file.Kind)
			} else if err != nil {
				return failure.From(err, failure.Retryable)
			}
			texts = append(texts, text)
		}
		t.Messages[i].FileText = joinLines(texts)
	}
	return nil
}

func describe(file File) string {
	switch {
	case file.Kind == Voice:
		return "your voice note"
	case file.Kind == Document && file.Name != "":
		return fmt.Sprintf("the file %q", clip(file.Name, 200))
	}
	return "your " + string(file.Kind)
}

func (r *fileReader) read(ctx context.Context, file File) (string, error) {
	r.files++
	switch {
	case r.files > maxFiles:
		return "", unreadable(fmt.Sprintf("I take at most %d files at a time", maxFiles))
	case file.Kind == Video:
		return "", unreadable("I can't watch videos")
	case file.Kind == Voice && r.bot.options.Transcriber == nil:
		return "", unreadable("transcription isn't set up here")
	}
	content, err := r.download(ctx, file)
	if err != nil {
		return "", err
	}
	if file.Kind == Voice {
		return r.transcribe(ctx, file, content)
	}
	switch mediaType := http.DetectContentType(content); mediaType {
	case "image/jpeg", "image/png", "image/webp", "image/gif":
		if r.imageBytes += len(content); r.imageBytes > maxImageBytes {
			return "", unreadable(fmt.Sprintf("I take at most %d MB of pictures at a time", maxImageBytes>>20))
		}
		r.images = append(r.images, Image{MediaType: mediaType, Data: content})
		return "[a picture]", nil
	case "application/pdf":
		return "", unreadable("I can't open PDF files")
	}
	return r.readText(file, content)
}

func (r *fileReader) readText(file File, content []byte) (string, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	switch {
	case err != nil || !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return "", unreadable("it is neither a picture nor text saved as UTF-8")
	case r.textBytes+len(content) > maxTextBytes:
		return "", unreadable(fmt.Sprintf("I take at most %d KB of text files at a time", maxTextBytes>>10))
	}
	r.textBytes += len(content)
	r.readFile = true
	return fmt.Sprintf("[file %q]\n%s\n[end of file]", file.Name, strings.ReplaceAll(string(content), "\r\n", "\n")), nil
}

func (r *fileReader) download(ctx context.Context, file File) (content []byte, err error) {
	fetcher, ok := r.account.Platform.(Fetcher)
	if !ok {
		return nil, unreadable("files can't be fetched here")
	}
	limit := cmp.Or(r.bot.options.Limits.FileBytes, math.MaxInt32)
	tooLarge := unreadable(fmt.Sprintf("it is too large (the limit is %d MB)", limit>>20))
	if file.Size > limit {
		return nil, tooLarge
	}
	cause := tryBriefly(ctx, func() error {
		if content, err = fetcher.Fetch(ctx, file, limit); errors.Is(err, ErrTooLarge) {
			return nil
		}
		return err
	})
	switch {
	case errors.Is(err, ErrTooLarge):
		return nil, tooLarge
	case cause == nil:
		return content, nil
	case cause.Class == failure.Fatal, ctx.Err() != nil:
		return nil, cause
	case cause.Class == failure.NotYet && r.Failures < len(r.bot.options.RetrySchedule):
		// No answer could be sent now either. It counts, in case only the file's host is out of reach.
		return nil, &failure.Error{Class: failure.Retryable, RetryAfter: cause.RetryAfter, Summary: cause.Summary}
	}
	r.bot.warn("cannot download a file", "conversation", r.Conversation, "error", cause)
	return nil, unreadable("the download failed")
}

func (r *fileReader) transcribe(ctx context.Context, file File, audio []byte) (string, error) {
	var words string
	cause := tryBriefly(ctx, func() (err error) {
		words, err = r.bot.options.Transcriber.Transcribe(ctx, cmp.Or(file.Name, "voice.ogg"), audio)
		return err
	})
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case cause != nil:
		r.bot.warn("cannot transcribe a voice note", "conversation", r.Conversation, "error", cause)
		return "", unreadable("the transcription failed")
	case strings.TrimSpace(words) == "":
		return "", unreadable("I heard no words in it")
	}
	r.readFile = true
	return "[voice note] " + words, nil
}

func tryBriefly(ctx context.Context, try func() error) *failure.Error {
	for failures := 0; ; failures++ {
		err := try()
		if err == nil {
			return nil
		}
		cause := failure.From(err, failure.Retryable)
		step := failure.Next(cause, failure.Attempt{Failures: failures, Repeatable: true}, filePauses)
		if step.Action != failure.Retry || step.Wait > lateAfter || !sleep(ctx, step.Wait) {
			return cause
		}
	}
}
