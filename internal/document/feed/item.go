package feed

import (
	"cmp"
	"encoding/xml"
	"html"
	"io"
	"net/mail"
	"net/url"
	"strings"
	"time"

	"lull/internal/document/extract"
)

const summaryBytes = 400 // of an item whose link can be followed

// element is any element of a feed.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Markup     string     `xml:",innerxml"`
	Children   []element  `xml:",any"`
}

func (e element) attribute(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}

// child returns the first filled child of the first name that has one. It prefers the feed's own to an extension's.
func (e element) child(names ...string) (found element) {
	for _, name := range names {
		for _, child := range e.Children {
			if child.XMLName.Local != name || strings.TrimSpace(child.Markup) == "" {
				continue
			}
			if child.XMLName.Space == e.XMLName.Space {
				return child
			}
			if found.Markup == "" {
				found = child
			}
		}
		if found.Markup != "" {
			break
		}
	}
	return found
}

// title takes text for HTML only if it says so, as a headline may well speak of <input>.
func (e element) title() string {
	if len(e.Children) > 0 || strings.Contains(e.attribute("type"), "html") {
		return e.prose()
	}
	return oneLine(html.UnescapeString(e.Text))
}

// prose takes text for HTML unless it says otherwise, or is Atom's.
func (e element) prose() string {
	source := e.Text
	switch kind := e.attribute("type"); {
	case len(e.Children) > 0:
		source = e.Markup
	case strings.Contains(kind, "html"):
	case kind != "", strings.HasSuffix(e.XMLName.Space, "/Atom"), !strings.ContainsAny(source, "<&"):
		return oneLine(source)
	}
	page := io.NewSectionReader(strings.NewReader(source), 0, int64(len(source)))
	text, _, _ := extract.Page(page, extract.Origin{}, 2*len(source)+summaryBytes) // one without words is no summary
	return oneLine(text.Text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (l *list) writeItem(item element) {
	page, media := linksOf(item)
	base := resolve(l.base, item.attribute("base"))
	title := item.child("title").title()
	summary := cmp.Or(item.child("description", "summary").prose(), item.child("group").child("description").prose())
	if isBrief := l.fromWeb && page != ""; isBrief {
		if summary == "" {
			summary = item.child("encoded", "content").prose()
		}
		summary = shorten(summary)
	} else if content := item.child("encoded", "content").prose(); len(content) > len(summary) {
		summary = content
	}
	if summary == title {
		summary = ""
	}
	l.out.Line("- " + cmp.Or(title, "(no title)"))
	for _, line := range []string{l.dateOf(item), absolute(base, page), absolute(base, media), summary} {
		if line != "" {
			l.out.Line("  " + line)
		}
	}
}

// shorten cuts between words where it can, since half an address would mislead.
func shorten(text string) string {
	if len(text) <= summaryBytes {
		return text
	}
	text = strings.ToValidUTF8(text[:summaryBytes], "")
	if space := strings.LastIndexByte(text, ' '); space > summaryBytes/2 {
		text = text[:space]
	}
	return text + " …"
}

// linksOf returns an item's page, and its file if it has one, as a podcast does.
func linksOf(item element) (page, media string) {
	var permanent string
	for _, child := range item.Children {
		text, relation := strings.TrimSpace(child.Text), child.attribute("rel")
		switch name := child.XMLName.Local; {
		case name == "enclosure", name == "link" && relation == "enclosure":
			if !strings.HasPrefix(child.attribute("type"), "image/") {
				media = cmp.Or(media, child.attribute("url"), child.attribute("href"))
			}
		case name == "link" && (relation == "" || relation == "alternate"):
			page = cmp.Or(page, child.attribute("href"), text)
		case name == "guid" && child.attribute("isPermaLink") != "false" && strings.HasPrefix(text, "http"):
			permanent = text
		}
	}
	return cmp.Or(page, permanent), media
}

func absolute(base *url.URL, link string) string {
	if address, err := base.Parse(link); err == nil && link != "" && base.IsAbs() {
		link = address.String()
	}
	return strings.ReplaceAll(oneLine(link), " ", "%20")
}

// dateOf leaves a date as it is written unless its offset is certain, which that of a zone's letters is not.
func (l *list) dateOf(item element) string {
	written := oneLine(item.child("pubDate", "published", "date", "issued", "updated", "modified").Text)
	date, err := time.Parse(time.RFC3339, written)
	if err != nil && (strings.HasSuffix(written, " GMT") || strings.HasSuffix(written, " UTC") || strings.TrimRight(written, "0123456789") != written) {
		date, err = mail.ParseDate(written)
	}
	if err != nil {
		return written
	}
	return date.In(l.zone).Format("Mon 2006-01-02 15:04")
}
