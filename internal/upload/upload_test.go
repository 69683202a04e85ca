package upload

import (
	"io"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

func TestName(t *testing.T) {
	for name, want := range map[string]string{
		"plan.csv": "plan-2.csv", "../../plan.csv": "plan-2.csv", `C:\x\Größe.txt`: "Größe-2.txt", ".bashrc": "bashrc-2",
		"": "document-2", "..": "document-2", "a\r\n\"b\u202e.txt": "a___b_-2.txt",
		strings.Repeat("é", 200) + ".md": strings.Repeat("é", 75) + "-2.md", "a." + strings.Repeat("b", 300): "a." + strings.Repeat("b", 148) + "-2",
	} {
		if got := Name(&contract.Upload{Kind: contract.Document, Name: name}, "-2"); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

func TestOnlyAFormThatWasReadToItsEndIsUnsure(t *testing.T) {
	for left, want := range map[int64]failure.Class{0: failure.Unsure, 1: failure.Retryable} {
		form := NewForm(nil, "file", "a", &contract.Upload{Data: []byte("content")})
		_, _ = io.CopyN(io.Discard, form, form.size-left)
		if got := failure.From(form.Finish(&failure.Error{Class: failure.Unsure}), "").Class; got != want {
			t.Errorf("with %d bytes left the class is %s, want %s", left, got, want)
		}
		if n, _ := form.Read(make([]byte, 1)); n > 0 {
			t.Error("the form can still be completed after its verdict")
		}
	}
}

func TestALargeFormIsNotCopiedAndHasTime(t *testing.T) {
	file := &contract.Upload{Data: make([]byte, 10<<20)}
	form := NewForm(nil, "file", "a", file)
	file.Data[0] = '~'
	if body, _ := io.ReadAll(form); !strings.Contains(string(body), "~") || int64(len(body)) != form.size {
		t.Errorf("read %d bytes of %d, or a copy of the file", len(body), form.size)
	}
	if form.Timeout() < 11*time.Minute {
		t.Errorf("10 MiB get %v, too little at 128 kbit/s", form.Timeout())
	}
}
