package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxSelectors  = 100
	struckBySheet = "struck out" // no attribute in a page can have this name
)

func isStruck(node *html.Node) bool {
	return is(atom.S, atom.Strike, atom.Del)(node) || hasAttribute(node, struckBySheet) || hasLine(node, "line-through")
}

func hasLine(node *html.Node, line string) bool {
	return hasStyle(node, "text-decoration", line) || hasStyle(node, "text-decoration-line", line)
}

// styleSheet holds the selectors of the rules that strike text out.
type styleSheet []selector

// selector has a step for each of some ancestors, and last for the element, such as "li.done" and "span".
type selector []string

// with adds the rules of a sheet. It knows only selectors made of tags, classes and IDs, outside any @media.
func (s styleSheet) with(css string) styleSheet {
	depth := 0
	for rule := range strings.SplitSeq(withoutComments(css), "}") {
		selectors, style, _ := strings.Cut(rule, "{")
		depth = max(depth+strings.Count(rule, "{")-1, 0)
		if depth > 0 || !hasLine(&html.Node{Attr: []html.Attribute{{Key: "style", Val: style}}}, "line-through") {
			continue
		}
		selectors = selectors[strings.LastIndex(selectors, ";")+1:] // after an @import
		for text := range strings.SplitSeq(selectors, ",") {
			steps := strings.Fields(strings.ReplaceAll(text, ">", " "))
			if len(steps) > 0 && len(s) < maxSelectors && !strings.ContainsAny(text, ":[+~()") {
				s = append(s, steps)
			}
		}
	}
	return s
}

func withoutComments(css string) string {
	var kept strings.Builder
	for css != "" {
		before, comment, _ := strings.Cut(css, "/*")
		kept.WriteString(before)
		_, css, _ = strings.Cut(comment, "*/")
	}
	return kept.String()
}

func (s styleSheet) strikes(element *html.Node, ancestors []*html.Node) bool {
	return slices.ContainsFunc(s, func(steps selector) bool { return steps.selects(element, ancestors) }) && !hasLine(element, "none")
}

func (s selector) selects(element *html.Node, ancestors []*html.Node) bool {
	last := len(s) - 1
	if !fitsStep(element, s[last]) {
		return false
	}
	found := 0
	for _, ancestor := range ancestors {
		if found < last && fitsStep(ancestor, s[found]) {
			found++
		}
	}
	return found == last
}

func fitsStep(element *html.Node, step string) bool {
	name, classes, _ := strings.Cut(step, ".")
	tag, id, _ := strings.Cut(name, "#")
	if tag != "" && !strings.EqualFold(tag, element.Data) || id != "" && id != attribute(element, "id") {
		return false
	}
	own := attribute(element, "class")
	for class := range strings.SplitSeq(classes, ".") {
		if class != "" && (!strings.Contains(own, class) || !slices.Contains(strings.Fields(own), class)) {
			return false
		}
	}
	return true
}
