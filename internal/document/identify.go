package document

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/document/feed"
	"lull/internal/document/ical"
	"lull/internal/document/mail"
)

// format says which reader a file needs.
type format string

const (
	plainText format = "text"
	webPage   format = "html"
	zipped    format = "zip" // Office, OpenDocument and EPUB
	pdf       format = "pdf"
	photo     format = "photo"
	sound     format = "sound"
	message   format = "mail" // and a saved web page
	calendar  format = "calendar"
	cards     format = "cards"
	newsFeed  format = "feed"
)

type kind struct {
	format    format
	extension string // of a sound
}

const (
	headBytes     = 4096
	bytesPerStray = 100 // text may have a few control characters, but packed data has one in ten
	pdfSignature  = "%PDF-"
)

// identify looks only at signatures.
func identify(source *io.SectionReader, origin Origin) (kind, error) {
	head := bytesAt(source, 0, headBytes)
	if head == "" {
		return kind{}, fault.Empty
	}
	// Text comes first, as a list of cars that starts with "BMW" has a picture's signature.
	text, strays := extract.AsText(head, origin)
	if strays > 0 {
		binary, err := identifyBinary(source, head)
		if !errors.Is(err, fault.Unknown) || strays > 1+len(head)/bytesPerStray {
			return binary, err
		}
	}
	return identifyText(source, origin, strings.TrimSpace(text))
}

func identifyText(source *io.SectionReader, origin Origin, head string) (kind, error) {
	label, _, _ := mime.ParseMediaType(origin.ContentType) // one that is missing or broken says nothing
	switch {
	case strings.HasPrefix(head, pdfSignature):
		return kind{format: pdf}, nil
	case strings.HasPrefix(head, `{\rtf`):
		return kind{}, fault.RTF
	case ical.StartsCalendar(head): // servers often call these HTML
		return kind{format: calendar}, nil
	case ical.StartsCard(head):
		return kind{format: cards}, nil
	case feed.Starts(head):
		return kind{format: newsFeed}, nil
	case mail.Starts(source):
		return kind{format: message}, nil
	case label == "text/html", label == "application/xhtml+xml", extract.StartsPage(head), isPageFragment(source, head):
		return kind{format: webPage}, nil
	}
	return kind{format: plainText}, nil
}

// isPageFragment also looks at the end, because Markdown often starts with a tag.
func isPageFragment(source *io.SectionReader, head string) bool {
	const tailBytes = 64
	tail := bytesAt(source, max(0, source.Size()-tailBytes), tailBytes)
	startsWithTag := strings.HasPrefix(http.DetectContentType([]byte(head)), "text/html")
	return startsWithTag && strings.HasSuffix(strings.TrimSpace(tail), ">")
}

func identifyBinary(source *io.SectionReader, head string) (kind, error) {
	switch http.DetectContentType([]byte(head)) {
	case "image/jpeg", "image/png", "image/gif", "image/webp", "image/bmp":
		return kind{format: photo}, nil
	case "application/zip":
		return kind{format: zipped}, nil
	}
	switch {
	case startsWithAny(head, "\xd0\xcf\x11\xe0"):
		return kind{}, compoundFileReason(source)
	case startsWithAny(head, "II*\x00", "MM\x00*", "8BPS", "\xff\x0a", "\x00\x00\x00\x0cJXL", "\x00\x00\x00\x0cjP"):
		return kind{format: photo}, fault.PictureFormat // TIFF and raw, Photoshop, JPEG XL, JPEG 2000
	case startsWithAny(head, "\x1f\x8b", "Rar!", "7z\xbc\xaf", "\xfd7zXZ", "BZh", "\x28\xb5\x2f\xfd", "PK\x05\x06"),
		strings.Contains(head, "\x00ustar"):
		return kind{}, fault.Archive
	case strings.Contains(head, pdfSignature): // viewers allow other bytes before it
		return kind{format: pdf}, nil
	}
	return identifyRecording(source, head)
}

// compoundFileReason tells the two uses of Microsoft's old container apart.
// Today's Office wraps a locked file in it, under a telling name.
func compoundFileReason(source *io.SectionReader) fault.Reason {
	const entryBytes = 128 // the container's directory entries are aligned, and start with their name
	const lockedName = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"
	block := make([]byte, 512*entryBytes)
	for offset := int64(0); offset < source.Size(); offset += int64(len(block)) {
		n, _ := source.ReadAt(block, offset) // a short block is the last
		if bytes.Contains(block[:n], []byte(lockedName)) {
			return fault.Locked
		}
	}
	return fault.OldOffice
}

func startsWithAny(head string, signatures ...string) bool {
	return slices.ContainsFunc(signatures, func(signature string) bool { return strings.HasPrefix(head, signature) })
}

// bytesAt returns as many of the wanted bytes as there are.
func bytesAt(source io.ReaderAt, offset int64, wanted int) string {
	buffer := make([]byte, wanted)
	n, _ := source.ReadAt(buffer, offset)
	return string(buffer[:n])
}
