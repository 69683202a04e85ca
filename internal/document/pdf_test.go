package document

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
)

func folded(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestPDFTablesAreReadByRowAndProseByColumn(t *testing.T) {
	needPoppler(t)
	table := textAt(50, 700, "Tea") + textAt(50, 685, "Milk") + textAt(300, 700, "3.50") + textAt(300, 685, "1.20")
	var columns, want strings.Builder
	for x, side := range []string{"left", "right"} {
		for row := range 6 {
			columns.WriteString(textAt(50+270*x, 700-12*row, fmt.Sprintf("ning text on the %s, in line %d of run-", side, row)))
			fmt.Fprintf(&want, "ning text on the %s, in line %d of run", side, row)
		}
	}
	got := mustRead(t, pdfOf("", table, columns.String()), roomy)
	if want := "[page 1] Tea 3.50 Milk 1.20 [page 2] " + want.String() + "-"; folded(got.Text) != want || got.Partial != nil || got.Pictures != nil {
		t.Errorf("got %q, %q; want %q", got.Text, got.Partial, want)
	}
}

func TestScannedPagesBecomePictures(t *testing.T) {
	needPoppler(t)
	file := pdfOf("", textAt(50, 700, "Cover"), "", scanned+textAt(50, 20, "Scanned with an app"), scanned, scanned)
	got := mustRead(t, file, Limits{TextBytes: 1000, Pictures: 1})
	want := "[page 1] Cover [page 3: shown as a picture] Scanned with an app [from page 4: scanned, and not read]"
	if folded(got.Text) != want || len(got.Pictures) != 1 || got.Photo {
		t.Fatalf("got %q and %d pictures", got.Text, len(got.Pictures))
	}
	if !strings.Contains(got.Partial.String(), "2 scanned pages, starting with page 4") {
		t.Errorf("got %q", got.Partial)
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(got.Pictures[0].Data))
	if err != nil || config.Height < 1500 || config.Height > 1568 || len(got.Pictures[0].Data) > MaxPictureBytes {
		t.Errorf("got %d pixels, %v", config.Height, err)
	}
}

func TestDrawnLettersAreShownAndEmptyPagesAreNot(t *testing.T) {
	needPoppler(t)
	got := mustRead(t, pdfOf("", "", "50 700 5 10 re f"), Limits{TextBytes: 1000, Pictures: 1})
	if got.Text != "[page 2: shown as a picture]" || len(got.Pictures) != 1 || got.Partial != nil {
		t.Errorf("got %q, %q", got.Text, got.Partial)
	}
}

func TestALongPDFSaysWhereItStopped(t *testing.T) {
	needPoppler(t)
	got := mustRead(t, pdfOf("", slices.Repeat([]string{textAt(50, 700, "Twenty bytes of text")}, 9)...), Limits{TextBytes: 75})
	if len(got.Text) > 75 || !strings.Contains(got.Partial.String(), "page 3 of 9") {
		t.Errorf("got %q, %q", got.Text, got.Partial)
	}
}

func TestUnreadablePDFs(t *testing.T) {
	needPoppler(t)
	key := strings.Repeat("ab", 32)
	locked := "/ID[<ab><ab>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<" + key + ">/U<" + key + ">>>"
	expectRefusal(t, NewReader(), pdfOf(locked, "x"), roomy, "password")
	expectRefusal(t, NewReader(), pdfOf("", "x")[:40], roomy, "damaged")
	expectRefusal(t, NewReader(), pdfOf("", make([]string, maxPages+1)...), roomy, "too many pages")
	expectRefusal(t, NewReader(), pdfOf("", "", ""), roomy, "no text")
	expectRefusal(t, NewReader(), pdfOf("", scanned), Limits{TextBytes: 1000}, "scan")
}

func TestWithoutPopplerTheNoticeSaysWhatToInstall(t *testing.T) {
	hidePoppler(t)
	expectRefusal(t, NewReader(), pdfOf("", "x"), roomy, "poppler-utils")
}
