package extract

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxLinks      = 500 // of those collected; far fewer fit in a prompt
	maxLinkBytes  = 400
	maxLabelBytes = 200
)

// Link leads from a page to another.
type Link struct {
	Label   string // one line
	Address string // absolute, and on the web
}

// linksIn returns the labelled links to other pages, in their order, and each address once.
func linksIn(root *html.Node, pageAddress string) []Link {
	base, err := url.Parse(pageAddress)
	if err != nil {
		return nil
	}
	seen := map[string]bool{target(base, ""): true}
	if node := first(root, is(atom.Base)); node != nil {
		if declared, err := base.Parse(attribute(node, "href")); err == nil {
			base = declared
		}
	}
	var links []Link
	for node := range root.Descendants() {
		if node.DataAtom != atom.A || !hasAttribute(node, "href") || len(links) == maxLinks {
			continue
		}
		link := Link{Label: wordsIn(node, maxLabelBytes), Address: target(base, attribute(node, "href"))}
		if link.Label != "" && link.Address != "" && !seen[link.Address] {
			seen[link.Address] = true
			links = append(links, link)
		}
	}
	return links
}

// target is empty for a reference that cannot be followed.
func target(base *url.URL, reference string) string {
	address, err := base.Parse(reference)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	address.Fragment = ""
	text := strings.ReplaceAll(address.String(), " ", "%20")
	if len(text) > maxLinkBytes {
		return ""
	}
	return text
}
