package answer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/document"
	"lull/internal/notice"
	"lull/store"
)

// What one burst gets at most.
const (
	maxFiles     = 20
	maxPictures  = 20
	maxTextBytes = 256 << 10
	maxFileTime  = 5 * time.Minute
)

const (
	documentMark = "[file "
	pictureMark  = "[a picture]"
	codePageMark = "[not UTF-8, so read as Windows-1252; if the letters look wrong, do not guess, but ask for the file saved as UTF-8]"
	nameChars    = 100
)

func unreadable(why notice.Text) error { return &document.Unreadable{Notice: why} }

// fileReader reads the files of one burst.
type fileReader struct {
	*work
	files     int // seen so far
	documents int // still to come, which share textRoom
	textRoom  int
}

// readFiles sets the FileText of the burst's messages, and collects its pictures.
// A file that cannot be read gets a note. Only a platform that is out of reach fails the turn.
func (w *work) readFiles(ctx context.Context) error {
	w.readable = slices.ContainsFunc(w.Messages, func(m store.Message) bool { return strings.TrimSpace(m.Text) != "" })
	attached, err := attachments(w.Messages)
	all := slices.Concat(attached...)
	if err != nil || len(all) == 0 {
		return err
	}
	w.host.Doing(ReadingFiles, "")
	if !w.resources.readers.TryAcquire(1) {
		return &failure.Error{Class: failure.NotYet, RetryAfter: 5 * time.Second, Summary: "too many chats' files are being read"}
	}
	defer w.resources.readers.Release(1)
	reading, cancel := context.WithTimeout(w.host.LeaseContext(), maxFileTime)
	defer cancel()

	r := fileReader{work: w, textRoom: w.roomForFiles()}
	r.documents = len(slices.DeleteFunc(all, func(f contract.File) bool { return f.Kind != contract.Document }))
	for i, files := range attached {
		var texts []string
		for _, file := range files {
			text, err := r.include(reading, file)
			if err != nil || ctx.Err() != nil {
				return cmp.Or(ctx.Err(), err)
			}
			texts = append(texts, text)
		}
		w.Messages[i].FileText = strings.Join(texts, "\n")
	}
	return nil
}

// attachments returns the files of each message.
func attachments(messages []store.Message) ([][]contract.File, error) {
	attached := make([][]contract.File, len(messages))
	for i, m := range messages {
		if m.Files == "" {
			continue
		}
		if err := json.Unmarshal([]byte(m.Files), &attached[i]); err != nil {
			return nil, failure.From(err, failure.Permanent)
		}
	}
	return attached, nil
}

// include returns what stands for a file in the prompt.
func (r *fileReader) include(ctx context.Context, file contract.File) (string, error) {
	reading, err := r.recallOrRead(ctx, file)
	if file.Kind == contract.Document {
		r.documents--
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = unreadable(notice.FilesTooSlow.Text())
	}
	if err == nil && reading.Text == "" {
		err = unreadable(notice.Verbatim(reading.Note))
	}
	if err == nil && len(r.pictures)+len(reading.Pictures) > maxPictures {
		err = unreadable(notice.TooManyPictures.With(maxPictures))
	}
	if why, ok := errors.AsType[*document.Unreadable](err); ok {
		r.note(why.Notice)
		return fmt.Sprintf("[a %s that could not be read]", strings.TrimSpace(string(file.Kind)+" "+clip.Line(file.Name, nameChars))), nil
	}
	if err != nil {
		return "", err
	}
	if reading.Note != "" {
		r.note(notice.Verbatim(reading.Note))
	}
	r.take(reading)
	return reading.Text, nil
}

// take gives a reading its share of the prompt. A picture that was sent twice is shown once, as the journal has it.
func (r *fileReader) take(reading store.Reading) {
	r.textRoom -= len(reading.Text)
	if reading.Text != pictureMark {
		r.textRoom -= len(reading.Pictures) * pictureBytes
	}
	r.readable = r.readable || len(reading.Pictures) == 0
	for _, picture := range reading.Pictures {
		if !slices.ContainsFunc(r.pictures, func(shown store.Picture) bool { return shown.ID == picture.ID }) {
			r.pictures = append(r.pictures, picture)
		}
	}
}

// recallOrRead reads a file at most once for a burst. A reading without text is one that found nothing, and its note says so.
func (r *fileReader) recallOrRead(ctx context.Context, file contract.File) (store.Reading, error) {
	r.files++
	if r.files > maxFiles {
		return store.Reading{}, unreadable(notice.TooManyFiles.With(maxFiles))
	}
	if i := slices.IndexFunc(r.Readings, func(known store.Reading) bool { return known.Ref == file.Ref }); i >= 0 {
		return r.Readings[i], nil
	}
	reading, err := r.read(ctx, file)
	if err != nil {
		return reading, err
	}
	reading.Ref = file.Ref
	reading, err = r.host.SaveReading(reading)
	r.Readings = append(slices.Clip(r.Readings), reading)
	return reading, err
}

func (r *fileReader) read(ctx context.Context, file contract.File) (store.Reading, error) {
	switch {
	case file.Kind == contract.Video:
		return store.Reading{}, unreadable(notice.NoVideo.Text())
	case file.Kind == contract.Voice && r.options.Transcriber == nil:
		return store.Reading{}, unreadable(notice.NoTranscriber.Text())
	case r.Fetch == nil:
		return store.Reading{}, unreadable(notice.NoFetching.Text())
	}
	download, remove, err := document.TempFile(r.resources.tempDir)
	if err != nil {
		return store.Reading{}, r.downloadFailed(file, failure.From(err, failure.Retryable))
	}
	defer remove()
	if err := r.download(ctx, file, download); err != nil {
		return store.Reading{}, err
	}
	if file.Kind == contract.Voice {
		return r.transcribe(ctx, cmp.Or(file.Name, "voice.ogg"), download)
	}
	limits := document.Limits{TextBytes: max(r.textRoom/max(r.documents, 1), leastUseful), Pictures: r.picturesFor(file)}
	content, err := r.resources.documents.Read(ctx, download, file.Name, limits)
	switch {
	case err != nil:
		return store.Reading{}, err
	case content.Audio != "":
		return r.transcribe(ctx, "voice."+content.Audio, download)
	}
	return r.word(file, content), nil
}

// picturesFor is how many pictures a file may bring: for a scan, as many pages as fit.
func (r *fileReader) picturesFor(file contract.File) int {
	if file.Kind != contract.Document {
		return 1
	}
	fit := r.textRoom / max(r.documents, 1) / pictureBytes
	return max(min(fit, maxPictures-len(r.pictures)), 1)
}

func (r *fileReader) word(file contract.File, content document.Content) store.Reading {
	reading := store.Reading{Text: pictureMark, Note: content.Partial.Then(content.Assumed).In(r.Language)}
	for _, picture := range content.Pictures {
		reading.Pictures = append(reading.Pictures, store.Picture{MediaType: picture.MediaType, Data: picture.Data})
	}
	if content.Photo {
		return reading
	}
	body := content.Text
	if content.Assumed != nil {
		body = codePageMark + "\n" + body
	}
	if len(content.Pictures) > 0 {
		body += fmt.Sprintf("\n[%d scanned pages, as pictures]", len(content.Pictures))
	}
	end := "[end of file]"
	if content.Partial != nil {
		end = "[the rest of the file was not read]"
	}
	reading.Text = fmt.Sprintf("%s%q]\n%s\n%s", documentMark, clip.Line(file.Name, nameChars), body, end)
	return reading
}
