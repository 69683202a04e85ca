package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func fieldText(input *html.Node) string {
	switch strings.ToLower(attribute(input, "type")) {
	case "hidden", "password":
		return ""
	case "checkbox", "radio":
		return checkBox(hasAttribute(input, "checked"))
	}
	return attribute(input, "value")
}

func (p *pageWriter) writeOptions(menu *html.Node) {
	separator := ""
	for node := range menu.Descendants() {
		text := attribute(node, "label")
		if node.DataAtom == atom.Option {
			text = cmp.Or(text, wordsIn(node, p.out.limit))
		}
		if text == "" {
			continue
		}
		if hasAttribute(node, "selected") {
			text += " (selected)"
		}
		p.text(separator + text)
		separator = "; "
		if node.DataAtom == atom.Optgroup {
			separator = ": "
		}
	}
}
