package telegram

import (
	"slices"
	"strings"
	"unicode"
)

// afterGreeting is the punctuation that sets a name off from what is said to it.
const afterGreeting = ",:，：、،"

// names reports whether the text mentions the bot, or has a command with the bot's name.
func (f formatted) names(me *user) bool {
	return slices.ContainsFunc(f.spans, func(s span) bool {
		return f.mentions(s, me) || f.commands(s, me)
	})
}

func (f formatted) mentions(s span, me *user) bool {
	switch s.Type {
	case "mention":
		return strings.EqualFold(f.textOf(s), "@"+me.Username)
	case "text_mention":
		return s.User.ID == me.ID
	}
	return false
}

// commandedBot returns the name in a span such as "/new@name".
func (f formatted) commandedBot(s span) string {
	if s.Type != "bot_command" {
		return ""
	}
	_, name, _ := strings.Cut(f.textOf(s), "@")
	return name
}

func (f formatted) commands(s span, me *user) bool {
	name := f.commandedBot(s)
	return name != "" && strings.EqualFold(name, me.Username)
}

func (f formatted) commandsAnotherBot(me *user) bool {
	return slices.ContainsFunc(f.spans, func(s span) bool {
		return s.from == 0 && f.commandedBot(s) != "" && !f.commands(s, me)
	})
}

// formsOfAddress returns cuts that take out the bot's name where it only says
// whom the message is for. Anywhere else it is a word of the sentence, and stays.
func (f formatted) formsOfAddress(me *user) (cuts []splice) {
	for _, s := range f.spans {
		switch {
		case f.commands(s, me):
			atSign := s.from + strings.Index(f.textOf(s), "@")
			cuts = append(cuts, splice{from: atSign, to: s.to})
		case !f.mentions(s, me):
		case f.opensMessage(s):
			cuts = append(cuts, splice{from: 0, to: len(f.text) - len(f.after(s))})
		case f.directsCommand(s):
			command := strings.TrimRightFunc(f.text[:s.from], unicode.IsSpace)
			cuts = append(cuts, splice{from: len(command), to: s.to})
		}
	}
	return cuts
}

// after returns what follows a mention and the comma and space that belong to it.
func (f formatted) after(mention span) string {
	rest := strings.TrimLeft(f.text[mention.to:], afterGreeting)
	return strings.TrimLeftFunc(rest, unicode.IsSpace)
}

// opensMessage is true for "@bot, hello" and "@bot /new". It is false for a
// mention alone, for "@bot's answer" and for "@bot and @ann are wrong".
func (f formatted) opensMessage(mention span) bool {
	rest := f.after(mention)
	standsApart := len(rest) < len(f.text)-mention.to
	if mention.from > 0 || rest == "" || !standsApart {
		return false
	}
	return strings.HasPrefix(rest, "/") || !f.startsListOfNames(mention)
}

// startsListOfNames reports whether at most one word parts a mention from the next.
func (f formatted) startsListOfNames(mention span) bool {
	return slices.ContainsFunc(f.spans, func(next span) bool {
		isMention := next.Type == "mention" || next.Type == "text_mention"
		return isMention && next.from >= mention.to && countWords(f.text[mention.to:next.from]) <= 1
	})
}

// directsCommand is true for "/model @bot small" and "/model small @bot", but
// not for "/prompt your name is @bot".
func (f formatted) directsCommand(mention span) bool {
	startsWithCommand := slices.ContainsFunc(f.spans, func(s span) bool {
		return s.from == 0 && s.Type == "bot_command"
	})
	if !startsWithCommand {
		return false
	}
	argumentsBefore := countWords(f.text[:mention.from]) - 1
	rest := f.text[mention.to:]
	if rest == "" {
		return argumentsBefore <= 1
	}
	return argumentsBefore == 0 && strings.IndexFunc(rest, unicode.IsSpace) == 0
}

func countWords(text string) int { return len(strings.Fields(text)) }
