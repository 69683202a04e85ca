package web

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

const (
	maxLinks      = 500 // of those collected; far fewer fit in a result
	maxLinkBytes  = 400
	maxLabelBytes = 80
)

type link struct{ label, address string }

// linksIn returns the labelled links to other pages, in their order.
func linksIn(root *html.Node, base *url.URL) []link {
	var links []link
	for node := range root.Descendants() {
		if len(links) == maxLinks {
			break
		}
		if node.Type != html.ElementNode || node.Data != "a" {
			continue
		}
		address, ok := target(attribute(node, "href"), base)
		if !ok {
			continue
		}
		if label := labelOf(node); label != "" {
			links = append(links, link{label, address})
		}
	}
	return links
}

func target(href string, base *url.URL) (string, bool) {
	address, err := base.Parse(href)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return "", false
	}
	address.Fragment = ""
	text := strings.ReplaceAll(address.String(), " ", "%20")
	return text, text != base.String() && len(text) <= maxLinkBytes
}

func labelOf(anchor *html.Node) string {
	var label strings.Builder
	for node := range anchor.Descendants() {
		if node.Type == html.TextNode {
			label.WriteString(oneLine(node.Data, maxLabelBytes) + " ")
		}
		if label.Len() > maxLabelBytes {
			break
		}
	}
	return oneLine(label.String(), maxLabelBytes)
}

// listLinks lists each address once, for as long as there is room.
func listLinks(links []link, room int) string {
	const heading = "\n\nLinks:"
	var list strings.Builder
	seen := map[string]bool{}
	for _, link := range links {
		line := "\n" + link.label + " " + link.address
		if !seen[link.address] && len(heading)+list.Len()+len(line) <= room {
			seen[link.address] = true
			list.WriteString(line)
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return heading + list.String()
}

// oneLine joins the words of text that fit in limit bytes. A first word that is
// longer, as a Chinese sentence is, gets cut.
func oneLine(text string, limit int) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() == 0 {
			line.WriteString(strings.ToValidUTF8(word[:min(len(word), limit)], ""))
			continue
		}
		if line.Len()+len(word) >= limit {
			break
		}
		line.WriteString(" " + word)
	}
	return line.String()
}
