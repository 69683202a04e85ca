package discord

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// pauses are the punctuation marks that may follow a name at the start of a sentence.
const pauses = ",:，：、،"

func (me self) mentions() []string {
	return []string{"<@" + me.ID + ">", "<@!" + me.ID + ">", "<@&" + me.role + ">"}
}

// withoutGreeting removes the bot's mention from the start of a text, where it
// only says who is meant. Anywhere else, or in "@lull's", it is a word of the sentence.
func (me self) withoutGreeting(text string) string {
	text = strings.TrimSpace(text)
	for _, mention := range me.mentions() {
		rest, found := strings.CutPrefix(text, mention)
		if !found {
			continue
		}
		next, size := utf8.DecodeRuneInString(rest)
		switch {
		case strings.ContainsRune(pauses, next):
			return me.withoutGreeting(rest[size:])
		case rest == "" || next == '/' || unicode.IsSpace(next) && !joinsAnotherName(rest):
			return me.withoutGreeting(rest)
		}
	}
	return text
}

// joinsAnotherName reports whether a short word and another mention follow, as in "@lull or @bo?".
func joinsAnotherName(rest string) bool {
	const longestConjunction = 4
	words := strings.Fields(rest)
	if len(words) < 2 || strings.HasPrefix(words[0], "/") {
		return false
	}
	return characters(words[0]) <= longestConjunction && strings.HasPrefix(words[1], "<@")
}

// withoutSignOff removes the bot's mention from the end of a command, as in "/new @lull".
func (me self) withoutSignOff(command string) string {
	for _, mention := range me.mentions() {
		if rest, found := strings.CutSuffix(command, mention); found && len(strings.Fields(rest)) == 1 {
			return strings.TrimSpace(rest)
		}
	}
	return command
}

// commandLine turns a mention into its ID for the commands that take one.
func commandLine(command, text string) string {
	if command != "allow" && command != "revoke" {
		return text
	}
	return strings.NewReplacer("<@!", "", "<@&", "", "<@", "", "<#", "", ">", "").Replace(text)
}

// spellOut replaces Discord's tags in a text of m by what a reader sees, and
// counts the characters that it puts in. Code shows its tags as they are.
func (s setting) spellOut(text string, m *message) (spelled string, inserted int) {
	var out strings.Builder
	for {
		start := strings.IndexAny(text, "<`")
		if start < 0 {
			return out.String() + text, inserted
		}
		out.WriteString(text[:start])
		text = text[start:]
		if text[0] == '`' {
			code := leadingCode(text)
			out.WriteString(code)
			text = text[len(code):]
			continue
		}
		tag, rest, closed := strings.Cut(text[1:], ">")
		shown := ""
		if closed && !strings.Contains(tag, "<") {
			shown = s.show(tag, m)
		}
		if shown == "" {
			out.WriteByte('<')
			text = text[1:]
			continue
		}
		out.WriteString(shown)
		inserted += characters(shown)
		text = rest
	}
}

// leadingCode returns the code span that text starts with, or only its backticks if it has no end.
func leadingCode(text string) string {
	body := strings.TrimLeft(text, "`")
	fence := text[:len(text)-len(body)]
	code, _, closed := strings.Cut(body, fence)
	if !closed {
		return fence
	}
	return fence + code + fence
}

// show words what stands between angle brackets, or returns "" if it is no tag.
func (s setting) show(tag string, m *message) string {
	if id := strings.TrimLeft(tag, "@!&#"); parseID(id) != 0 {
		return s.showMention(strings.TrimSuffix(tag, id), id, m)
	}
	fields := strings.Split(tag, ":")
	if len(fields) < 2 {
		return ""
	}
	kind, endsInID := fields[0], parseID(fields[len(fields)-1]) != 0
	switch {
	case kind == "t":
		return showTime(fields[1])
	case kind == "id": // a page of the server, such as its guide
		return "#" + fields[1]
	case (kind == "" || kind == "a") && endsInID: // a custom emoji
		return ":" + fields[1] + ":"
	case strings.HasPrefix(kind, "/") && endsInID: // in code, so that naming a command does not run it
		return "`" + kind + "`"
	}
	return ""
}

func (s setting) showMention(sigil, id string, m *message) string {
	switch sigil {
	case "@", "@!":
		return "@" + cmp.Or(s.userName(id, m), "unknown-user")
	case "@&":
		if id == s.me.role {
			return "@" + s.me.name()
		}
		return "@" + cmp.Or(s.guild.roleNames[id], "unknown-role")
	case "#":
		for _, elsewhere := range m.Channels {
			if elsewhere.ID == id {
				return "#" + elsewhere.Name
			}
		}
		return cmp.Or(s.channelName(id), "#unknown-channel")
	}
	return ""
}

func (s setting) userName(id string, m *message) string {
	if id == s.me.ID {
		return s.me.name()
	}
	for _, u := range m.Mentions {
		if u.ID == id {
			return cmp.Or(u.Member.Nick, u.name())
		}
	}
	return ""
}

// showTime names the zone, because each reader sees the time in their own.
func showTime(unixSeconds string) string {
	n, err := strconv.ParseInt(unixSeconds, 10, 64)
	if err != nil {
		return ""
	}
	return time.Unix(n, 0).UTC().Format("Mon 2006-01-02 15:04 MST")
}
