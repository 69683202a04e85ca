package notice

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// On Discord, only the person who used a slash command or a button sees these.
var (
	DiscordReceived   = define("discord_received", "Received.")
	DiscordCannotPost = define("discord_cannot_post",
		"I can't post in this channel, so I have done nothing. Ask an admin to let me view it and send messages in it, or write to me directly.")
)

// Recognizer returns a function that tells lull's own sentences, in any language,
// from a model's answer. Discord's history shows nothing else of the difference.
// In doubt it says that a text is lull's own. It reads every catalogue, and keeps none loaded.
func Recognizer() func(text string) bool {
	var patterns []pattern
	add := func(id string, wordings forms) {
		if isLabel(id) {
			return
		}
		for _, format := range wordings {
			for line := range strings.Lines(format) {
				patterns = append(patterns, patternOf(line))
			}
		}
	}
	for id, sentence := range sentences {
		add(id, sentence.english)
	}
	for _, spoken := range Languages {
		c, _ := readCatalogue(spoken.Code) // English has none
		for id, wordings := range c.sentences {
			add(id, wordings)
		}
	}
	patterns = append(patterns, patternOf("/help: %s")) // a line of that command's list
	patterns = slices.DeleteFunc(patterns, pattern.saysNothing)
	return func(text string) bool {
		for line := range strings.Lines(text) {
			line = withoutLayout(line)
			if slices.ContainsFunc(patterns, func(p pattern) bool { return p.matches(line) }) {
				return true
			}
		}
		return false
	}
}

// isLabel reports whether an ID is a button's label or a weekday. lull never sends one alone, but a model may.
func isLabel(id string) bool {
	return strings.HasPrefix(id, "button_") || strings.HasPrefix(id, "weekday_")
}

// pattern is the fixed pieces of a line. An argument stands between each two.
type pattern []string

func patternOf(format string) pattern {
	var p pattern
	for {
		fixed, verb, found := strings.Cut(format, "%")
		p = append(p, withoutLayout(fixed))
		end := strings.IndexFunc(verb, func(r rune) bool { return unicode.IsLetter(r) || r == '%' })
		if !found || end < 0 {
			return p
		}
		format = verb[end+1:]
	}
}

// saysNothing is true of a pattern such as "%s: %s", which would match many an answer.
func (p pattern) saysNothing() bool {
	return !strings.ContainsFunc(strings.Join(p, ""), func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.So) })
}

// matches ignores the end of a line with arguments, since an argument may hold a line break.
func (p pattern) matches(line string) bool {
	rest, found := strings.CutPrefix(line, p[0])
	if !found || len(p) == 1 {
		return found && rest == ""
	}
	const distinctive = 12 // characters
	if utf8.RuneCountInString(p[0]) >= distinctive {
		return true
	}
	for _, piece := range p[1:] {
		_, rest, found = strings.Cut(rest, piece)
		if !found {
			return false
		}
	}
	return true
}

// withoutLayout removes what rendering may add or change.
func withoutLayout(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune("\\*_~`<>#-•", r) {
			return -1
		}
		return r
	}, text)
}
