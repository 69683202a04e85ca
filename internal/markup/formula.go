package markup

import (
	"slices"
	"strings"
	"unicode"
)

const maxFormula = 4096 // in bytes; a longer one is only text

// texAt finds a formula that starts with a backslash.
func texAt(source string, start int) span {
	rest := source[start:]
	switch {
	case strings.HasPrefix(rest, `\(`):
		tex, end := enclosed(source, start, `\(`, `\)`)
		escapedLink := byteAt(source, start-1) == ']'
		if !escapedLink && !aside(tex) && !strings.Contains(tex, "\n\n") {
			return formulaSpan(source, start, end, tex)
		}
	case strings.HasPrefix(rest, `\[`):
		tex, end := enclosed(source, start, `\[`, `\]`)
		escapedLabel := !mathematical(tex) && strings.TrimSpace(tex) == tex // such as [1]
		if strings.HasPrefix(tex, "\n") || !escapedLabel && !aside(tex) {
			return formulaSpan(source, start, end, tex)
		}
	case strings.HasPrefix(rest, `\begin{`):
		rest = codeFree(rest)
		name, _, _ := strings.Cut(rest[len(`\begin`):], "}")
		closer := `\end` + name + "}"
		if at := strings.Index(rest, closer); at >= 0 {
			return formulaSpan(source, start, start+at+len(closer), rest[:at+len(closer)])
		}
	case letter(byteAt(rest, 1)):
		return bareTeXAt(source, start)
	}
	return span{}
}

// bareTeXAt protects TeX without delimiters, from a command with an argument to the line's last brace. It stays as written.
func bareTeXAt(source string, start int) span {
	if !strings.HasPrefix(source[start+1+len(commandName(source[start+1:])):], "{") {
		return span{}
	}
	line := source[start:min(start+lookBack, len(source))]
	for _, stop := range [...]string{"\n", "`", "**", "$", `\(`, "](", "://"} {
		line, _, _ = strings.Cut(line, stop)
	}
	if inTableRow(lineBefore(source, start)) {
		line, _, _ = strings.Cut(line, "|")
	}
	tex := line[:strings.LastIndexByte(line, '}')+1]
	if tex == "" {
		return span{}
	}
	return span{start: start, end: start + len(tex), text: tex}
}

func commandName(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r <= unicode.MaxASCII && letter(byte(r)) })
	return text[:len(text)-len(rest)]
}

// dollarsAt finds a formula between dollar signs, and leaves prices and variables alone.
func dollarsAt(source string, start int) span {
	before := byteAt(source, start-1)
	if before == '$' {
		return span{}
	}
	if strings.HasPrefix(source[start:], "$$") {
		return doubleDollarsAt(source, start)
	}
	tex, end := enclosed(source, start, "$", "$")
	after := byteAt(source, end)
	if tex == "" || strings.Contains(tex, "\n") || digit(before) || digit(after) || after == '$' || after == '{' {
		return span{}
	}
	spacedStart, spacedEnd := tex[0] == ' ', tex[len(tex)-1] == ' '
	joined := letter(before) || letter(after)
	switch {
	case spacedStart != spacedEnd, strings.Contains(tex, "://"), priceInSentence(tex):
	case clearlyTeX(tex) && (!spacedStart || !joined),
		len(tex) == 1 && letter(tex[0]) && !letter(before), // as in $n$th
		!joined && plausible(strings.TrimSpace(tex)) && (!spacedStart || strings.Contains(tex, "=") && !wordy(tex)):
		return formulaSpan(source, start, end, tex)
	}
	return span{}
}

func doubleDollarsAt(source string, start int) span {
	tex, end := enclosed(source, start, "$$", "$$")
	if tex == "" || tex[0] == '$' || byteAt(source, end) == '$' {
		return span{}
	}
	// "$$" after a name may be a restaurant's price rating.
	opensLine, closesLine := startsLine(source, start), startsLine(source, end-len("$$"))
	switch {
	case opensLine && tex[0] == '\n',
		!strings.Contains(tex, "\n\n") && (clearlyTeX(tex) || closesLine && tex[0] == '\n'),
		(opensLine || !strings.Contains(tex, "\n")) && plausible(strings.TrimSpace(tex)):
		return formulaSpan(source, start, end, tex)
	}
	return span{}
}

func startsLine(source string, i int) bool { return strings.Trim(lineBefore(source, i), " >") == "" }

// enclosed returns what stands between the opener at start and its closer, and where that ends. Both are zero if there is none.
func enclosed(source string, start int, opener, closer string) (tex string, end int) {
	from := start + len(opener)
	rest := source[from:min(from+maxFormula, len(source))]
	for i := 0; i < len(rest); i++ {
		switch {
		case strings.HasPrefix(rest[i:], closer):
			return rest[:i], from + i + len(closer)
		case strings.HasPrefix(rest[i:], opener), rest[i] == '`', strings.HasPrefix(rest[i:], "\n~~~"):
			return "", 0
		case rest[i] == '\\':
			i++
		}
	}
	return "", 0
}

// codeFree returns the start of text that a formula could cover.
func codeFree(text string) string {
	text, _, _ = strings.Cut(text[:min(len(text), maxFormula)], "`")
	text, _, _ = strings.Cut(text, "\n~~~")
	return text
}

// formulaSpan removes from the formula's lines the marks of the quote, and the indentation of the list, that it stands in.
func formulaSpan(source string, start, end int, tex string) span {
	line := lineBefore(source, start)
	margin := line[:len(line)-len(strings.TrimLeft(line, " >"))]
	tex = strings.TrimSpace(strings.ReplaceAll(tex, "\n"+margin, "\n"))
	if blank(tex) {
		return span{}
	}
	return span{start, end, tex, true}
}

func clearlyTeX(text string) bool {
	for i := range len(text) {
		if text[i] == '\\' && letter(byteAt(text, i+1)) {
			return true
		}
	}
	return strings.Contains(text, "^") || strings.Contains(text, "_{")
}

func mathematical(text string) bool { return clearlyTeX(text) || strings.ContainsAny(text, "=_+*<>") }

// priceInSentence reports whether text starts with a number and a word, as it does after the sign in "$5 for".
func priceInSentence(text string) bool {
	fields := strings.Fields(text)
	return len(fields) > 1 && strings.Trim(fields[0], "0123456789.,") == "" && wordy(fields[0]+" "+fields[1])
}

// aside reports whether text is plain words, whose brackets were only escaped.
func aside(text string) bool { return wordy(text) && !mathematical(text) }

// plausible reports whether text is likelier a formula than the words between two prices.
func plausible(text string) bool {
	opened := strings.Count(text, "(") + strings.Count(text, "[")
	closed := strings.Count(text, ")") + strings.Count(text, "]")
	return opened == closed && (!wordy(text) || strings.Contains(text, "=")) &&
		strings.ContainsFunc(text, asciiAlphanumeric) && !strings.ContainsAny(text[len(text)-1:], ",/*-+=") && !strings.Contains(text, "**")
}

func wordy(text string) bool {
	fields := strings.Fields(text)
	isWord := func(field string) bool {
		word := []rune(strings.Trim(field, "(),.;:*_"))
		return len(word) > 1 && !slices.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	}
	return strings.ContainsFunc(text, unspaced) || len(fields) > 1 && slices.ContainsFunc(fields, isWord)
}
