package document

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"strings"
	"testing"
)

var roomy = Limits{TextBytes: 64 << 10, Pictures: 4}

// stored returns a file as a download leaves it: without a name, and at its end.
func stored(t testing.TB, content string) *os.File {
	t.Helper()
	file, remove, err := NewReader().TempFile(t.Context(), t.TempDir(), 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(remove)
	if _, err := file.WriteString(content); err != nil {
		t.Fatal(err)
	}
	return file
}

func mustRead(t *testing.T, content string, limits Limits) Content {
	t.Helper()
	read, err := NewReader().Read(t.Context(), stored(t, content), "notes", limits)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func expectRefusal(t *testing.T, r *Reader, content string, limits Limits, words string) {
	t.Helper()
	_, err := r.Read(t.Context(), stored(t, content), "notes", limits)
	if _, ok := errors.AsType[*Unreadable](err); !ok || !strings.Contains(err.Error(), words) || !strings.Contains(err.Error(), "“notes”") {
		t.Errorf("got %v; want a refusal that names the file and says %q", err, words)
	}
}

func needPoppler(t *testing.T) {
	t.Helper()
	if len(MissingPDFPrograms()) == 0 {
		return
	}
	if os.Getenv("LULL_TEST_REQUIRE_TOOLS") != "" {
		t.Fatal("poppler-utils is not installed")
	}
	t.Skip("poppler-utils is not installed")
}

// hidePoppler empties the PATH. An emulator keeps its whole path, so that the child still starts.
func hidePoppler(t *testing.T) {
	t.Helper()
	if emulator, options, _ := strings.Cut(os.Getenv(emulatorVariable), " "); emulator != "" {
		path, _ := exec.LookPath(emulator)
		t.Setenv(emulatorVariable, path+" "+options)
	}
	t.Setenv("PATH", t.TempDir())
}

func greyJPEG(t testing.TB, width, height int) string {
	t.Helper()
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height)), nil); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}

// scanned is a page's drawing of a picture that fills it.
var scanned = "q 600 0 0 800 0 0 cm BI /W 400 /H 400 /BPC 1 /CS /G ID " + strings.Repeat("U", 400*400/8) + " EI Q\n"

func textAt(x, y int, text string) string {
	return fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET\n", x, y, text)
}

// pdfOf builds a PDF from each page's drawing, with more entries for its trailer. A page's annotations may follow its drawing.
func pdfOf(trailer string, pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	var kids strings.Builder
	for _, page := range pages {
		page, annotations, _ := strings.Cut(page, "/Annots")
		if annotations != "" {
			annotations = "/Annots" + annotations
		}
		objects = append(objects, fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(page), page))
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R%s>>", len(objects), annotations))
		fmt.Fprintf(&kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids.String())
	var file, index strings.Builder
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&index, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(&file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, index.String(), trailer, file.Len())
	return file.String()
}
