// The race detector's own memory counts against the child's cap, and the detector then ends the child in its own way.
//go:build !race

package document

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"lull/internal/calculate"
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

func TestAGreedyScriptGetsAShortError(t *testing.T) {
	for code, want := range map[string]string{
		"x = []\nfor i in range(1000000000): x.append('a' * 1000000)": "too much memory",
		"len([0] * 100000000)":      "too much memory",
		"while True: print('more')": "printed more than",
	} {
		_, err := NewReader().Calculate(t.Context(), t.TempDir(), calculate.Script{Code: code})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", code, err)
		}
	}
}
