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

// Page reads what a browser would show of an HTML file.
func Page(source *io.SectionReader, limit int) (Text, error) {
	out := newOutline(limit)
	return out.finish(writePage(out, source))
}

// pageReader follows tokens, because a page's tree takes many times its size.
type pageReader struct {
	out          *outline
	hiddenBy     string // the name of the element that hides what comes
	hiddenDepth  int
	preformatted int
	lists        []int // each open list's next number, or bulleted
	tables       int
	cellSpan     int // of the row's last cell
}

const bulleted = -1

func writePage(out *outline, source *io.SectionReader) error {
	decoded, err := decode(source, source.Size())
	if err != nil {
		return err
	}
	page := pageReader{out: out}
	tokens := html.NewTokenizer(decoded)
	var previous atom.Atom
	for !out.Full() {
		kind := tokens.Next()
		switch {
		case kind == html.ErrorToken && errors.Is(tokens.Err(), io.EOF):
			out.section("")
			return nil
		case kind == html.ErrorToken:
			return tokens.Err()
		case kind == html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // a book's <title/> or <script/> holds nothing
		case kind == html.TextToken && page.hiddenDepth > 0:
			continue
		}
		token := tokens.Token()
		if token.DataAtom == atom.A && previous == atom.A && kind == html.StartTagToken {
			out.softGap() // the links of a menu are parted only by their style
		}
		previous = token.DataAtom
		page.take(token)
	}
	return errFull
}

func (p *pageReader) take(token html.Token) {
	if p.hiddenDepth > 0 {
		if token.Data == p.hiddenBy && token.Type == html.StartTagToken {
			p.hiddenDepth++
		} else if token.Data == p.hiddenBy && token.Type == html.EndTagToken {
			p.hiddenDepth--
		}
		return
	}
	switch token.Type {
	case html.TextToken:
		if p.preformatted > 0 {
			p.out.write(token.Data)
		} else {
			p.out.flow(token.Data)
		}
	case html.StartTagToken:
		if isHidden(token) {
			p.hiddenBy, p.hiddenDepth = token.Data, 1
		} else {
			p.open(token)
		}
	case html.SelfClosingTagToken:
		p.open(token)
		p.close(token)
	case html.EndTagToken:
		p.close(token)
	}
}

func isHidden(token html.Token) bool {
	switch token.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes, atom.Svg, atom.Annotation, atom.Del:
		return true
	case atom.Div, atom.Span, atom.Section, atom.Nav, atom.Ul: // these are sure to have an end tag
		_, hidden := attribute(token, "hidden")
		style, _ := attribute(token, "style")
		return hidden || strings.Contains(strings.ReplaceAll(style, " ", ""), "display:none")
	}
	return false
}

func (p *pageReader) open(token html.Token) {
	if isBlock(token.DataAtom) {
		p.out.breakLine()
	}
	switch token.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		p.out.markHeading(int(token.Data[1] - '0'))
	case atom.Pre:
		p.preformatted++
	case atom.Ul:
		p.lists = append(p.lists, bulleted)
	case atom.Ol:
		p.lists = append(p.lists, numberAttribute(token, "start"))
	case atom.Li:
		p.startItem()
	case atom.Table:
		p.tables++
	case atom.Tr:
		p.endRows(p.tables - 1) // end tags are optional here
		p.out.startRow()
		p.cellSpan = 0
	case atom.Td, atom.Th:
		p.out.skipCells(p.cellSpan)
		p.cellSpan = numberAttribute(token, "colspan")
	case atom.Img:
		if description, _ := attribute(token, "alt"); description != "" { // the others are mostly ornaments
			p.out.picture(description)
		}
	case atom.Input:
		p.writeField(token)
	case atom.Sup:
		p.out.gap("^")
	}
}

func (p *pageReader) close(token html.Token) {
	switch token.DataAtom {
	case atom.Pre:
		p.preformatted = max(p.preformatted-1, 0)
	case atom.Ul, atom.Ol:
		p.lists = p.lists[:max(len(p.lists)-1, 0)]
	case atom.Table:
		p.tables = max(p.tables-1, 0)
		p.endRows(p.tables)
	case atom.Sup:
		p.out.space = strings.TrimSuffix(p.out.space, "^")
	case atom.Button, atom.Label:
		p.out.softGap()
	}
	if isBlock(token.DataAtom) {
		p.out.endParagraph()
	}
}

func (p *pageReader) writeField(token html.Token) {
	kind, _ := attribute(token, "type")
	value, _ := attribute(token, "value")
	switch kind {
	case "hidden", "password":
	case "checkbox", "radio":
		_, checked := attribute(token, "checked")
		p.out.flow(" " + checkBox(checked) + " ")
	default:
		p.out.flow(" " + value + " ")
	}
}

func (p *pageReader) endRows(left int) {
	for p.out.rowDepth > max(left, 0) {
		p.out.endRow()
	}
}

func (p *pageReader) startItem() {
	depth := len(p.lists) - 1
	if depth < 0 || p.lists[depth] == bulleted {
		p.out.markItem(depth, "-")
		return
	}
	p.out.markItem(depth, strconv.Itoa(p.lists[depth])+".")
	p.lists[depth]++
}

func isBlock(element atom.Atom) bool {
	switch element {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Dd, atom.Details, atom.Div, atom.Dl,
		atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5,
		atom.H6, atom.Header, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre,
		atom.Section, atom.Summary, atom.Table, atom.Textarea, atom.Title, atom.Ul:
		return true
	}
	return false
}

func attribute(token html.Token, name string) (value string, present bool) {
	for _, a := range token.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// numberAttribute is 1 unless the attribute says otherwise.
func numberAttribute(token html.Token, name string) int {
	value, _ := attribute(token, name)
	return max(numberOr(value, 1), 0)
}

func numberOr(text string, fallback int) int {
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return fallback
	}
	return int(number)
}
