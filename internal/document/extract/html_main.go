package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	proseBytes    = 200
	menuDensity   = 5  // an element before the content is a menu if it has more than 1 byte in links for this many outside them
	longMenu      = 20 // choices
	menuItemBytes = 30 // on average; a shop's products and a paper's headlines are longer
)

// takeMenus moves menus and navigation into an element for the end of a page, so that a cut drops them before the content.
func takeMenus(root *html.Node) *html.Node {
	main := first(root, func(node *html.Node) bool { return node.DataAtom == atom.Main || attribute(node, "role") == "main" })
	part := cmp.Or(main, root)
	start := cmp.Or(firstInMatter(part, is(atom.H1)), firstInMatter(part, isProse), firstInMatter(part, is(atom.H2)), main)
	moved := append(menusAfter(start), menusBefore(start, main)...)
	end := &html.Node{Type: html.ElementNode, DataAtom: atom.Div}
	for _, node := range moved {
		move(node, end)
	}
	for _, node := range outermost(root, isNavigation) {
		move(node, end)
	}
	return end
}

func isNavigation(node *html.Node) bool {
	return node.DataAtom == atom.Nav || attribute(node, "role") == "navigation"
}

func isBesideMatter(node *html.Node) bool {
	return isNavigation(node) || is(atom.Aside, atom.Dialog, atom.Footer)(node) || strings.HasSuffix(attribute(node, "role"), "dialog")
}

func isProse(node *html.Node) bool {
	return len(strings.TrimSpace(node.Data)) > proseBytes || node.DataAtom == atom.P && len(wordsIn(node, 2*proseBytes)) > proseBytes
}

func firstInMatter(part *html.Node, test func(*html.Node) bool) *html.Node {
	found := outermost(part, func(node *html.Node) bool { return isBesideMatter(node) || test(node) })
	if i := slices.IndexFunc(found, test); i >= 0 {
		return found[i]
	}
	return nil
}

// outermost returns the nodes from this one down that pass the test, and does not look into them.
func outermost(node *html.Node, test func(*html.Node) bool) (found []*html.Node) {
	if test(node) {
		return []*html.Node{node}
	}
	for child := range node.ChildNodes() {
		found = append(found, outermost(child, test)...)
	}
	return found
}

// menusBefore returns what precedes the main part or the article, and the menus that precede the start within it.
func menusBefore(start, main *html.Node) (menus []*html.Node) {
	outside := false
	for node := start; node != nil; node = node.Parent {
		outside = outside || node == main || node.DataAtom == atom.Article && start.DataAtom == atom.H1
		for before := node.PrevSibling; before != nil; before = before.PrevSibling {
			count := countText(before)
			isMenu := outside && before.DataAtom != atom.Title || count.inChoices*menuDensity > count.other
			found := outermost(before, func(inner *html.Node) bool {
				// Only whole blocks move. Inline text may belong to its line, and moving a cell or an item would shift the others.
				isWhole := isBlock(inner.DataAtom) && !is(atom.Td, atom.Th, atom.Tr, atom.Li)(inner)
				return isBesideMatter(inner) || isMenu && (inner == before && isWhole || isLongMenu(inner))
			})
			slices.Reverse(found)
			menus = append(menus, found...)
		}
	}
	slices.Reverse(menus)
	return menus
}

// menusAfter returns the long menus between a heading and the next one or the first prose.
func menusAfter(start *html.Node) (menus []*html.Node) {
	for node := start; node != nil && isHeading(start.DataAtom); node = node.Parent {
		for after := node.NextSibling; after != nil; after = after.NextSibling {
			for _, found := range outermost(after, func(inner *html.Node) bool { return isBesideMatter(inner) || isMatter(inner) || isLongMenu(inner) }) {
				if isMatter(found) {
					return menus
				}
				if isLongMenu(found) {
					menus = append(menus, found)
				}
			}
		}
	}
	return menus
}

// isMatter reports whether a node is content. A table's heading counts, so that no value is moved out of its table.
func isMatter(node *html.Node) bool { return is(atom.H1, atom.H2, atom.Th)(node) || isProse(node) }

// isLongMenu reports whether a node holds many short choices and little else.
func isLongMenu(node *html.Node) bool {
	if is(atom.Tr, atom.Li)(node) {
		return false
	}
	count := countText(node)
	return count.choices >= longMenu && count.inChoices < count.choices*menuItemBytes &&
		count.inChoices > count.other*menuDensity && (isNavigation(node) || first(node, isMatter) == nil)
}

// textCount has the number of links, options and labels, and the bytes of text in them and outside them.
type textCount struct{ choices, inChoices, other int }

func countText(node *html.Node) (sum textCount) {
	if node.Type == html.TextNode {
		return textCount{other: len(strings.TrimSpace(node.Data))}
	}
	for child := range node.ChildNodes() {
		count := countText(child)
		sum = textCount{sum.choices + count.choices, sum.inChoices + count.inChoices, sum.other + count.other}
	}
	if is(atom.A, atom.Option, atom.Label)(node) {
		return textCount{choices: 1, inChoices: sum.inChoices + sum.other}
	}
	return sum
}

// move puts a node at the end. It leaves an empty element behind, which keeps a cell's column and separates the words around it.
func move(node, end *html.Node) {
	place := &html.Node{Type: html.ElementNode, DataAtom: atom.Br}
	if node.DataAtom == atom.Td {
		place.DataAtom, place.Attr = atom.Td, node.Attr
	}
	node.Parent.InsertBefore(place, node)
	node.Parent.RemoveChild(node)
	end.AppendChild(node)
	if !isBlock(node.DataAtom) {
		end.AppendChild(&html.Node{Type: html.ElementNode, DataAtom: atom.Br})
	}
}
