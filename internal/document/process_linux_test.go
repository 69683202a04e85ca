package document

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"lull/internal/document/fault"
)

func shell(script string) process {
	return process{path: "/bin/sh", arguments: []string{"-c", script}, maxOutput: 1000}
}

func TestAChildGetsNoSecrets(t *testing.T) {
	t.Setenv("TELEGRAM_BOT_TOKEN", "secret")
	got, err := shell("export -p").run(t.Context(), stored(t, ""))
	if err != nil || !strings.Contains(string(got.output), "LC_ALL") || strings.Contains(string(got.output), "secret") {
		t.Errorf("got %q, %v", got.output, err)
	}
}

func TestAChildThatWritesWithoutEndIsStopped(t *testing.T) {
	got, err := shell("while :; do echo more; done").run(t.Context(), stored(t, ""))
	if err != nil || !got.overflowed || len(got.output) != 1000 {
		t.Errorf("got %d bytes, %v", len(got.output), err)
	}
}

func TestAChildEndsWithItsContext(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var said []byte
	go func() {
		said, _ = os.ReadFile(pipe)
		cancel()
	}()
	_, err := shell("printf $$ >'"+pipe+"'; while :; do :; done").run(ctx, stored(t, ""))
	pid, _ := strconv.Atoi(string(said))
	if _, gone := os.Stat("/proc/" + string(said)); !errors.Is(err, context.Canceled) || pid == 0 || gone == nil {
		t.Errorf("got %v, and process %d may live", err, pid)
	}
}

func TestAChildThatTheServiceManagerStopsRunsAgain(t *testing.T) {
	mark := "'" + filepath.Join(t.TempDir(), "mark") + "'"
	got, err := shell("read line; [ -e "+mark+" ] || { : >"+mark+"; kill $$; }; printf $line").run(t.Context(), stored(t, "whole\n"))
	if err != nil || string(got.output) != "whole" {
		t.Errorf("got %q, %v", got.output, err)
	}
}

// endlessPDF draws an empty form a billion times.
func endlessPDF() string {
	const uses, depth = "/Resources<</XObject<</X %d 0 R>>>>", 9
	var pdf strings.Builder
	pdf.WriteString("%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n")
	fmt.Fprintf(&pdf, "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R"+uses+">>endobj\n", 5)
	for level := range depth + 1 {
		draws := strings.Repeat("/X Do ", 10*min(depth-level, 1))
		fmt.Fprintf(&pdf, "%d 0 obj<</Subtype/Form/BBox[0 0 9 9]"+uses+"/Length %d>>stream\n%s\nendstream endobj\n", level+4, level+5, len(draws), draws)
	}
	return pdf.String() + "trailer<</Root 1 0 R>>\n%%EOF\n"
}

func TestAPageHasLittleCPU(t *testing.T) {
	needPoppler(t)
	for name, test := range map[string]struct{ content, address string }{
		"attached HTML":      {content: "<html>" + strings.Repeat("<div>", 600) + "x" + strings.Repeat("</q>", 5<<20)},
		"a PDF from the web": {endlessPDF(), "https://example.com/"},
	} {
		r := NewReader()
		r.timeLimit, r.pageCPU = time.Hour, time.Second
		_, err := r.ReadFromWeb(t.Context(), stored(t, test.content), Origin{Address: test.address}, roomy)
		if why, ok := errors.AsType[*Unreadable](err); !ok || why.reason != fault.TooSlow {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAPDFThatUsesUpItsCPUKeepsItsFirstPages(t *testing.T) {
	needPoppler(t)
	const textPages = 20 // enough to fill the program's output buffer
	text := "BT /F 1 Tf 1 TL 0 90 Td " + strings.Repeat("(a line of ordinary words) ' ", 50) + "ET"
	pdf := strings.Replace(endlessPDF(), "/Count 1/Kids[", fmt.Sprintf("/Count %d/Kids[%s", textPages+1, strings.Repeat("50 0 R ", textPages)), 1)
	pdf = strings.Replace(pdf, "trailer", "50 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 51 0 R"+
		"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"+
		fmt.Sprintf("51 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer", len(text), text), 1)
	r := NewReader()
	r.timeLimit, r.pageCPU = time.Hour, time.Second
	got, err := r.ReadFromWeb(t.Context(), stored(t, pdf), Origin{Address: "https://example.com/"}, roomy)
	if err != nil || !strings.Contains(got.Text, "ordinary words") || got.Partial == nil {
		t.Errorf("got %.50q, with the note %q and the error %v", got.Text, got.Partial, err)
	}
}
