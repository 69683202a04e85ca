// Package ical reads calendars (ICS) and contact cards (VCF), which share one syntax.
package ical

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"mime/quotedprintable"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lull/internal/document/extract"
)

// StartsCalendar reports whether text opens as a calendar does.
func StartsCalendar(text string) bool { return begins(text, "VCALENDAR") }

// StartsCard reports whether text opens as a contact card does.
func StartsCard(text string) bool { return begins(text, "VCARD") }

func begins(text, component string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.EqualFold(strings.TrimSpace(first), "BEGIN:"+component)
}

// property is one unfolded line, such as "item1.TEL;TYPE=home:555".
type property struct {
	group, name string // in capitals
	parameters  []string
	value       string // in UTF-8, and still with its backslashes
}

func (p property) parameter(name string) string {
	for _, parameter := range p.parameters {
		if key, value, _ := strings.Cut(parameter, "="); strings.EqualFold(key, name) {
			return strings.Trim(value, `"`)
		}
	}
	return ""
}

// encodedAs also knows vCard 2.1, which may leave "ENCODING=" out.
func (p property) encodedAs(encoding string) bool {
	for _, parameter := range p.parameters {
		if strings.TrimPrefix(strings.ToUpper(parameter), "ENCODING=") == encoding {
			return true
		}
	}
	return false
}

func (p property) isBinary() bool {
	return p.encodedAs("B") || p.encodedAs("BASE64") || strings.HasPrefix(p.value, "data:") && strings.Contains(p.value, ";base64")
}

// text returns the value on one line, without its escapes.
func (p property) text() string { return unescape(p.value) }

func unescape(value string) string {
	var text strings.Builder
	for i := 0; i < len(value); i++ {
		next := value[i]
		if next == '\\' && i+1 < len(value) && strings.IndexByte(`\,;:"nN`, value[i+1]) >= 0 {
			i++
			if next = value[i]; next == 'n' || next == 'N' {
				next = '\n'
			}
		}
		text.WriteByte(next)
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return joinFilled(" / ", lines...)
}

func joinFilled(separator string, parts ...string) string {
	var filled []string
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}

// file yields a file's properties. It unfolds lines before it decodes them, since a fold may split a character.
type file struct {
	source  io.Reader
	origin  extract.Origin
	assumed bool // some of it was read as Windows-1252
}

func (f *file) properties() iter.Seq[property] {
	return func(yield func(property) bool) {
		lines := bufio.NewReader(transform.NewReader(f.source, unicode.BOMOverride(transform.Nop)))
		var whole []byte
		var isQuoted bool
		for {
			line, err := lines.ReadBytes('\n')
			line = bytes.TrimRight(line, "\r\n")
			switch {
			case isQuoted && bytes.HasSuffix(whole, []byte("=")):
				whole = append(whole[:len(whole)-1], line...)
			case len(line) == 0:
			case len(whole) > 0 && (line[0] == ' ' || line[0] == '\t'):
				whole = append(whole, line[1:]...)
			case len(whole) > 0 && !startsProperty(line): // some programs leave line ends in a value
				whole = append(append(whole, '\n'), line...)
			default:
				if len(whole) > 0 && !yield(f.parse(string(whole))) {
					return
				}
				whole = append(whole[:0], bytes.TrimLeft(line, " \t")...)
				head, _, _ := bytes.Cut(line, []byte(":"))
				isQuoted = bytes.Contains(bytes.ToUpper(head), []byte("QUOTED-PRINTABLE"))
			}
			if err != nil { // the missing END tells of a file that was not read to its end
				yield(f.parse(string(whole)))
				return
			}
		}
	}
}

func startsProperty(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte("\ufeff")) // of files that were joined
	end := bytes.IndexFunc(line, func(r rune) bool {
		return (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '.' && r != '_'
	})
	return end > 0 && (line[end] == ':' || line[end] == ';') && !bytes.HasPrefix(line[end:], []byte("://"))
}

func (f *file) parse(line string) (p property) {
	var fields []string
	inQuotes, start := false, 0
	for i := range len(line) {
		inQuotes = inQuotes != (line[i] == '"')
		if !inQuotes && (line[i] == ';' || line[i] == ':') {
			fields = append(fields, f.decode(line[start:i], ""))
			if start = i + 1; line[i] == ':' {
				break
			}
		}
	}
	if len(fields) == 0 {
		return p
	}
	p.name, p.parameters, p.value = strings.ToUpper(strings.TrimPrefix(fields[0], "\ufeff")), fields[1:], line[start:]
	if group, name, found := strings.Cut(p.name, "."); found {
		p.group, p.name = group, name
	}
	if p.encodedAs("QUOTED-PRINTABLE") {
		oneLine := bufio.NewReaderSize(strings.NewReader(p.value), len(p.value)+1)
		if plain, err := io.ReadAll(quotedprintable.NewReader(oneLine)); err == nil {
			p.value = string(plain)
		}
	}
	p.value = strings.TrimSpace(f.decode(p.value, p.parameter("CHARSET")))
	if p.name == "BEGIN" || p.name == "END" {
		component, _, _ := strings.Cut(p.value, "\n")
		p.value = strings.ToUpper(strings.TrimSpace(component))
	}
	return p
}

func (f *file) decode(value, charset string) string {
	if utf8.ValidString(value) && !strings.Contains(value, "\x1b") { // ISO-2022-JP is ASCII with escapes
		return value
	}
	origin := extract.Origin{ContentType: f.origin.ContentType}
	if charset != "" {
		origin.ContentType = "text/plain; charset=" + charset
	}
	source := io.NewSectionReader(strings.NewReader(value), 0, int64(len(value)))
	text, _ := extract.Plain(source, origin, utf8.UTFMax*len(value)) // it fails only if the value is blank
	f.assumed = f.assumed || text.Assumed
	return text.Text
}

func (f *file) result(out *extract.Buffer) (extract.Text, error) {
	text, err := out.Result()
	text.Assumed = f.assumed
	return text, err
}
