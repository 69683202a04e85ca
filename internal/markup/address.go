package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// addressAt finds the rest of an address from its first slash, as in https://host/path or host.org/path.
func addressAt(source string, slash int) span {
	line := lineBefore(source, slash)
	scheme, hasScheme := strings.CutSuffix(line, ":")
	if hasScheme {
		if byteAt(source, slash+1) != '/' || !alphanumeric(byteAt(scheme, len(scheme)-1)) {
			return span{}
		}
	} else if !endsInHost(line) {
		return span{}
	}
	before := strings.TrimRightFunc(scheme, hostCharacter)
	rest := source[slash:]
	address := rest[:addressLength(rest, inTableRow(line))]
	address = withoutClosers(address, '*', openMarks(before, '*'))
	address = withoutClosers(address, '~', openMarks(before, '~'))

	// Many addresses end in an underscore. So it closes emphasis only if that began at the address, or at the start of its line.
	endsLine := len(address) == len(rest) || rest[len(address)] == '\n'
	if strings.HasSuffix(before, "_") || endsLine && strings.HasPrefix(strings.TrimLeft(before, " >-"), "_") {
		bare := strings.TrimRight(address, ".,;:!?")
		underscores := len(bare) - len(strings.TrimRight(bare, "_"))
		if closers := min(underscores, openMarks(before, '_')); closers > 0 {
			address = bare[:len(bare)-closers]
		}
	}
	unescaped := util.UnescapePunctuations([]byte(address)) // no address has a backslash of its own
	return span{start: slash, end: slash + len(address), text: string(unescaped)}
}

func hostCharacter(r rune) bool { return asciiAlphanumeric(r) || r == '.' || r == '-' }

func endsInHost(text string) bool {
	host := text[len(strings.TrimRightFunc(text, hostCharacter)):]
	dot := strings.LastIndexByte(host, '.')
	return dot > 0 && len(host)-dot > 2 && letter(host[dot+1])
}

// addressLength ends an address where the sentence, or the Markdown around it, goes on.
func addressLength(text string, inTable bool) int {
	depth, previous := 0, ' '
	for i, r := range text {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == '*' && (unspaced(previous) || startsUnspaced(strings.TrimLeft(text[i:min(i+lookBack, len(text))], "*"))):
			return i
		}
		if depth < 0 || foreignPunctuation(r) || unicode.IsSpace(r) || strings.ContainsRune("<>\"`", r) || r == '|' && inTable {
			return i
		}
		previous = r
	}
	return len(text)
}

// foreignPunctuation reports whether a character beyond ASCII ends an address. Dashes do not, because articles' addresses have them.
func foreignPunctuation(r rune) bool {
	return r >= utf8.RuneSelf && unicode.IsPunct(r) && !unicode.Is(unicode.Pd, r)
}

func startsUnspaced(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unspaced(first)
}

// openMarks counts the marks of one kind that a line has opened and not yet closed.
func openMarks(line string, mark byte) (open int) {
	for start := 0; start < len(line); start++ {
		end := start + runLength(line[start:], mark)
		before, length := byteAt(line, start-1), end-start
		switch {
		case length == 0:
			continue
		case mark == '~' && length == 1:
		case open > 0 && before != ' ':
			open = max(open-length, 0)
		case !alphanumeric(before) && (end == len(line) || line[end] != ' '):
			open += length
		}
		start = end
	}
	return open
}

func runLength(text string, mark byte) int {
	return len(text) - len(strings.TrimLeft(text, string(mark)))
}

// withoutClosers ends an address at the marks that close open emphasis.
func withoutClosers(address string, mark byte, open int) string {
	for start := 0; open > 0 && start < len(address); start++ {
		length := runLength(address[start:], mark)
		next, _ := utf8.DecodeRuneInString(address[start+length:])
		goesOn := next == '/' || unicode.IsDigit(next) || unicode.IsLetter(next) && !unspaced(next)
		if length >= min(open, 2) && !goesOn {
			return address[:start+max(length-open, 0)]
		}
		start += length
	}
	return address
}

// mailboxAt finds the name before the @ of an email address.
func mailboxAt(source string, at int) span {
	line := lineBefore(source, at)
	before := strings.TrimRightFunc(line, func(r rune) bool { return hostCharacter(r) || r == '_' || r == '+' })
	rest := source[at+1 : min(at+lookBack, len(source))]
	after := strings.TrimLeftFunc(rest, hostCharacter)
	name := line[len(before):]
	if strings.HasPrefix(after, "_") { // the address is in italics
		name = strings.TrimLeft(name, "_")
	}
	host := strings.TrimRight(rest[:len(rest)-len(after)], ".")
	if !strings.Contains(name, "_") || !endsInHost(host) || strings.HasSuffix(before, "<") || strings.HasSuffix(before, `\`) {
		return span{}
	}
	return span{start: at - len(name), end: at + 1, text: name + "@"}
}
