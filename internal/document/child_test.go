// The race detector's own memory counts against the child's cap, and the detector then ends the child in its own way.
//go:build !race

package document

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestAFileThatNeedsTooMuchMemoryEndsOnlyTheChild(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	part, _ := archive.Create("content.xml")
	_, _ = io.WriteString(part, "<body><p"+strings.Repeat(` a=""`, 3<<20)+">text</p></body>") // a parser holds them all
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	expectRefusal(t, NewReader(), packed.String(), roomy, "too large")
}
