package extract

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"lull/internal/document/fault"
)

// Plain reads a text file, no further than the limit needs.
func Plain(source *io.SectionReader, limit int) (Text, error) {
	const lineEndBytes = 2 // CR LF is the most that shrinks to one byte
	decoded, err := decode(source, lineEndBytes*min(int64(limit), source.Size()))
	if err != nil {
		return Text{}, err
	}
	buffer := NewBuffer(limit)
	runes := bufio.NewReader(decoded)
	for !buffer.Full() {
		r, _, err := runes.ReadRune()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Text{}, err
		}
		buffer.addRune(r)
	}
	text, err := buffer.Result()
	if errors.Is(err, fault.NoText) {
		err = fault.Empty
	}
	return text, err
}

// AsText decodes the beginning of a file, and counts the characters in it that text should not have.
func AsText(head string) (text string, strays int) {
	decoded, err := decode(io.NewSectionReader(strings.NewReader(head), 0, int64(len(head))), int64(len(head)))
	if err != nil {
		return "", len(head)
	}
	all, _ := io.ReadAll(decoded) // decoders replace what they cannot read
	for _, b := range all {
		// Logs and old files do hold the controls from the bell to the return, DOS's end of file, and the escape.
		if b < ' ' && (b < '\a' || b > '\r') && b != '\x1a' && b != '\x1b' {
			strays++
		}
	}
	return strings.TrimPrefix(string(all), string(byteOrderMark)), strays
}

// decode returns source as UTF-8. It is taken to be that already if its first bytes are.
func decode(source *io.SectionReader, judged int64) (io.Reader, error) {
	fromStart := func() io.Reader { return io.NewSectionReader(source, 0, source.Size()) }
	runes := bufio.NewReader(fromStart())
	for offset := int64(0); offset <= judged; {
		r, size, err := runes.ReadRune()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if r == utf8.RuneError && size == 1 {
			return charset.NewReader(fromStart(), "")
		}
		offset += int64(size)
	}
	return fromStart(), nil
}
