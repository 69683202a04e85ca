// Package document turns a file's bytes into text or upright pictures. A file
// is known by its content, never by its name.
//
// All but plain text is parsed in a child process, one at a time, under a
// deadline and a memory cap, so that no file can take the bot down. For a PDF
// the child is one of poppler's programs. For the rest it is this executable
// again, which this package's init takes over before main or a test can start.
//
// Under qemu-user without binfmt_misc, the kernel cannot start that executable.
// Name the emulator in LULL_TEST_EMULATOR, and the child is started through it:
//
//	export LULL_TEST_EMULATOR="qemu-arm -cpu arm1176"
//	GOARCH=arm GOARM=6 go test -exec "$LULL_TEST_EMULATOR" ./internal/document
package document

import (
	"context"
	"io"
	"os"
	"time"

	"lull/bot/contract"
	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/document/picture"
	"lull/internal/notice"
)

// MaxPictureBytes is the size of the largest picture that Read returns.
const MaxPictureBytes = picture.MaxBytes

// timeLimit is for one file, and does not include the wait for other files.
const timeLimit = 30 * time.Second

// Reader reads files. It runs one child at a time, and is safe for concurrent use.
type Reader struct {
	turn      chan struct{} // a channel serves those who wait in their order
	timeLimit time.Duration
}

// NewReader returns a Reader, which holds nothing that needs closing.
func NewReader() *Reader {
	return &Reader{turn: make(chan struct{}, 1), timeLimit: timeLimit}
}

// Limits says how much of a file to read at most.
type Limits struct {
	TextBytes int
	Pictures  int // a photo is one, and so is each page of a scan
}

// Content is what a file holds.
type Content struct {
	Text     string           // valid UTF-8 with \n line ends, at most Limits.TextBytes
	Pictures []contract.Image // upright JPEG or PNG, at most 1,568 pixels a side and MaxPictureBytes each
	Audio    string           // only for a sound file: its usual extension, such as "ogg"
	Photo    bool             // the file itself is a picture
	Partial  notice.Text      // tells the person how much was read; nil if all was
	Assumed  notice.Text      // tells the person that the text was taken for Windows-1252; nil if its encoding is known
	Links    []Link           // only of a page from the web
}

// Origin is what is known of a file from the web, beside its bytes.
type Origin = extract.Origin

// Link leads from a page to another.
type Link = extract.Link

// Read returns what a file holds. The name is only for the notices, and may be
// empty. An error is an *Unreadable, or else ctx's.
func (r *Reader) Read(ctx context.Context, file *os.File, name string, limits Limits) (Content, error) {
	return r.read(ctx, file, name, Origin{}, limits)
}

// ReadFromWeb is Read for a download. It believes the server's charset, and that a text is HTML.
func (r *Reader) ReadFromWeb(ctx context.Context, file *os.File, origin Origin, limits Limits) (Content, error) {
	return r.read(ctx, file, "", origin, limits)
}

func (r *Reader) read(ctx context.Context, file *os.File, name string, origin Origin, limits Limits) (Content, error) {
	source, err := whole(file)
	if err != nil {
		return Content{}, refusal(name, kind{}, fault.NoReader)
	}
	kind, err := identify(source, origin)
	var content Content
	if err == nil {
		content, err = r.readAs(ctx, kind, file, source, origin, limits)
	}
	if ctx.Err() != nil {
		return Content{}, ctx.Err()
	}
	if err != nil {
		return Content{}, refusal(name, kind, fault.Of(err))
	}
	if content.Partial != nil {
		content.Partial = aboutFile(name, notice.DocumentPartly, notice.DocumentPartlyUnnamed).Then(content.Partial)
	}
	if content.Assumed != nil {
		content.Assumed = aboutFile(name, notice.DocumentNotUTF8, notice.DocumentNotUTF8Unnamed).Then(content.Assumed)
	}
	return content, nil
}

func (r *Reader) readAs(ctx context.Context, kind kind, file *os.File, source *io.SectionReader, origin Origin, limits Limits) (Content, error) {
	switch {
	case kind.format == sound:
		return Content{Audio: kind.extension}, nil
	case kind.format == photo && limits.Pictures <= 0:
		return Content{}, fault.NoRoom
	case kind.format == plainText:
		text, err := extract.Plain(source, origin, limits.TextBytes)
		return textContent(text), err
	}

	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return Content{}, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, r.timeLimit)
	defer cancel()
	if kind.format == pdf {
		return readPDF(ctx, file, limits)
	}
	return readInChild(ctx, file, job{Format: kind.format, Origin: origin, TextBytes: limits.TextBytes})
}

// whole reads a file without regard to its offset.
func whole(file *os.File) (*io.SectionReader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, fault.NoReader
	}
	return io.NewSectionReader(file, 0, info.Size()), nil
}
