package markup

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

func (w *writer) link(n ast.Node, destination []byte, s style) {
	target := w.target(destination)
	w.used[target] = true
	start := len(w.text)
	if w.gap == 0 && start > 0 && alphanumeric(w.text[start-1]) && !linkable(target) { // as in handlers[i](event)
		w.write("[", s)
		w.inlines(n, s)
		w.write("]("+target+")", s)
		return
	}
	if s.has(link|pre) || !linkable(target) {
		w.inlines(n, s)
	} else if label := w.plain(n); blank(label) || strings.Contains(label, "://") {
		w.write(label, s) // one address must not pose as another
	} else {
		w.inlines(n, style{s.format | link, target})
		return
	}
	switch {
	case len(w.text) == start:
		w.write(target, s)
	case !bytes.HasSuffix(w.text[start:], []byte(target)):
		w.write(" ("+target+")", s)
	}
}

// target reads a link's destination or title, or nothing once the budget is spent.
func (w *writer) target(masked []byte) string {
	if w.targetBudget < 0 {
		return ""
	}
	text := unescape(w.raw(masked))
	w.targetBudget -= len(text)
	return text
}

// title writes a link's title as text, because no chat shows it on hovering.
func (w *writer) title(masked []byte, s style) {
	if title := w.target(masked); title != "" {
		w.write(" ("+title+")", s)
	}
}

// linkable is strict because one bad link makes Telegram refuse the whole message.
func linkable(target string) bool {
	u, err := url.Parse(target)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.User != nil ||
		len(discordURL.Replace(target)) > maxURL || strings.ContainsFunc(target, unicode.IsSpace) {
		return false
	}
	host, port, hasPort := strings.Cut(u.Host, ":")
	if number, err := strconv.ParseUint(port, 10, 16); hasPort && (err != nil || number == 0) {
		return false
	}
	return strings.Contains(strings.Trim(host, "."), ".") && !strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_", r)
	})
}
