package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/document"
	"lull/internal/notice"
	"lull/internal/prompt"
	"lull/internal/share"
)

// What one burst gets at most.
const (
	maxFiles     = 20
	maxTextBytes = 256 << 10
	maxFileTime  = 5 * time.Minute
)

const (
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
	rates     contract.Rates
}

// readFiles sets the FileTexts of the burst's messages, and collects its pictures.
// A file that cannot be read gets a note. Only a platform that is out of reach fails the turn.
func (w *work) readFiles(ctx context.Context) error {
	var files []contract.File
	for _, m := range w.Messages {
		w.readable = w.readable || strings.TrimSpace(m.Text) != ""
		files = append(files, m.Files...)
	}
	if len(files) == 0 {
		return nil
	}
	w.host.Slot.Free()
	w.host.Watcher.Doing(ReadingFiles, "")
	reading, cancel := share.WithTimeout(w.host.Journal.Context(), maxFileTime)
	defer cancel()

	capacity := w.capacity()
	room := w.RoomForDocuments(capacity)
	r := fileReader{work: w, rates: capacity.Rates, textRoom: min(room-room/3, maxTextBytes)} // a third is left for the answer, and the questions that follow
	r.documents = len(slices.DeleteFunc(files, func(f contract.File) bool { return f.Kind != contract.Document }))
	for i, m := range w.Messages {
		var texts []contract.Piece
		for _, file := range m.Files {
			text, err := r.include(reading, file)
			if err != nil || ctx.Err() != nil {
				return cmp.Or(ctx.Err(), err)
			}
			texts = append(texts, text)
		}
		w.Messages[i].FileTexts = texts
	}
	return nil
}

// include returns what stands for a file in the prompt.
func (r *fileReader) include(ctx context.Context, file contract.File) (contract.Piece, error) {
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
	if err == nil && len(r.Pictures)+len(reading.Pictures) > prompt.MaxPictures {
		err = unreadable(notice.TooManyPictures.With(prompt.MaxPictures))
	}
	if why, ok := errors.AsType[*document.Unreadable](err); ok {
		r.note(why.Notice)
		described := strings.TrimSpace(string(file.Kind) + " " + clip.Line(file.Name, nameChars))
		return contract.Piece{Origin: contract.FromLull, Text: "[a " + described + " that could not be read]"}, nil
	}
	if err != nil {
		return contract.Piece{}, err
	}
	if reading.Note != "" {
		r.note(notice.Verbatim(reading.Note))
	}
	r.take(reading)
	return reading.Piece, nil
}

// take gives a reading its share of the prompt. A picture that was sent twice is shown once.
func (r *fileReader) take(reading contract.Reading) {
	r.textRoom -= r.rates.Size(contract.BulkOf(reading.Text))
	if reading.Origin == contract.FromDocument { // scanned pages take the place of its text
		r.textRoom -= len(reading.Pictures) * contract.PictureSize
	}
	r.readable = r.readable || len(reading.Pictures) == 0
	for _, picture := range reading.Pictures {
		if !slices.ContainsFunc(r.Pictures, func(shown contract.Picture) bool { return shown.ID == picture.ID }) {
			r.Pictures = append(r.Pictures, picture)
		}
	}
}

// recallOrRead reads a file at most once for a burst. A reading without text is one that found nothing, and its note says so.
func (r *fileReader) recallOrRead(ctx context.Context, file contract.File) (contract.Reading, error) {
	r.files++
	if r.files > maxFiles {
		return contract.Reading{}, unreadable(notice.TooManyFiles.With(maxFiles))
	}
	if i := slices.IndexFunc(r.Readings, func(known contract.Reading) bool { return known.Ref == file.Ref }); i >= 0 {
		return r.Readings[i], nil
	}
	reading, err := r.read(ctx, file)
	if err != nil {
		return reading, err
	}
	reading.Ref = file.Ref
	reading, err = r.host.Journal.SaveReading(reading)
	r.Readings = append(slices.Clip(r.Readings), reading)
	return reading, err
}

func (r *fileReader) read(ctx context.Context, file contract.File) (contract.Reading, error) {
	switch {
	case file.Kind == contract.Video:
		return contract.Reading{}, unreadable(notice.NoVideo.Text())
	case file.Kind == contract.Voice && r.Transcriber == nil:
		return contract.Reading{}, unreadable(notice.NoTranscriber.Text())
	case r.Fetch == nil:
		return contract.Reading{}, unreadable(notice.NoFetching.Text())
	}
	download, remove, err := r.download(ctx, file)
	if err != nil {
		return contract.Reading{}, err
	}
	defer remove()
	if file.Kind == contract.Voice {
		return r.transcribe(ctx, cmp.Or(file.Name, "voice.ogg"), download)
	}
	limits := document.Limits{TextBytes: contract.MaxWholeText, Pictures: r.picturesFor(file), Now: r.Now, Zone: r.Now.Location().String()}
	content, err := r.Resources.documents.Read(ctx, download, file.Name, limits)
	switch {
	case err != nil:
		return contract.Reading{}, err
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
	fit := r.textRoom / max(r.documents, 1) / contract.PictureSize
	return max(min(fit, prompt.MaxPictures-len(r.Pictures)), 1)
}

func (r *fileReader) word(file contract.File, content document.Content) contract.Reading {
	reading := contract.Reading{Note: content.Partial.Then(content.Assumed).In(r.Language)}
	for _, picture := range content.Pictures {
		reading.Pictures = append(reading.Pictures, contract.Picture{Image: contract.Image{MediaType: picture.MediaType, Data: picture.Data}})
	}
	if content.Photo {
		reading.Origin, reading.Text = contract.FromLull, "[a picture]"
		return reading
	}
	name := norm.NFC.String(clip.Line(file.Name, nameChars)) // a Mac parts a letter from its accent, and a model does not
	body, abridged := r.abridge(content.Text)
	if content.Text != "" {
		reading.Whole = &contract.WholeText{Name: cmp.Or(name, "file"), Origin: contract.FromDocument, Cut: content.Partial != nil, Abridged: abridged, Text: content.Text}
	}
	if content.Assumed != nil {
		body = codePageMark + "\n" + body
	}
	if len(content.Pictures) > 0 {
		body += fmt.Sprintf("\n[%d pages or attachments, as pictures]", len(content.Pictures))
	}
	if abridged {
		body += "\n[the file goes on; the passages that match a message come with that message]"
	}
	if content.Partial != nil {
		body += "\n[not all of the file was read]"
	} else if !abridged {
		body += "\n[end of file]"
	}
	reading.Origin = contract.FromDocument
	reading.Text = fmt.Sprintf("[file %q]\n%s", name, body)
	return reading
}
