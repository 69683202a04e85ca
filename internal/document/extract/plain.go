package extract

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"lull/internal/document/fault"
)

// Plain reads a text file, no further than the limit needs.
func Plain(source *io.SectionReader, origin Origin, limit int) (Text, error) {
	const lineEndBytes = 2 // CR LF is the most that shrinks to one byte
	decoded, assumed := encoded{source: source, origin: origin, wanted: lineEndBytes * int64(limit)}.decode()
	buffer := NewBuffer(limit)
	buffer.assumed = assumed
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
func AsText(head string, origin Origin) (text string, strays int) {
	source := io.NewSectionReader(strings.NewReader(head), 0, int64(len(head)))
	decoded, _ := encoded{source: source, origin: origin, wanted: source.Size()}.decode()
	all, _ := io.ReadAll(decoded) // decoders replace what they cannot read
	for _, b := range all {
		// Logs and old files do hold the controls from the bell to the return, DOS's end of file, and the escape.
		if b < ' ' && (b < '\a' || b > '\r') && b != '\x1a' && b != '\x1b' {
			strays++
		}
	}
	return strings.TrimPrefix(string(all), string(byteOrderMark)), strays
}
