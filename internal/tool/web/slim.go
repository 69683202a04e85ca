package web

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A parsed page takes many times its size, so only this much of it is parsed.
const (
	maxTags           = 20_000
	maxTagsInLink     = 30
	maxSlimBytes      = 1 << 20
	maxAttributeBytes = 1 << 10
)

// slim rewrites a page without what no reader sees, and reports whether it had
// to leave out the end.
func slim(page io.Reader) (slimmed io.Reader, cut bool) {
	var s slimmer
	tokens := html.NewTokenizer(page)
	for s.tags < maxTags && s.out.Len() < maxSlimBytes {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return &s.out, false
		case html.TextToken:
			s.text(tokens.Raw())
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			s.tag(readTag(tokens, kind))
		}
	}
	return &s.out, true
}

type slimmer struct {
	out      bytes.Buffer
	tags     int
	skipping string // the unseen element that is open
	linkEnd  int    // the count of tags at which the open link is closed
}

// text makes sure that the parser finds no tags where the tokenizer counted none.
func (s *slimmer) text(raw []byte) {
	if s.skipping == "" {
		raw = raw[:min(len(raw), maxSlimBytes)]
		s.out.Write(bytes.ReplaceAll(raw, []byte("<"), []byte("&lt;")))
	}
}

func (s *slimmer) tag(tag html.Token) {
	switch {
	case s.skipping != "":
		if tag.Type == html.EndTagToken && tag.Data == s.skipping {
			s.skipping = ""
		}
	case !isUnseen(tag.Data):
		s.write(tag)
	case tag.Type == html.StartTagToken:
		s.skipping = tag.Data
	}
}

// write closes a link that runs on, as the parser would copy it into every later paragraph.
func (s *slimmer) write(tag html.Token) {
	s.tags++
	switch {
	case tag.Data == "a" && tag.Type == html.EndTagToken:
		s.linkEnd = 0
	case tag.Data == "a":
		s.linkEnd = s.tags + maxTagsInLink
	case s.tags == s.linkEnd:
		s.out.WriteString("</a>")
	}
	s.out.WriteString(tag.String())
}

func isUnseen(name string) bool {
	switch name {
	case "script", "style", "svg", "template", "iframe", "noembed", "noframes":
		return true
	default:
		return false
	}
}

// readTag keeps the attributes that tell the main text from the rest.
func readTag(tokens *html.Tokenizer, kind html.TokenType) html.Token {
	name, more := tokens.TagName()
	tag := html.Token{Type: kind, Data: plainName(string(name))}
	if string(name) == "noscript" { // lull runs no scripts, and some forums keep their text here
		tokens.NextIsNotRawText()
		tag.Data = "div"
	}
	for more {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		twice := slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == string(key) })
		if telling(string(key)) && !twice && len(value) <= maxAttributeBytes {
			tag.Attr = append(tag.Attr, html.Attribute{Key: string(key), Val: string(value)})
		}
	}
	return tag
}

// plainName replaces the formatting elements. A parser opens each unclosed one
// again in every later paragraph, so a few hundred could become millions.
func plainName(name string) string {
	switch name {
	case "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return "span"
	default:
		return name
	}
}

func telling(attribute string) bool {
	switch attribute {
	case "href", "class", "id", "role", "style", "hidden", "aria-hidden", "aria-modal", "name", "property", "itemprop", "content", "encoding":
		return true
	default:
		return false
	}
}

func attribute(node *html.Node, name string) string {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return strings.TrimSpace(attribute.Val)
		}
	}
	return ""
}
