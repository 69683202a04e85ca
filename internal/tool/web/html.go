package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"lull/internal/crash"
)

// largePageBytes is the size past which a page's memory is handed back at once.
const largePageBytes = 256 << 10

// parsing admits one page at a time, in the whole process, for the sake of memory.
var parsing = make(chan struct{}, 1)

var errTangled = errors.New("the page is too tangled to read")

// readHTML returns when ctx ends, although the parser cannot be interrupted.
func readHTML(ctx context.Context, got *download, limit int) (string, error) {
	select {
	case parsing <- struct{}{}:
	case <-ctx.Done():
		return "", errTooSlow
	}
	type outcome struct {
		text string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		defer crash.Guard()
		defer func() { <-parsing }()
		text, err := extract(got, limit)
		done <- outcome{text, err}
		if got.size > largePageBytes {
			debug.FreeOSMemory()
		}
	}()
	select {
	case result := <-done:
		return result.text, result.err
	case <-ctx.Done():
		return "", errTooSlow
	}
}

// extract returns a page's title, its main text and its links, in limit bytes.
func extract(got *download, limit int) (result string, err error) {
	defer func() {
		if recover() != nil { // a stranger's page must not take the bot down
			result, err = "", errTangled
		}
	}()
	source, err := decode(got)
	if err != nil {
		return "", err
	}
	slimmed, cut := slim(source)
	page, err := html.Parse(slimmed)
	if err != nil {
		return "", errTangled
	}
	base := baseOf(page, got.address)
	allLinks := linksIn(page, base)
	wholeText := render.InnerText(page)

	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(page, base)
	text, links := wholeText, allLinks
	if err == nil && article.Node != nil {
		text = render.InnerText(article.Node)
		links = append(linksIn(article.Node, base), allLinks...)
	}
	text = strings.TrimSpace(text)
	if text == "" {
		return "", errNoText
	}
	if title := article.Title(); !strings.HasPrefix(text, title) {
		text = title + "\n\n" + text
	}
	// The links get a quarter of the room, or what a short text leaves, up to half.
	listed := listLinks(links, min(max(limit/4, limit-len(text)), limit/2))
	return fit(text, limit-len(listed), cut || got.cut) + listed, nil
}

// decode prefers UTF-8 when the bytes are valid as such: a guess from the first
// kilobyte garbles a page with a long head.
func decode(got *download) (io.Reader, error) {
	content := make([]byte, got.size)
	if _, err := got.file.ReadAt(content, 0); err != nil {
		return nil, errNoText
	}
	// A cut may have split the last character.
	whole := content
	if got.cut {
		whole = bytes.TrimRightFunc(content, func(r rune) bool { return r == utf8.RuneError })
	}
	if utf8.Valid(whole) {
		return bytes.NewReader(bytes.TrimPrefix(whole, []byte("\ufeff"))), nil
	}
	return charset.NewReader(bytes.NewReader(content), got.contentType)
}

// baseOf returns the address against which the page's links are resolved.
func baseOf(page *html.Node, address *url.URL) *url.URL {
	anonymous := *address
	anonymous.User = nil
	for node := range page.Descendants() {
		if node.Type != html.ElementNode || node.Data != "base" {
			continue
		}
		if base, err := anonymous.Parse(attribute(node, "href")); err == nil {
			return base
		}
	}
	return &anonymous
}
