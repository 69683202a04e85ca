package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A menu has a byte in links for every so many outside them.
const menuDensity = 5

// putMainFirst moves a page's menus to its end, so that a cut takes those first.
// They are what the page calls so, what precedes the part that it calls main,
// and what is rich in links before its first heading or prose.
func putMainFirst(root *html.Node) {
	menus := map[*html.Node]bool{}
	main := first(root, func(node *html.Node) bool { return node.DataAtom == atom.Main || attribute(node, "role") == "main" })
	outsideMain := false
	for node := cmp.Or(startOfMatter(cmp.Or(main, root)), main); node != nil; node = node.Parent {
		outsideMain = outsideMain || node == main
		for before := node.PrevSibling; before != nil; before = before.PrevSibling {
			linked, unlinked := countText(before)
			menus[before] = linked*menuDensity > unlinked || outsideMain && before.DataAtom != atom.Title
		}
	}
	end := &html.Node{Type: html.ElementNode, DataAtom: atom.Div}
	moveMenus(root, menus, end)
	root.AppendChild(end)
}

// startOfMatter returns the first top heading, or else the first prose, or nil.
func startOfMatter(part *html.Node) *html.Node {
	const proseBytes = 200
	prose := first(part, func(node *html.Node) bool { return len(strings.TrimSpace(node.Data)) > proseBytes })
	return cmp.Or(first(part, is(atom.H1)), prose)
}

// countText returns how many bytes of a node's text are in links, and how many are not.
func countText(node *html.Node) (linked, unlinked int) {
	if node.Type == html.TextNode {
		return 0, len(strings.TrimSpace(node.Data))
	}
	for child := range node.ChildNodes() {
		childLinked, childUnlinked := countText(child)
		linked, unlinked = linked+childLinked, unlinked+childUnlinked
	}
	if node.DataAtom == atom.A {
		return linked + unlinked, 0
	}
	return linked, unlinked
}

// moveMenus moves only whole blocks, and none on which another's column or number depends.
func moveMenus(parent *html.Node, menus map[*html.Node]bool, end *html.Node) {
	for _, node := range slices.Collect(parent.ChildNodes()) {
		isMenu := menus[node] || node.DataAtom == atom.Nav || attribute(node, "role") == "navigation"
		if !isMenu || !isBlock(node.DataAtom) || is(atom.Td, atom.Th, atom.Tr, atom.Li)(node) {
			moveMenus(node, menus, end)
			continue
		}
		parent.InsertBefore(&html.Node{Type: html.ElementNode, DataAtom: atom.Br}, node)
		parent.RemoveChild(node)
		end.AppendChild(node)
	}
}
