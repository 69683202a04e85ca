package extract

import (
	"bytes"
	"cmp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"lull/internal/document/fault"
)

const epubContainer = "META-INF/container.xml"

// writeBook writes an EPUB's chapters in the order of its spine.
func writeBook(out *outline, a *archive) error {
	var index string
	for container := a.cursor(epubContainer); container.seek("rootfile"); {
		index = cmp.Or(index, container.attribute("full-path"))
	}
	encrypted := map[string]bool{} // fonts may be, in a book that anyone can read
	for encryption := a.optionalCursor("META-INF/encryption.xml"); encryption.seek("CipherReference"); {
		encrypted[a.resolve("", encryption.attribute("URI"))] = true
	}

	files := map[string]string{}
	sheets := map[string]styleSheet{}
	c := a.cursor(index)
	for c.feeding(out) {
		switch c.opened {
		case "title", "creator":
			out.label(c.content())
			out.endParagraph()
		case "item":
			files[c.attribute("id")] = a.resolve(index, c.attribute("href"))
		case "itemref":
			name := files[c.attribute("idref")]
			if encrypted[name] {
				return fault.Protected
			}
			c.fail(writeChapter(out, a, name, sheets))
		}
	}
	return c.err
}

func writeChapter(out *outline, a *archive, name string, sheets map[string]styleSheet) error {
	page, err := a.read(name)
	if err != nil {
		return err
	}
	return writePage(out, page, Origin{}, linkedStyles(a, name, page, sheets))
}

// linkedStyles reads the style sheets that a chapter's head names, unless they are known.
func linkedStyles(a *archive, chapter string, page []byte, known map[string]styleSheet) (all styleSheet) {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken && len(all) < maxSelectors {
		tokens.NextIsNotRawText() // a book's <title/> holds nothing
		tag := tokens.Token()
		link := &html.Node{Attr: tag.Attr}
		if tag.DataAtom == atom.Body {
			break
		}
		if attribute(link, "rel") != "stylesheet" {
			continue
		}
		name := a.resolve(chapter, attribute(link, "href"))
		if _, ok := known[name]; !ok {
			rules, _ := a.read(name) // a book can be read without its styles
			known[name] = styleSheet{}.with(string(rules))
		}
		all = append(all, known[name]...)
	}
	return all
}

// writePage writes a page that is a part of another file.
func writePage(out *outline, page []byte, origin Origin, sheet styleSheet) error {
	source := sectionOf(page)
	decoded, assumed := encoded{source: source, origin: origin, isPage: true, wanted: source.Size()}.decode()
	out.assumed = out.assumed || assumed
	root, ending := parsePage(decoded, sheet)
	return writeTree(out, root, ending)
}
