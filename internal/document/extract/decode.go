package extract

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// Origin is what is known of a file from the web, beside its bytes. An attachment has none.
type Origin struct {
	Address     string // after redirects
	ContentType string
	Cut         bool // the download was stopped, perhaps within a character
}

var xmlDeclaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)`)

// encoded is text whose bytes are not yet understood.
type encoded struct {
	source *io.SectionReader
	origin Origin
	isPage bool  // a meta tag counts
	wanted int64 // the bytes that may be read; a fault in later ones does not matter
}

// decode reads valid UTF-8 as UTF-8 whatever its label says, since servers and editors leave stale labels.
// Otherwise it believes a byte order mark or a declared charset, and assumes Windows-1252 without one.
func (e encoded) decode() (text io.Reader, assumed bool) {
	valid, invalid := e.beyondASCII()
	if valid && !invalid {
		return e.fromStart(), false
	}
	// A UTF-8 label is ignored if the file holds no UTF-8.
	if declared, name := e.declared(); declared != nil && (valid || name != "utf-8") {
		return declared.NewDecoder().Reader(e.fromStart()), false
	}
	if !invalid {
		return e.fromStart(), false
	}
	return charmap.Windows1252.NewDecoder().Reader(e.fromStart()), true
}

func (e encoded) fromStart() io.Reader { return io.NewSectionReader(e.source, 0, e.source.Size()) }

func (e encoded) declared() (_ encoding.Encoding, name string) {
	const headBytes = 256
	head, _ := bufio.NewReader(e.fromStart()).Peek(headBytes) // a short file is fine
	if found, name, certain := charset.DetermineEncoding(head, e.origin.ContentType); certain {
		return found, name
	}
	if label := xmlDeclaration.FindSubmatch(head); label != nil {
		// A declaration that could be read byte by byte is not in UTF-16, whatever it says.
		if found, name := charset.Lookup(string(label[1])); found != nil && !strings.HasPrefix(name, "utf-16") {
			return found, name
		}
	}
	if e.isPage {
		return declaredInMeta(e.fromStart())
	}
	return nil, ""
}

// declaredInMeta looks through a page's whole head, of which the library would see one kilobyte.
func declaredInMeta(page io.Reader) (_ encoding.Encoding, name string) {
	tokens := html.NewTokenizer(page)
	for tokens.Next() != html.ErrorToken {
		switch tag, _ := tokens.TagName(); string(tag) {
		case "body":
			return nil, ""
		case "meta":
			// These two are the library's answers when nothing is declared.
			if found, name, _ := charset.DetermineEncoding(tokens.Raw(), ""); found != charmap.Windows1252 && found != encoding.Nop {
				return found, name
			}
		}
	}
	return nil, ""
}

// beyondASCII reports whether there are characters of several bytes in UTF-8, and bytes that are not UTF-8.
func (e encoded) beyondASCII() (valid, invalid bool) {
	end := e.source.Size()
	if e.origin.Cut {
		end -= utf8.UTFMax - 1
	}
	runes := bufio.NewReader(e.fromStart())
	for offset := int64(0); offset < min(end, e.wanted); {
		r, size, err := runes.ReadRune()
		if err != nil {
			break // the error comes up again when the text is read
		}
		valid = valid || size > 1
		invalid = invalid || r == utf8.RuneError && size == 1
		offset += int64(size)
	}
	return valid, invalid
}
