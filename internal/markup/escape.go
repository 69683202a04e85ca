package markup

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/util"
)

// Escape returns Markdown that renders as the given plain text.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		// Only one bracket of each pair is escaped, since \(a\) and \[a\] are formulas.
		if strings.ContainsRune("!\"#$%&')*+,-./:;<=>?@[\\^_`{|}~", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func escapeAt(s string, i int) bool { return s[i] == '\\' && i+1 < len(s) && util.IsPunct(s[i+1]) }

// unescape resolves backslash escapes and character references in one pass, so "\&amp;" stays "&amp;".
func unescape(s string) string {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if path := pathAt(s, i); path != "" {
			out = append(out, path...)
			i += len(path) - 1
			continue
		}
		if escapeAt(s, i) {
			i++
		} else if value, length := reference(s[i:]); length > 0 {
			out = append(out, value...)
			i += length - 1
			continue
		}
		out = append(out, s[i])
	}
	return string(out)
}

// pathAt returns the word that starts at i if its backslashes are not escapes, as in C:\me\.ssh and \d+\.\d+.
func pathAt(s string, i int) string {
	if i > 0 && !util.IsSpace(s[i-1]) {
		return ""
	}
	isPath, end := false, i
	for ; end < len(s) && !util.IsSpace(s[end]); end++ {
		if escapeAt(s, end) {
			end++
		} else if s[end] == '\\' && end+1 < len(s) && alphanumeric(s[end+1]) {
			isPath = true
		}
	}
	if !isPath {
		return ""
	}
	return s[i:end]
}

// reference resolves the character reference that s starts with. Its length is 0 if there is none.
func reference(s string) (value string, length int) {
	if s[0] != '&' {
		return "", 0
	}
	name, _, closed := strings.Cut(s[1:min(len(s), 34)], ";")
	if !closed {
		return "", 0
	}
	if entity, ok := util.LookUpHTML5EntityByName(name); ok {
		value = string(entity.Characters)
	} else if digits, numeric := strings.CutPrefix(strings.ToLower(name), "#"); numeric {
		base := 10
		if hex, ok := strings.CutPrefix(digits, "x"); ok {
			digits, base = hex, 16
		}
		point, err := strconv.ParseUint(digits, base, 21)
		if err != nil {
			return "", 0
		}
		value = string(rune(point))
	} else {
		return "", 0
	}
	return strings.ReplaceAll(strings.Map(clean, value), "\t", " "), len(name) + 2
}
