package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// writeScript writes raised or lowered text. Around a slash, the two are a fraction.
func (p *pageWriter) writeScript(node *html.Node) {
	switch {
	case isFractionSlash(node.PrevSibling), isFractionSlash(node.NextSibling):
		p.children(node)
	case node.DataAtom == atom.Sup:
		p.writeTerm("^", node)
	default:
		p.writeTerm("_", node)
	}
}

func isFractionSlash(node *html.Node) bool {
	if node == nil || node.PrevSibling == nil || node.NextSibling == nil {
		return false
	}
	return (node.Data == "/" || node.Data == "⁄") && node.PrevSibling.DataAtom == atom.Sup && node.NextSibling.DataAtom == atom.Sub
}

// writeTerm writes what is raised, lowered or divided by, in brackets if its end would be unclear.
func (p *pageWriter) writeTerm(sign string, node *html.Node) {
	const judgedBytes = 80
	words := wordsIn(node, judgedBytes)
	closing := ""
	switch {
	case !strings.ContainsFunc(words, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number) }):
		sign = "" // such as a currency's sign, or ®
	case strings.ContainsAny(strings.TrimLeft(words, "+-−"), "+-−/ ") && !strings.HasPrefix(words, "["):
		sign, closing = sign+"(", ")"
	}
	p.enclose(sign, closing, func() { p.children(node) })
}

// mathSigns holds what stands before each term of a MathML element.
var mathSigns = map[string][]string{"mfrac": {"", "/"}, "msup": {"", "^"}, "msub": {"", "_"}, "msubsup": {"", "_", "^"}}

func (p *pageWriter) writeOther(node *html.Node) {
	signs, isMath := mathSigns[node.Data]
	switch {
	case node.Data == "msqrt":
		p.writeTerm("√", node)
	case !isMath:
		p.children(node)
	default:
		for term := range node.ChildNodes() {
			if term.Type == html.ElementNode && len(signs) > 0 {
				p.writeTerm(signs[0], term)
				signs = signs[1:]
			}
		}
	}
}
