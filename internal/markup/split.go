package markup

import (
	"cmp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const spaces = " \t\n"

// split turns a document into messages of at most limit UTF-16 units of text.
//
// Only an emitter knows what formatting costs, so with each message it reports a load:
// its share of the tightest limit. Above 1, a shorter part is tried. One code point must always fit.
func split[M any](d document, limit int, emit func(part) (message M, load float64)) []M {
	var messages []M
	d.text = strings.TrimRight(d.text, spaces)
	for start := skipSpace(d, 0, limit); start < len(d.text); {
		rest := d.text[start:]
		room := prefix(rest, limit)
		for {
			length := cut(rest, room)
			p := part{d, start, start + len(strings.TrimRight(rest[:length], spaces))}
			if !blank(p.String()) {
				message, load := emit(p)
				if load > 1 {
					room = shrink(p.String(), load)
					continue
				}
				messages = append(messages, message)
			}
			start = skipSpace(d, start+length, limit)
			break
		}
	}
	return messages
}

// skipSpace finds where a part starts. A line of code keeps its indentation.
func skipSpace(d document, from, limit int) int {
	start := len(d.text) - len(strings.TrimLeft(d.text[from:], spaces))
	line := from + strings.LastIndexByte(d.text[from:start], '\n') + 1
	if start < len(d.text) && (line > from || from == 0) && d.runs[d.runAt(start)].has(pre) {
		return max(line, start-limit/2)
	}
	return start
}

// prefix is how many bytes of text fit in limit UTF-16 units.
func prefix(text string, limit int) int {
	for i, r := range text {
		if limit -= utf16.RuneLen(r); limit < 0 {
			return i
		}
	}
	return len(text)
}

// shrink guesses how much of an overloaded text fits. All the load may lie at the text's end,
// so it drops at most half. It cuts into the first character only as a last resort.
func shrink(text string, load float64) int {
	room := int(float64(len(text)) / min(load, 2))
	if first, rest, _, _ := uniseg.FirstGraphemeClusterInString(text, -1); rest != "" {
		return max(room, len(first))
	}
	return room
}

// addressStart finds the start of an address that a cut would divide, in text without spaces. Otherwise it is 0.
func addressStart(text string, at int) int {
	start := len(strings.TrimRightFunc(text[:at], func(r rune) bool { return ' ' < r && r < utf8.RuneSelf }))
	if !strings.Contains(text[start:min(at+len("https://"), len(text))], "://") {
		return 0
	}
	return start
}

// cut picks the best place within room bytes to end a part, and takes at least one code point.
func cut(text string, room int) int {
	if room >= len(text) {
		return len(text)
	}
	// An early paragraph break would spend a message on a few words.
	if at := strings.LastIndex(text[:min(room+2, len(text))], "\n\n"); at > room/4 {
		return at
	}
	if at := strings.LastIndexByte(text[:room+1], '\n'); at > 0 {
		return at
	}

	indentation := room - len(strings.TrimLeft(text[:room], spaces))
	word, character := 0, 0
	rest := text[:min(room+utf8.UTFMax, len(text))] // a boundary depends on the next code point
	for at, state := 0, -1; at <= room && rest != ""; {
		var cluster string
		cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if character = at; at > indentation && (cluster == " " || cluster == "\t") {
			word = at
		}
		at += len(cluster)
	}
	if at := cmp.Or(word, addressStart(text, character), character); at > 0 {
		return at
	}

	for room > 0 && !utf8.RuneStart(text[room]) {
		room--
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(room, first)
}
