package extract

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"
	"time"

	"lull/internal/document/fault"
)

const (
	maxParts    = 20_000
	maxUnpacked = 32 << 20 // of all parts together
	maxPacking  = 100      // a part over maxUnpacked is cut, or refused if it is compressed more than this many times

	unpackingTime = 20 * time.Second // a slow machine stops here, before the child is ended
)

// Zipped reads an Office, OpenDocument or EPUB file.
func Zipped(source *io.SectionReader, limit int) (Text, error) {
	archive, err := openArchive(source)
	if err != nil {
		return Text{}, err
	}
	out := newOutline(limit)
	switch {
	case archive.has(epubContainer):
		err = writeBook(out, archive)
	case archive.has(odfContent):
		err = writeOpenDocument(out, archive)
	case archive.has("encrypted-package"): // OpenDocument, locked as a whole
		err = fault.Locked
	case archive.has("_rels/.rels"):
		err = writeOffice(out, archive)
	case archive.has("Index/Document.iwa"), archive.has("Index.zip"): // Pages, Numbers and Keynote
		err = fault.AppFormat
	default:
		err = fault.Archive
	}
	if archive.spent && out.words > 0 { // such as a sheet that ends in a million formatted rows
		out.cut, err = true, nil
	}
	return out.finish(err)
}

// archive is a zip file whose parts share one budget of unpacked bytes.
type archive struct {
	parts    map[string]*zip.File // by lower-case name
	unpacked int
	deadline time.Time
	spent    bool // the bytes or the time ran out
	depth    int  // of the files that it is embedded in
}

func openArchive(source *io.SectionReader) (*archive, error) {
	reader, err := zip.NewReader(source, source.Size())
	if err != nil {
		return nil, err
	}
	if len(reader.File) > maxParts {
		return nil, fault.TooLarge
	}
	a := &archive{parts: map[string]*zip.File{}, deadline: time.Now().Add(unpackingTime)}
	for _, part := range reader.File {
		a.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	return a, nil
}

func (a *archive) has(name string) bool { return a.parts[strings.ToLower(name)] != nil }

// open returns a part's content, which holds nothing that needs closing.
func (a *archive) open(name string) (io.Reader, error) {
	const encrypted = 1      // a bit of the flags
	const openCost = 4 << 10 // so that a tiny part cannot be asked for without end
	part := a.parts[strings.ToLower(name)]
	switch {
	case part == nil:
		return nil, fault.Damaged
	case part.Flags&encrypted != 0:
		return nil, fault.Locked
	case part.UncompressedSize64 > maxUnpacked && part.UncompressedSize64/maxPacking > part.CompressedSize64:
		return nil, fault.TooLarge
	}
	a.unpacked += openCost
	content, err := part.Open()
	return meteredPart{content, a}, err
}

func (a *archive) read(name string) ([]byte, error) {
	content, err := a.open(name)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(content)
}

func sectionOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

type meteredPart struct {
	content io.Reader
	archive *archive
}

func (m meteredPart) Read(p []byte) (int, error) {
	if m.archive.unpacked > maxUnpacked || time.Now().After(m.archive.deadline) {
		m.archive.spent = true
		return 0, fault.TooLarge
	}
	n, err := m.content.Read(p)
	m.archive.unpacked += n
	return n, err
}

// resolve returns the name of the part that a reference in another part points to.
func (a *archive) resolve(from, reference string) string {
	name := path.Join(path.Dir(from), reference)
	if strings.HasPrefix(reference, "/") {
		name = path.Clean(reference)[1:]
	}
	if unescaped, err := url.PathUnescape(name); err == nil && !a.has(name) {
		return unescaped
	}
	return name
}

// finish returns what a reader wrote, given how it ended.
func (o *outline) finish(err error) (Text, error) {
	if err != nil && !errors.Is(err, errFull) {
		return Text{}, err
	}
	if o.words == 0 && !o.Full() {
		return Text{}, fault.NoText
	}
	return o.Result()
}
