package extract

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/ledongthuc/pdf"
)

// Comments are a PDF's annotations, which poppler's programs do not list.
type Comments struct {
	OnPage map[int]string // by the page's number, from 1; each comment begins with a line end
	Unread bool           // there may be more
}

// commentReader walks a PDF's tree of pages.
type commentReader struct {
	Comments
	page, room int
}

// PDFComments reads about limit bytes of comments.
func PDFComments(source *io.SectionReader, limit int) (found Comments) {
	r := commentReader{Comments: Comments{OnPage: map[int]string{}}, room: limit}
	defer func() {
		if recover() != nil { // the library reports damage so
			found = Comments{OnPage: r.OnPage, Unread: mayHaveComments(source)}
		}
	}()
	file, err := pdf.NewReader(source, source.Size())
	if err != nil {
		return Comments{Unread: mayHaveComments(source)}
	}
	r.readPages(file.Trailer().Key("Root").Key("Pages"), 0)
	return r.Comments
}

// mayHaveComments looks for a list of annotations, and for packed objects that could hide one.
func mayHaveComments(source *io.SectionReader) bool {
	const overlap = 8
	block := make([]byte, 64<<10)
	for offset := int64(0); offset < source.Size(); offset += int64(len(block) - overlap) {
		n, _ := source.ReadAt(block, offset) // a short block is the last
		if bytes.Contains(block[:n], []byte("/Annots")) || bytes.Contains(block[:n], []byte("/ObjStm")) {
			return true
		}
	}
	return false
}

func (r *commentReader) readPages(node pdf.Value, depth int) {
	kids := node.Key("Kids")
	if kids.IsNull() {
		r.page++
		r.readPage(node.Key("Annots"))
	}
	r.Unread = r.Unread || depth == maxDepth // the tree is a circle
	for i := 0; i < kids.Len() && !r.Unread; i++ {
		r.readPages(kids.Index(i), depth+1)
	}
}

func (r *commentReader) readPage(annotations pdf.Value) {
	lines := NewBuffer(r.room)
	for i := 0; i < annotations.Len() && !lines.Full(); i++ {
		if line := commentLine(annotations.Index(i)); line != "" {
			lines.add("\n" + line)
		}
	}
	if lines.text.Len() > 0 {
		r.OnPage[r.page] = lines.text.String()
	}
	r.room -= lines.text.Len()
	r.Unread = lines.Full()
}

// commentLine is empty for what is no comment, and for what poppler gives with the page's text.
func commentLine(annotation pdf.Value) string {
	const hidden = 2 // a bit of the flags
	kind, bare := "comment", ""
	switch annotation.Key("Subtype").Name() {
	case "Link", "Widget", "Popup", "FreeText":
		return ""
	case "StrikeOut":
		bare = "some text on this page is struck out"
		kind = "comment on struck-out text"
	case "Caret":
		kind = "text to insert"
	case "Highlight":
		kind = "comment on highlighted text"
	case "FileAttachment":
		bare = "attached file, not read"
		kind = bare
	}
	words := oneLineOf(annotation.Key("Contents"))
	switch author := oneLineOf(annotation.Key("T")); {
	case annotation.Key("F").Int64()&hidden != 0, cmp.Or(words, bare) == "":
		return ""
	case words == "":
		return "[" + bare + "]"
	case author != "":
		words = author + ": " + words
	}
	return "[" + kind + "] " + words
}

func oneLineOf(value pdf.Value) string {
	text, isUTF8 := strings.CutPrefix(value.RawString(), string(byteOrderMark))
	if !isUTF8 {
		text = value.Text()
	}
	return strings.Join(strings.Fields(text), " ")
}
