package document

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"lull/internal/document/extract"
)

func TestALayoutKeepsOnlyThePaddingThatPlacesAValue(t *testing.T) {
	for page, want := range map[string]string{
		"Name          Price\nGreen tea      3.50\n":                              "Name  Price\nGreen tea  3.50",
		"Day        In        Out\n\nMon        5\n\n\nTue                  7\n":  "Day  In  Out\n\nMon  5\n\nTue      7",
		"Größe        In        Out\nS            1\n                       2\n":  "Größe  In  Out\nS      1\n           2",
		"a          b\nc          d\n\n                              Title\nText": "a  b\nc  d\n\n        Title\nText",
		"a          b\nc          d\n           e\n\nFirst name          Ann\n":   "a  b\nc  d\n   e\n\nFirst name  Ann",
	} {
		if got := tighten(page); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestEveryPageOfALongPDFKeepsItsNumber(t *testing.T) {
	needPoppler(t)
	var pages, want []string
	for page := 1; page <= 70; page++ {
		pages = append(pages, textAt(50, 700, fmt.Sprint("Text ", page)))
		want = append(want, fmt.Sprintf("[page %d]\nText %[1]d", page))
	}
	if got := mustRead(t, pdfOf("", pages...), Limits{TextBytes: 5 << 20}); got.Text != strings.Join(want, "\n") || got.Partial != nil {
		t.Errorf("got %q, %q", got.Text, got.Partial)
	}
}

var commented = pdfOf("", textAt(50, 700, "One"), textAt(50, 700, "Two")+"/Annots["+
	"<</Subtype/Text/Rect[0 0 9 9]/T(Ann)/Contents<FEFF00E9000D0061>>><</Subtype/Link/Rect[0 0 9 9]/Contents(Home)>>"+
	"<</Subtype/Text/Rect[0 0 9 9]/F 2/Contents(Hidden)>><</Subtype/StrikeOut/Rect[0 0 9 9]>>]")

const commentedText = "[page 1]\nOne\n[page 2]\nTwo\n[comment] Ann: é a\n[some text on this page is struck out]"

func commentsIn(file string) extract.Comments {
	return extract.PDFComments(io.NewSectionReader(strings.NewReader(file), 0, int64(len(file))), roomy.TextBytes)
}

func TestCommentsFollowTheirPageOrAreSaidToBeUnread(t *testing.T) {
	needPoppler(t)
	for file, want := range map[string]string{
		commented: commentedText,
		strings.Replace(commented, "startxref", "", 1): "[This file may have comments, which were not read.]\n[page 1]\nOne\n[page 2]\nTwo",
	} {
		got, err := readPDF(t.Context(), poppler{file: stored(t, file), comments: commentsIn(file)}, roomy)
		if err != nil || got.Text != want {
			t.Errorf("got %q, %v; want %q", got.Text, err, want)
		}
	}
}
