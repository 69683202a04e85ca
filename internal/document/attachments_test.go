package document

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"
)

// mailWith builds a mail from pairs of an attachment's name and content.
func mailWith(pairs ...string) string {
	var file strings.Builder
	file.WriteString("Subject: Post\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n")
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&file, "--b\nContent-Type: application/octet-stream; name=%q\nContent-Transfer-Encoding: base64\n\n%s\n",
			pairs[i], base64.StdEncoding.EncodeToString([]byte(pairs[i+1])))
	}
	return file.String() + "--b--\n"
}

func expectAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}

func TestAttachmentsAreReadByTheirContent(t *testing.T) {
	invitation := "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Tea\nDTSTART:20010102T100000Z\nEND:VEVENT\nEND:VCALENDAR"
	photo := greyJPEG(t, 8, 8)
	file := mailWith("old.rtf", `{\rtf1 x}`, "forwarded", mailWith("tea.pdf", invitation), "a.jpg", photo, "b.jpg", photo, "card", "BEGIN:VCARD\nFN:Bo\nEND:VCARD")
	got := mustRead(t, file, Limits{TextBytes: 4000, Pictures: 1, Now: time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC), Zone: "Asia/Tokyo"})
	expectAll(t, got.Text, "Hello", `[attachment "old.rtf", not read: It is an RTF file. Save it as`, "days:\n- Tue 2001-01-02 19:00 Tea\n[end of \"tea.pdf\"]",
		`"a.jpg": shown as a picture`, `"b.jpg", not read: I have no room`, "Contact: Bo")
	expectAll(t, got.Partial.String(), "“old.rtf”", "“b.jpg”", "on its own")
	if len(got.Pictures) != 1 || got.Photo {
		t.Errorf("got %d pictures, and Photo is %v", len(got.Pictures), got.Photo)
	}
}

func TestAnAttachedPDFIsReadOrNamedWithTheWayOut(t *testing.T) {
	needPoppler(t)
	file := mailWith("bill.pdf", pdfOf("", textAt(50, 700, "Total 42 EUR")))
	got := mustRead(t, file, roomy)
	expectAll(t, got.Text, "[attachment \"bill.pdf\"]\nTotal 42 EUR")
	if got.Partial != nil {
		t.Errorf("got %v", got.Partial)
	}
	hidePoppler(t)
	expectAll(t, mustRead(t, file, roomy).Text, "Hello", `"bill.pdf", not read: To read PDFs`)
}

func TestAMailThatIsCutStillNamesItsAttachments(t *testing.T) {
	got := mustRead(t, mailWith("long", strings.Repeat("word ", 200), "last", "x"), Limits{TextBytes: 300})
	expectAll(t, got.Text, "Attached: last", "word word")
	if len(got.Text) > 300 || got.Partial == nil {
		t.Errorf("got %d bytes and the notice %v", len(got.Text), got.Partial)
	}
}

func TestMailThatIsNestedWithoutEndIsReadInPart(t *testing.T) {
	got := mustRead(t, strings.Repeat("MIME-Version: 1.0\nContent-Type: message/rfc822\n\n", 2*maxAttachments), roomy)
	expectAll(t, got.Text, "not read: I have no room")
}
