package extract

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// StartsPage reports whether text opens as a whole HTML document does.
func StartsPage(text string) bool {
	tokens := html.NewTokenizer(strings.NewReader(text))
	for {
		tokens.Next()
		token := tokens.Token()
		switch token.Type {
		case html.CommentToken: // an XML declaration too
		case html.TextToken:
			if strings.TrimSpace(token.Data) != "" {
				return false
			}
		case html.DoctypeToken:
			return strings.HasPrefix(strings.ToLower(token.Data), "html")
		default:
			return token.DataAtom == atom.Html || token.DataAtom == atom.Head || token.DataAtom == atom.Meta
		}
	}
}

// Page reads what a browser would show of an HTML file. One from the web also
// gives its links, and if it is long, begins with its main part.
func Page(source *io.SectionReader, origin Origin, limit int) (Text, []Link, error) {
	return PageShownIn(source, origin, limit, limit)
}

// PageShownIn is Page for a caller that shows only so many bytes at first, and so takes a shorter page for long.
func PageShownIn(source *io.SectionReader, origin Origin, limit, shown int) (Text, []Link, error) {
	decoded, assumed := encoded{source: source, origin: origin, isPage: true, wanted: source.Size()}.decode()
	root, ending := parsePage(decoded, nil)
	write := func() (Text, error) {
		out := newOutline(limit)
		out.assumed = assumed
		return out.finish(writeTree(out, root, ending))
	}
	text, err := write()
	if err != nil || origin.Address == "" {
		return text, nil, err
	}
	menus := takeMenus(root)
	isWanted := func(*html.Node) bool { return true }
	isLong := len(text.Text) > shown/2 // its end may have to make room for the links
	if isLong {
		// The menus' links get only the room that the content leaves.
		if content, _ := write(); len(content.Text) > shown-shown/4 {
			beginning := content.Text[:min(len(content.Text), shown)]
			isWanted = func(link *html.Node) bool { return isOwnLink(link, menus, beginning) }
		}
	}
	root.AppendChild(menus)
	if isLong {
		text, err = write()
	}
	return text, linksIn(root, origin.Address, isWanted), err
}

// writeTree writes a page, given how its parsing ended.
func writeTree(out *outline, root *html.Node, ending error) error {
	page := pageWriter{out: out}
	page.children(root)
	out.section("")
	if errors.Is(ending, errFull) {
		out.cut = true
	}
	return ending
}

func numberOr(text string, fallback int) int {
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return fallback
	}
	return int(number)
}
