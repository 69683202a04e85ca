package extract

import (
	"bytes"
	"cmp"
	"io"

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
			c.fail(writeChapter(out, a, name))
		}
	}
	return c.err
}

func writeChapter(out *outline, a *archive, name string) error {
	part, err := a.open(name)
	if err != nil {
		return err
	}
	page, err := io.ReadAll(part)
	if err != nil {
		return err
	}
	source := io.NewSectionReader(bytes.NewReader(page), 0, int64(len(page)))
	decoded, assumed := encoded{source: source, isPage: true, wanted: source.Size()}.decode()
	out.assumed = out.assumed || assumed
	root, ending := parsePage(decoded)
	return writeTree(out, root, ending)
}
