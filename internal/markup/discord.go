package markup

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	discordLength = 2000
	// divider is invisible, and keeps Discord from reading two marks as one.
	divider = "\u200b"
)

// Discord renders Markdown as messages in Discord's own dialect, within its limits.
// There are none if the input has nothing visible.
func Discord(markdown string) []string {
	return split(parse(markdown), discordLength, emitDiscord)
}

// discordWriter closes all inline marks at the end of each line, so that a quote's
// or a list's prefix never falls inside them.
type discordWriter struct {
	out     []byte
	open    []style // one format each, outermost first
	space   string  // held back, since marks must touch the words they enclose
	started bool    // the line has its prefix
	midLine bool    // the line has text, so Discord looks for no block mark
	whole   string  // the part's text if it is all unformatted
}

func emitDiscord(p part) (string, float64) {
	var w discordWriter
	for text, s := range p.pieces {
		if s.format == 0 && len(text) == p.end-p.start {
			w.whole = text
		}
		if s.has(pre) {
			w.fence(text, s)
			continue
		}
		for line := range strings.Lines(text) {
			line, ended := strings.CutSuffix(line, "\n")
			w.line(line, s)
			if ended {
				w.close(0)
				w.write(w.space + "\n")
				w.space, w.started, w.midLine = "", false, false
			}
		}
		if len(w.out) > 8*discordLength {
			break // far too long already, and the splitter needs to know no more
		}
	}
	w.close(0)
	message := string(w.out)
	return message, float64(units(message)) / discordLength
}

func (w *discordWriter) write(s string) { w.out = append(w.out, s...) }

func (w *discordWriter) fence(text string, s style) {
	block := "```" + s.target + "\n" + divide(text, "```") + "\n```"
	if s.has(quote) {
		block = "> " + strings.ReplaceAll(block, "\n", "\n> ")
	}
	w.write(block)
	w.started = true
}

// divide breaks up each run of backticks that would end the code early. Code has no escapes.
func divide(text, closer string) string {
	for strings.Contains(text, closer) {
		text = strings.ReplaceAll(text, closer, closer[1:]+divider+"`")
	}
	return text
}

// line writes text of one style that has no newline.
func (w *discordWriter) line(text string, s style) {
	if !w.started && s.has(quote) {
		w.write("> ")
	}
	w.started = true
	words := text
	if !s.has(code) {
		words = strings.TrimLeftFunc(text, unicode.IsSpace)
		w.space += text[:len(text)-len(words)]
		text, words = words, strings.TrimRightFunc(words, unicode.IsSpace)
	}
	if words == "" {
		return
	}
	w.restyle(s)
	switch {
	case s.has(marker):
		w.write(strings.Replace(words, bullet, "-", 1))
	case s.has(code) && strings.Contains(words, "`"):
		w.write("`` " + divide(words, "``") + " ``")
	case s.has(code):
		w.write("`" + words + "`")
	default:
		w.escape(words, s)
	}
	w.space, w.midLine = text[len(words):], !s.has(marker)
}

var discordMarks = map[format]string{
	link: "[", strike: "~~", bold: "**", italic: "*", heading1: "# ", heading2: "## ", heading3: "### ",
}

// restyle closes and opens marks, around the held space, until those of s are open.
func (w *discordWriter) restyle(s style) {
	kept := slices.IndexFunc(w.open, func(o style) bool { return !s.has(o.format) || o.has(link) && o.target != s.target })
	if kept >= 0 {
		w.close(kept)
	}
	w.write(w.space)
	afterStar := bytes.HasSuffix(w.out, []byte("*"))
	if !w.midLine {
		w.write(discordMarks[s.format&heading])
	}
	for _, f := range [...]format{link, strike, bold, italic} {
		if s.has(f) && !slices.ContainsFunc(w.open, func(o style) bool { return o.has(f) }) {
			if afterStar && f&(bold|italic) != 0 {
				w.write(divider)
			}
			w.write(discordMarks[f])
			w.open, afterStar = append(w.open, style{f, s.target}), false
		}
	}
	if s.has(code) && bytes.HasSuffix(w.out, []byte("`")) {
		w.write(divider)
	}
}

func (w *discordWriter) close(keep int) {
	for _, o := range slices.Backward(w.open[keep:]) {
		if o.has(link) {
			w.write("](" + discordURL.Replace(o.target) + ")")
		} else {
			w.write(discordMarks[o.format])
		}
	}
	w.open = w.open[:keep]
}

// discordURL encodes what would end a masked link, or the emphasis around it.
var discordURL = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "*", "%2A", "`", "%60", `\`, "%5C")

// escape writes words with a backslash only where Discord would see markup.
func (w *discordWriter) escape(words string, s style) {
	block := -1
	if !w.midLine && !s.has(heading) {
		block = blockMark(words)
	}
	for i := 0; i < len(words); i++ {
		if rest := words[i:]; strings.HasPrefix(rest, "https://") || strings.HasPrefix(rest, "http://") {
			i += w.address(rest) - 1
			continue
		}
		if i == block || w.misread(words, i, s) {
			w.write(`\`)
		}
		w.out = append(w.out, words[i])
	}
}

// address writes the address that text starts with, and returns its length. A
// backslash would become part of it, and so would all that follows without a space.
func (w *discordWriter) address(text string) int {
	endsSentence := func(r rune) bool { return foreignPunctuation(r) && unspaced(r) && r != '・' }
	end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '<' || r == '`' || endsSentence(r) })
	if end < 0 {
		end = len(text)
	}
	if next, _ := utf8.DecodeRuneInString(text[end:]); endsSentence(next) {
		w.write("<" + text[:end] + ">")
	} else {
		w.write(text[:end])
	}
	return end
}

// misread reports whether Discord could take words[i] for an inline mark.
func (w *discordWriter) misread(words string, i int, s style) bool {
	var before, after byte // 0 at the edges, where a mark may be next
	if i > 0 {
		before = words[i-1]
	}
	if i+1 < len(words) {
		after = words[i+1]
	}
	c := words[i]
	switch c {
	case '\\':
		return !alphanumeric(after) && after != ' '
	case '[', ']':
		return s.has(link)
	case '(':
		return bytes.HasSuffix(w.out, []byte("]"))
	case '~', '|':
		return before == c || after == c || c == '~' && w.whole == "" && (before == 0 || after == 0)
	case '*':
		return (before != ' ' || after != ' ' || len(w.open) > 0) && !w.alone(c)
	case '_':
		return (!alphanumeric(before) || !alphanumeric(after)) && !w.alone(c)
	case '`':
		return !w.alone(c)
	}
	return false
}

// alone reports whether the message has nothing for c to pair with.
func (w *discordWriter) alone(c byte) bool {
	first := strings.IndexByte(w.whole, c)
	return first >= 0 && strings.IndexByte(w.whole[first+1:], c) < 0
}

// blockMark is the index of the byte that would make a line a heading, quote or list, or -1.
func blockMark(line string) int {
	first, _, _ := strings.Cut(line, " ")
	switch first {
	case "#", "##", "###", "-#", ">", ">>>", "-", "*":
		return 0
	}
	if length := listMarker(line); length > 0 && length < len(line) && line[length-1] == '.' {
		return length - 1
	}
	return -1
}
