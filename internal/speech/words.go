package speech

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"lull/internal/markup"
)

const maxCharacters = 4000 // servers take 4,096

var (
	address = sync.OnceValue(func() *regexp.Regexp {
		const (
			start   = `\b(?:[a-zA-Z][a-zA-Z0-9+]*://|www\.|mailto:|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/)`
			outside = `\s()<>"“”«»\p{Han}\p{Hiragana}\p{Katakana}\x{3000}-\x{303f}\x{ff00}-\x{ffef}`
			pair    = `\([^\s()]*\)`
			rest    = `(?:(?:[^` + outside + `]|` + pair + `)*(?:[^.,;:!?` + outside + `]|` + pair + `))?`
			mailbox = `[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-zA-Z]{2,}`
		)
		return regexp.MustCompile(start + rest + `|` + mailbox)
	})
	debris = sync.OnceValue(func() *regexp.Regexp {
		const (
			tag           = `</?[a-zA-Z][a-zA-Z0-9]*(?: +[\w-]+=[^<>]*)? ?/?>`
			localTarget   = `\((?:/|\.+/|#[a-z]|[a-z]+:)[^\s()]+\)` // of a link that package markup spells out
			emptyBrackets = `\( *\)|\[ *\]|< *>`
		)
		return regexp.MustCompile(tag + `|` + localTarget + `|` + emptyBrackets)
	})
	tidier = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(" | ", ", ", " . ", ". ", " , ", ", ", " ! ", "! ", " ? ", "? ")
	})
)

// Words returns what is to be said of an answer, or "" if there is nothing. It leaves out
// markup, code, addresses and emoji, and ends with the last sentence that a server takes.
func Words(markdown string) string {
	var lines []string
	for _, message := range markup.Telegram(withoutTables(markdown)) {
		for line := range strings.Lines(withoutCode(message)) {
			if line = spoken(line); line != "" {
				lines = append(lines, line)
			}
		}
	}
	for i := range len(lines) - 1 {
		// A voice pauses after a heading or a list's item only if that ends as a sentence does.
		if last, _ := utf8.DecodeLastRuneInString(lines[i]); !unicode.Is(unicode.Terminal_Punctuation, last) {
			lines[i] += "."
		}
	}
	return shorten(strings.Join(lines, "\n"))
}

// withoutTables removes the rule under each table's header. The rows then stay prose, and are not laid out as code.
func withoutTables(markdown string) string {
	var out strings.Builder
	for line := range strings.Lines(markdown) {
		if !strings.Contains(line, "|") || strings.Trim(line, "|-:> \t\r\n") != "" {
			out.WriteString(line)
		}
	}
	return out.String()
}

// withoutCode keeps inline code that is only plain words, without which its sentence would have a hole.
func withoutCode(message markup.Message) string {
	units := utf16.Encode([]rune(message.Text))
	for _, entity := range message.Entities {
		span := units[entity.Offset : entity.Offset+entity.Length]
		if entity.Type == "pre" || entity.Type == "code" && strings.ContainsFunc(string(utf16.Decode(span)), isSign) {
			for i := range span {
				span[i] = ' '
			}
		}
	}
	return string(utf16.Decode(units))
}

func isSign(r rune) bool { return r != ' ' && !unicode.IsMark(r) && !isSpoken(r) }

func isSpoken(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func spoken(line string) string {
	line = address().ReplaceAllString(line, " ")
	line = strings.Map(withoutEmoji, line)
	line = debris().ReplaceAllString(line, " ")
	if !strings.ContainsFunc(line, isSpoken) {
		return ""
	}
	line = strings.ReplaceAll(line, "|", " | ")
	line = strings.Join(strings.Fields(line), " ")
	line = strings.Trim(line, "| ")
	return strings.TrimSpace(tidier().Replace(line + " "))
}

// withoutEmoji also removes bullets, arrows, rules and stray marks, which a voice would call by their names.
func withoutEmoji(r rune) rune {
	switch {
	case r == '\u200d', r == '\u20e3', r >= 0xe0000, unicode.Is(unicode.Variation_Selector, r):
		return -1
	case 0x2190 <= r && r <= 0x21ff, 0x2300 <= r && r <= 0x2bff && !isSpoken(r), 0x1f000 <= r && r <= 0x1faff,
		strings.ContainsRune("•`ℹ‼⁉〰〽㊗㊙", r):
		return ' '
	}
	return r
}

// shorten cuts after a sentence. Where that would lose over half of the room, it cuts after a word, or else anywhere.
func shorten(words string) string {
	if utf8.RuneCountInString(words) <= maxCharacters {
		return words
	}
	room := len(string([]rune(words)[:maxCharacters]))
	end := 0
	for {
		sentence, _, _ := uniseg.FirstSentenceInString(words[end:], -1)
		if end+len(strings.TrimSpace(sentence)) > room {
			break
		}
		end += len(sentence)
	}
	if end < room/2 {
		end = strings.LastIndexByte(words[:room], ' ')
	}
	if end < room/2 {
		end = room
	}
	return strings.TrimSpace(words[:end])
}
