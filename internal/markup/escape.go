package markup

import "strings"

// Escape returns Markdown that renders as the given plain text.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
