package extract

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lull/internal/document/fault"
)

const maxDepth = 256

// cursor steps through an XML part. It knows elements by their local names,
// because Office's strict and usual forms have different namespaces.
type cursor struct {
	// After next, at most one of these is set.
	opened, closed, text string

	decoder    *xml.Decoder
	attributes []xml.Attr
	path       []string // the open elements
	err        error
}

func (a *archive) cursor(name string) *cursor {
	content, err := a.open(name)
	if err != nil {
		return &cursor{err: err}
	}
	// These formats allow UTF-8, or UTF-16 with its mark, so a declaration adds nothing.
	decoder := xml.NewDecoder(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return &cursor{decoder: decoder}
}

// optionalCursor treats a missing part as an empty one.
func (a *archive) optionalCursor(name string) *cursor {
	if !a.has(name) {
		return &cursor{}
	}
	return a.cursor(name)
}

// next reports whether there was more, without an error.
func (c *cursor) next() bool {
	c.opened, c.closed, c.text = "", "", ""
	if c.err != nil || c.decoder == nil {
		return false
	}
	token, err := c.decoder.Token()
	if errors.Is(err, io.EOF) {
		return false
	}
	c.fail(err)
	switch token := token.(type) {
	case xml.StartElement:
		c.opened, c.attributes = token.Name.Local, token.Attr
		c.path = append(c.path, c.opened)
	case xml.EndElement:
		c.closed = token.Name.Local
		c.path = c.path[:len(c.path)-1]
	case xml.CharData:
		c.text = string(token)
	}
	if len(c.path) > maxDepth {
		c.fail(fault.TooLarge)
	}
	return c.err == nil
}

// fail ends the walk with its first error. Nil changes nothing.
func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// feeding is like next, but also stops when out is full.
func (c *cursor) feeding(out *outline) bool {
	if out.Full() {
		c.fail(errFull)
	}
	return c.next()
}

// seek moves on to the next element of that name, and reports whether there is one.
func (c *cursor) seek(element string) bool {
	for c.next() {
		if c.opened == element {
			return true
		}
	}
	return false
}

// inside returns a next that stops at the end of the element that has just opened.
func (c *cursor) inside() func() bool {
	depth := len(c.path)
	return func() bool { return c.next() && len(c.path) >= depth }
}

// skip passes over the element that has just opened.
func (c *cursor) skip() {
	for next := c.inside(); next(); {
		continue
	}
	c.closed = ""
}

// content returns all text within the element that has just opened.
func (c *cursor) content() string {
	var text strings.Builder
	for next := c.inside(); next(); {
		text.WriteString(c.text)
	}
	c.closed = ""
	return text.String()
}

// parent names the element around the one that has just opened.
func (c *cursor) parent() string {
	if len(c.path) < 2 {
		return ""
	}
	return c.path[len(c.path)-2]
}

func (c *cursor) attribute(name string) string {
	for _, a := range c.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (c *cursor) number(name string, fallback int) int { return numberOr(c.attribute(name), fallback) }

// isOn reads an attribute that is a switch.
func (c *cursor) isOn(name string, fallback bool) bool {
	value := c.attribute(name)
	if value == "" {
		return fallback
	}
	return value == "1" || value == "true" || value == "on"
}
