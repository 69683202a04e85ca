package llm

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/http"
)

// body is a request's content in segments, so that pictures and recordings
// are sent without being copied. The zero value is no content.
type body struct {
	mediaType string
	segments  []segment
}

type segment struct {
	data   []byte
	base64 bool
	file   *io.SectionReader // in place of data
}

// attach also states the length, as not every server takes a chunked request.
func (b body) attach(request *http.Request) {
	if len(b.segments) == 0 {
		return
	}
	request.Header.Set("Content-Type", b.mediaType)
	request.ContentLength = b.length()
	request.Body = b.open()
	request.GetBody = func() (io.ReadCloser, error) { return b.open(), nil }
}

func (b body) length() (total int64) {
	for _, s := range b.segments {
		switch {
		case s.file != nil:
			total += s.file.Size()
		case s.base64:
			total += int64(base64.StdEncoding.EncodedLen(len(s.data)))
		default:
			total += int64(len(s.data))
		}
	}
	return total
}

func (b body) open() io.ReadCloser {
	if len(b.segments) == 1 && !b.segments[0].base64 && b.segments[0].file == nil { // net/http writes a bytes.Reader together with the headers
		return io.NopCloser(bytes.NewReader(b.segments[0].data))
	}
	readers := make([]io.Reader, len(b.segments))
	for i, s := range b.segments {
		switch {
		case s.file != nil:
			readers[i] = io.NewSectionReader(s.file, 0, s.file.Size()) // from its start, for each try
		case s.base64:
			readers[i] = &base64Reader{rest: s.data}
		default:
			readers[i] = bytes.NewReader(s.data)
		}
	}
	return io.NopCloser(io.MultiReader(readers...))
}

// base64Reader encodes data as it is read.
type base64Reader struct {
	rest    []byte
	encoded bytes.Buffer
}

func (r *base64Reader) Read(p []byte) (int, error) {
	const step = 3 << 13 // a multiple of three, so that only the end is padded
	if r.encoded.Len() == 0 {
		n := min(step, len(r.rest))
		r.encoded.Reset()
		r.encoded.Write(base64.StdEncoding.AppendEncode(r.encoded.AvailableBuffer(), r.rest[:n]))
		r.rest = r.rest[n:]
	}
	return r.encoded.Read(p)
}
