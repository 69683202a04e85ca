package document

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"lull/internal/document/extract"
)

func TestAChildReadsAPDFsComments(t *testing.T) {
	needPoppler(t)
	if got := mustRead(t, commented, roomy); got.Text != commentedText {
		t.Errorf("got %q", got.Text)
	}
}

func FuzzPDFComments(f *testing.F) {
	const room = 200
	f.Add(commented)
	f.Fuzz(func(t *testing.T, file string) {
		size := 0
		for page, text := range extract.PDFComments(io.NewSectionReader(strings.NewReader(file), 0, int64(len(file))), room).OnPage {
			if size += len(text); page < 1 || size > room || !utf8.ValidString(text) {
				t.Errorf("page %d has %q", page, text)
			}
		}
	})
}
