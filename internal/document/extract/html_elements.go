package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func isHidden(element *html.Node) bool {
	switch element.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Noembed, atom.Noframes,
		atom.Annotation, atom.AnnotationXml, atom.Datalist, atom.Rp:
		return true
	case atom.Dialog:
		return !hasAttribute(element, "open")
	}
	folded := attribute(element, "hidden") == "until-found"
	return hasAttribute(element, "hidden") && !folded || hasStyle(element, "display", "none")
}

func among(elements ...atom.Atom) func(atom.Atom) bool {
	return func(element atom.Atom) bool { return slices.Contains(elements, element) }
}

var (
	// A frame wraps a whole page. Some pages hide those until a script has run.
	isFrame = among(atom.Html, atom.Head, atom.Body)
	// Emphasis may begin and end within a word or a number.
	isEmphasis = among(atom.B, atom.Strong, atom.I, atom.Em, atom.U, atom.Mark, atom.Font, atom.Wbr)
	isHeading  = among(atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	isVoid     = among(atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Param, atom.Source, atom.Track, atom.Wbr)
)

func isBlock(element atom.Atom) bool {
	switch element {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.Header,
		atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Search,
		atom.Section, atom.Summary, atom.Table, atom.Td, atom.Textarea, atom.Th, atom.Title, atom.Tr, atom.Ul, atom.Xmp:
		return true
	}
	return isHeading(element)
}

// iconName returns what an empty element stands for, such as a tick in a table or a row of stars.
func iconName(element *html.Node) string {
	if element.FirstChild != nil || !is(atom.I, atom.Span, atom.Div, atom.Svg)(element) {
		return ""
	}
	return cmp.Or(attribute(element, "aria-label"), attribute(element, "title"))
}

// tableRoles are how a page says that plain elements are a table.
var tableRoles = map[string]atom.Atom{
	"table": atom.Table, "grid": atom.Table, "rowgroup": atom.Tbody, "row": atom.Tr,
	"cell": atom.Td, "gridcell": atom.Td, "columnheader": atom.Th, "rowheader": atom.Th,
}

func hasAttribute(element *html.Node, name string) bool {
	return slices.ContainsFunc(element.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func attribute(element *html.Node, name string) string {
	for _, a := range element.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

// hasStyle reports whether an element's own style gives a property that value. Style sheets are not read.
func hasStyle(element *html.Node, property, value string) bool {
	for rule := range strings.SplitSeq(strings.ToLower(attribute(element, "style")), ";") {
		name, values, _ := strings.Cut(rule, ":")
		if strings.TrimSpace(name) == property && strings.Contains(values, value) {
			return true
		}
	}
	return false
}

// first returns the first node below root that passes the test, or nil.
func first(root *html.Node, test func(*html.Node) bool) *html.Node {
	for node := range root.Descendants() {
		if test(node) {
			return node
		}
	}
	return nil
}

func childrenThat(parent *html.Node, test func(*html.Node) bool) []*html.Node {
	return slices.DeleteFunc(slices.Collect(parent.ChildNodes()), func(child *html.Node) bool { return !test(child) })
}

func is(elements ...atom.Atom) func(*html.Node) bool {
	return func(node *html.Node) bool { return slices.Contains(elements, node.DataAtom) }
}

// wordsIn returns the first limit bytes of an element's words, on one line.
func wordsIn(element *html.Node, limit int) string {
	words := NewBuffer(limit)
	for node := range element.Descendants() {
		if words.Full() {
			break
		}
		text := attribute(node, "alt")
		if node.Type == html.TextNode {
			text = node.Data
		}
		for word := range strings.FieldsSeq(text) {
			words.add(word + " ")
		}
	}
	return strings.TrimSpace(words.text.String())
}
