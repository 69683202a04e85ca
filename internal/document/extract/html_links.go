package extract

import (
	"net/url"
	"strings"
	"unicode"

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

// linksIn returns the wanted, labelled links to other pages, in their order, and each address once.
func linksIn(root *html.Node, pageAddress string, isWanted func(*html.Node) bool) []Link {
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
		if node.DataAtom != atom.A || !hasAttribute(node, "href") || len(links) == maxLinks || !isWanted(node) {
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

// isOwnLink reports whether a link belongs to a page's content, of which only the beginning is shown.
// Past that, a link counts if it stands in a sentence or leads to the next page.
func isOwnLink(link, menus *html.Node, shown string) bool {
	if attribute(link, "rel") == "next" {
		return true
	}
	for outer := range link.Ancestors() {
		if outer == menus || isBesideMatter(outer) || attribute(outer, "role") == "contentinfo" {
			return false
		}
	}
	return standsInSentence(link) || strings.Contains(shown, wordsIn(link, maxLabelBytes))
}

func standsInSentence(link *html.Node) bool {
	isWords := func(node *html.Node) bool {
		return node != nil && node.Type == html.TextNode && strings.ContainsFunc(node.Data, unicode.IsLetter)
	}
	return isWords(link.PrevSibling) || isWords(link.NextSibling)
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
