package mail

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"mime"
	"strings"

	"golang.org/x/net/html/charset"

	"lull/internal/document/extract"
)

const maxHeaderBytes = 256 << 10

// part is a message or a part of one. The standard library's reader would not say where its body lies, and gives up at a broken line.
type part struct {
	fields map[string][]byte // by lower-case name
	start  int64             // of its body in the file
	end    int64
}

func (p part) field(name string) string { return string(bytes.TrimSpace(p.fields[name])) }

// line is a line of the file, of which a very long one gives only its beginning.
type line struct {
	text       []byte // without its end, and valid until the next line
	start, end int64
}

func linesOf(source io.ReaderAt, start, end int64) iter.Seq[line] {
	const maxLineBytes = 32 << 10
	return func(yield func(line) bool) {
		reader := bufio.NewReaderSize(io.NewSectionReader(source, start, end-start), int(min(end-start+1, maxLineBytes)))
		for offset := start; ; {
			text, err := reader.ReadSlice('\n')
			size := len(text)
			if errors.Is(err, bufio.ErrBufferFull) {
				text = bytes.Clone(text)
			}
			for errors.Is(err, bufio.ErrBufferFull) {
				var more []byte
				more, err = reader.ReadSlice('\n')
				size += len(more)
			}
			if size == 0 || !yield(line{bytes.TrimRight(text, "\r\n"), offset, offset + int64(size)}) {
				return
			}
			offset += int64(size)
		}
	}
}

// partAt reads a header, which ends at the first line that is no field.
func partAt(source io.ReaderAt, start, end int64) part {
	p := part{fields: map[string][]byte{}, start: start, end: end}
	var last string
	for line := range linesOf(source, start, min(end, start+maxHeaderBytes)) {
		text := strings.TrimPrefix(string(line.text), "\ufeff")
		name, value, hasColon := strings.Cut(text, ":")
		switch {
		case text == "":
			p.start = line.end
			return p
		case line.start == start && startsMessage(line.text):
		case last != "" && (text[0] == ' ' || text[0] == '\t'):
			p.fields[last] = append(p.fields[last], text...)
		case hasColon && name != "" && !strings.ContainsAny(name, " \t<"):
			last = strings.ToLower(name)
			if p.fields[last] != nil {
				p.fields[last] = append(p.fields[last], ',')
			}
			p.fields[last] = append(p.fields[last], value...)
		default:
			return p
		}
		p.start = line.end
	}
	return p
}

// startsMessage reports whether a line is a mailbox's "From sender Fri Jan 1 10:00:00 2027".
func startsMessage(line []byte) bool {
	if !bytes.HasPrefix(line, []byte("From ")) {
		return false
	}
	words := strings.Fields(string(line))
	return len(words) >= 7 && len(words[2]) == len("Fri") && len(words[3]) == len("Jan") && strings.Contains(words[5], ":")
}

// words decodes a field's text.
func words(field string) string {
	text, _ := extract.AsText(field, extract.Origin{})
	decoder := mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	if decoded, err := decoder.DecodeHeader(text); err == nil {
		text = decoded
	}
	return strings.Join(strings.Fields(text), " ")
}

// typed reads such a field as Content-Type, even with the unquoted spaces and repeated parameters that the library refuses.
func (p part) typed(name string) (kind string, parameters map[string]string) {
	field := p.field(name)
	kind, parameters, err := mime.ParseMediaType(field)
	if err == nil {
		return kind, parameters
	}
	kind, rest, _ := strings.Cut(field, ";")
	parameters = map[string]string{}
	for parameter := range strings.SplitSeq(rest, ";") {
		key, value, _ := strings.Cut(parameter, "=")
		parameters[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(value, " \t\"")
	}
	return strings.ToLower(strings.TrimSpace(kind)), parameters
}

// children yields the parts between the boundaries, and sets closed if the last one is there.
func (p part) children(source io.ReaderAt, boundary string, closed *bool) iter.Seq[part] {
	return func(yield func(part) bool) {
		mark := []byte("--" + boundary)
		start, textEnd := int64(-1), p.start
		for line := range linesOf(source, p.start, p.end) {
			rest, isMark := bytes.CutPrefix(bytes.TrimRight(line.text, " \t"), mark)
			*closed = isMark && string(rest) == "--"
			if *closed || isMark && len(rest) == 0 {
				if start >= 0 && !yield(partAt(source, start, max(start, textEnd))) || *closed {
					return
				}
				start = line.end
			}
			textEnd = max(line.start+int64(len(line.text)), line.end-int64(len("\r\n"))) // the line end before a boundary belongs to it
		}
		if start >= 0 {
			yield(partAt(source, start, p.end))
		}
	}
}
