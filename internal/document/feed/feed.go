// Package feed reads RSS, RDF and Atom feeds as lists.
package feed

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"lull/internal/document/extract"
)

const maxFeedBytes = 12 << 20 // the child holds them all

// Starts reports whether text opens as a feed does.
func Starts(text string) bool {
	if !strings.HasPrefix(text, "<") {
		return false
	}
	tokens := newDecoder(withoutDeclaration(text))
	for {
		token, err := tokens.Token()
		if err != nil {
			return false
		}
		if root, ok := token.(xml.StartElement); ok {
			name := root.Name.Local
			return name == "rss" ||
				name == "feed" && strings.Contains(strings.ToLower(root.Name.Space), "atom") ||
				name == "RDF" && strings.Contains(text, "<channel")
		}
	}
}

// withoutDeclaration drops what would make the decoder refuse text that is already in UTF-8.
func withoutDeclaration(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<?xml ") {
		_, text, _ = strings.Cut(text, "?>")
	}
	return text
}

func newDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	return decoder
}

// list is a feed that is being written.
type list struct {
	out     *extract.Buffer
	zone    *time.Location
	base    *url.URL // of relative links
	fromWeb bool
	items   int
}

// Read lists a feed's items in its own order. It leaves out when the feed was built, which changes although nothing else does.
func Read(source *io.SectionReader, origin extract.Origin, zone *time.Location, limit int) (extract.Text, error) {
	whole, err := extract.Plain(source, origin, maxFeedBytes)
	if err != nil {
		return extract.Text{}, err
	}
	l := list{out: extract.NewBuffer(limit), zone: zone, base: resolve(&url.URL{}, origin.Address), fromWeb: origin.Address != ""}
	l.out.Line(fmt.Sprintf("Feed (times are in the zone %s)", zone))
	for rest := withoutDeclaration(whole.Text); rest != "" && !l.out.Full(); {
		rest = l.write(rest)
	}
	if l.items == 0 {
		l.out.Line("No items.")
	}
	text, err := l.out.Result()
	text.Cut, text.Assumed = text.Cut || whole.Cut, whole.Assumed
	return text, err
}

// write goes as far as the XML is sound, and returns the text from the next item on.
func (l *list) write(text string) (rest string) {
	tokens := newDecoder(text)
	var parent xml.Name
	for !l.out.Full() {
		token, err := tokens.Token()
		start, isStart := token.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF):
			return ""
		case !isStart:
		case start.Name.Local == "rss", start.Name.Local == "RDF", start.Name.Local == "channel", start.Name.Local == "feed":
			parent = start.Name
			l.base = resolve(l.base, element{Attributes: start.Attr}.attribute("base"))
		default:
			var found element
			err = tokens.DecodeElement(&found, &start)
			l.add(found, parent)
		}
		if err != nil {
			return l.skipDamage(text, int(tokens.InputOffset()))
		}
	}
	return ""
}

func (l *list) add(found element, parent xml.Name) {
	switch found.XMLName.Local {
	case "item", "entry":
		l.items++
		l.writeItem(found)
	case "title", "description", "subtitle":
		if text := found.title(); text != "" && found.XMLName.Space == parent.Space && l.items == 0 {
			l.out.Line(text)
		}
	}
}

func (l *list) skipDamage(text string, offset int) (rest string) {
	read := strings.TrimSuffix(text[:offset], ">")
	if !strings.HasSuffix(read, "</channel") && !strings.HasSuffix(read, "</feed") && !strings.HasSuffix(read, ":RDF") { // these surprise a decoder that began at an item
		l.out.Line("[The feed is damaged or ends early here, so something is missing.]")
	}
	rest = text[min(max(offset, 1), len(text)):]
	for {
		_, after, found := strings.Cut(rest, "<")
		if !found {
			return ""
		}
		if strings.HasPrefix(after, "item") || strings.HasPrefix(after, "entry") {
			return rest[len(rest)-len(after)-1:]
		}
		rest = after
	}
}

func resolve(base *url.URL, reference string) *url.URL {
	address, err := base.Parse(reference)
	if err != nil || reference == "" {
		return base
	}
	return address
}
