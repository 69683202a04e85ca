package answer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/internal/retry"
)

// usualFileBytes is the room for a file that has neither a stated size nor a limit.
const usualFileBytes = 20 << 20

// filePauses are the waits between tries at a download or a transcription.
// They are short because the rest of the burst is waiting.
var filePauses = []time.Duration{500 * time.Millisecond, 1500 * time.Millisecond}

// download waits for room on the disk, and fetches a file into it.
func (r *fileReader) download(ctx context.Context, file contract.File) (_ *os.File, remove func(), _ error) {
	limit := cmp.Or(r.FileBytes, math.MaxInt32)
	if file.Size > limit {
		return nil, nil, tooLarge(file, limit)
	}
	into, remove, err := r.Resources.documents.TempFile(ctx, r.Resources.tempDir, cmp.Or(file.Size, r.FileBytes, usualFileBytes))
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case err != nil:
		return nil, nil, r.downloadFailed(file, failure.From(err, failure.Retryable))
	}
	if err := r.fetch(ctx, file, limit, into); err != nil {
		remove()
		return nil, nil, err
	}
	return into, remove, nil
}

func tooLarge(file contract.File, limit int64) error {
	if file.Name != "" {
		return unreadable(notice.NamedFileTooLarge.With(clip.Line(file.Name, nameChars), limit>>20))
	}
	return unreadable(notice.FileTooLarge.With(limit >> 20))
}

func (r *fileReader) fetch(ctx context.Context, file contract.File, limit int64, into *os.File) error {
	var isTooLarge bool
	cause := tryBriefly(ctx, func() error {
		err := r.fetchAfresh(ctx, file, limit, into)
		isTooLarge = errors.Is(err, contract.ErrTooLarge)
		if isTooLarge {
			return nil
		}
		return err
	})
	switch {
	case isTooLarge:
		return tooLarge(file, limit)
	case cause == nil:
		return nil
	case cause.Class == failure.Fatal, ctx.Err() != nil:
		return cause
	case cause.Class == failure.NotYet && !r.LastTry:
		// The platform is out of reach, so the turn is tried again. That uses up a try, or a dead file host would stall it for ever.
		return &failure.Error{Class: failure.Retryable, RetryAfter: cause.RetryAfter, Summary: cause.Summary}
	}
	return r.downloadFailed(file, cause)
}

// fetchAfresh overwrites what an earlier try has written, and leaves the offset at the start.
func (r *fileReader) fetchAfresh(ctx context.Context, file contract.File, limit int64, into *os.File) error {
	if err := into.Truncate(0); err != nil {
		return err
	}
	return r.Fetch(ctx, file, limit, io.NewOffsetWriter(into, 0))
}

func (r *fileReader) downloadFailed(file contract.File, cause *failure.Error) error {
	r.Warn("cannot download a file", "conversation", r.Conversation, "error", cause)
	if file.Kind == contract.Document && file.Name != "" {
		return unreadable(notice.NamedDownloadLost.With(clip.Line(file.Name, nameChars)))
	}
	return unreadable(notice.DownloadFailed.Text())
}

func tryBriefly(ctx context.Context, try func() error) *failure.Error {
	const longestPause = 30 * time.Second
	for failures := 0; ; failures++ {
		err := try()
		if err == nil {
			return nil
		}
		cause := failure.From(err, failure.Retryable)
		step := retry.Next(cause, retry.Attempt{Failures: failures, Repeatable: true}, filePauses)
		if step.Action != retry.Retry || step.Wait > longestPause || !pause.Sleep(ctx, step.Wait) {
			return cause
		}
	}
}
