package document

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"lull/internal/document/extract"
	"lull/internal/share"
)

func TestTextAsPeopleSaveIt(t *testing.T) {
	late := strings.Repeat("a", 2*headBytes)
	for name, test := range map[string]struct{ file, want string }{
		"UTF-8 with a mark":    {"\ufeffcafé\r\nolé\r\n", "café\nolé"},
		"an old Mac's lines":   {"a\rb", "a\nb"},
		"Windows-1252":         {"\x93caf\xe9\x94", "“café”"},
		"UTF-16, low first":    {"\xff\xfea\x00\r\x00\n\x00\xe9\x00", "a\né"},
		"UTF-16, high first":   {"\xfe\xff\x00a\x00;\x00\xe9", "a;é"},
		"UTF-8, late":          {late + "é", late + "é"},
		"Windows-1252, late":   {late + "\xe9", late + "é"},
		"a picture's letters":  {"BMW,2019", "BMW,2019"},
		"a stray zero":         {"one\x00 two", "one two"},
		"about PDFs":           {"They start with %PDF-1.4", "They start with %PDF-1.4"},
		"Markdown after a tag": {"<p>Logo</p>\n\n# Title", "<p>Logo</p>\n\n# Title"},
		"a page":               {"<!-- saved -->\n<!DOCTYPE html><p>caf\xe9</p>tail", "café\ntail"},
		"part of a page":       {"<h1>One</h1><p>two</p>\n", "# One\ntwo"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := mustRead(t, test.file, roomy); got.Text != test.want || got.Partial != nil {
				t.Errorf("got %q, %q; want %q", got.Text, got.Partial, test.want)
			}
		})
	}
}

func TestLongTextIsCutAndSaysSo(t *testing.T) {
	for _, file := range []string{"ééééé", "<html>ééééé"} {
		got := mustRead(t, file, Limits{TextBytes: 7})
		if got.Text != "ééé" || !strings.Contains(got.Partial.String(), "3 characters") || !strings.Contains(got.Partial.String(), "notes") {
			t.Errorf("got %q, %q", got.Text, got.Partial)
		}
	}
	if got := mustRead(t, "fits\r\n\r\n", Limits{TextBytes: 4}); got.Partial != nil {
		t.Errorf("only blank lines were left out, but got %q", got.Partial)
	}
}

func mp4(handlers ...string) string {
	box := func(name, content string) string {
		return "\x00\x00\x00" + string([]byte{byte(8 + len(content))}) + name + content
	}
	var tracks strings.Builder
	for _, handler := range handlers {
		tracks.WriteString(box("trak", box("mdia", box("hdlr", strings.Repeat("\x00", 8)+handler))))
	}
	return box("ftyp", "mp42\x00\x00\x00\x00") + box("mdat", "data") + box("moov", tracks.String())
}

func TestSoundIsLeftToTheCaller(t *testing.T) {
	for want, file := range map[string]string{
		"ogg": "OggS\x00\x02OpusHead", "mp3": "ID3\x04\x00", "wav": "RIFF\x00\x00\x00\x00WAVEfmt ", "flac": "fLaC\x00",
		"m4a": mp4("soun"), "webm": "\x1a\x45\xdf\xa3\x01A_OPUS",
	} {
		if got := mustRead(t, file, Limits{}); got.Audio != want {
			t.Errorf("got %q; want %q", got.Audio, want)
		}
	}
}

func TestEachRefusalHasItsOwnReason(t *testing.T) {
	photo := greyJPEG(t, 64, 64)
	for _, test := range []struct{ file, words string }{
		{"", "empty"},
		{" \r\n", "empty"},
		{"<html><script>app()</script></html>", "no text"},
		{`{\rtf1\ansi hello}`, "RTF"},
		{"\xd0\xcf\x11\xe0\x00", "DOCX"},
		{"\xd0\xcf\x11\xe0" + strings.Join(strings.Split("EncryptedPackage", ""), "\x00") + "\x00", "password"},
		{"\x1f\x8b\x08\x00", "Unpack"},
		{"PK\x03\x04\x00 cut short", "damaged"},
		{photo[:len(photo)-20], "damaged"},
		{"GIF89a\xff\xff\xff\xff\x00\x00\x00", "pixels"},
		{"\x00\x00\x00\x18ftypheic", "JPEG"},
		{mp4("soun", "vide"), "video"},
		{"\x7fELF\x02\x01\x01\x00", "format"},
	} {
		expectRefusal(t, NewReader(), test.file, roomy, test.words)
	}
	expectRefusal(t, NewReader(), photo, Limits{}, "no room")
	expectRefusal(t, NewReader(), "text", Limits{}, "no room")
}

func TestANameIsShownShortAndOnOneLine(t *testing.T) {
	_, err := NewReader().Read(t.Context(), stored(t, ""), "a\n\u202e%d"+strings.Repeat("é", 5000)+".txt", roomy)
	if text := err.Error(); len(text) > 300 || !strings.Contains(text, "“a %dé") || !strings.Contains(text, ".txt”") {
		t.Errorf("got %q", text)
	}
	_, err = NewReader().Read(t.Context(), stored(t, "\xff\xd8\xff\x00"), "", roomy)
	if !strings.Contains(err.Error(), "your picture") {
		t.Errorf("got %q", err)
	}
}

func TestAPhotoIsScaledInTheChild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // as the bot's own tests run it
		got := mustRead(t, greyJPEG(t, 2000, 100), roomy)
		if !got.Photo || len(got.Pictures) != 1 {
			t.Fatalf("got %+v", got)
		}
		config, format, err := image.DecodeConfig(bytes.NewReader(got.Pictures[0].Data))
		if err != nil || "image/"+format != got.Pictures[0].MediaType || config.Width != 1568 || config.Height != 78 {
			t.Errorf("got %s of %d by %d, %v", format, config.Width, config.Height, err)
		}
	})
}

func TestTimeIsLimited(t *testing.T) {
	r := NewReader()
	r.timeLimit = time.Nanosecond
	expectRefusal(t, r, "<html>text", roomy, "too long")
}

func TestWaitingForTheChild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := NewReader()
		ann := share.For(t.Context(), share.Who{Chat: "ann", Person: "ann"})
		release, _ := r.child.Take(ann, 1)
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := r.Read(impatient, stored(t, "plain"), "", roomy); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v; want the context's error", err)
		}

		order := make(chan string)
		for i, word := range []string{"second", "third", "first"} {
			ctx := []context.Context{ann, ann, t.Context()}[i]
			file := stored(t, "<html>"+word)
			go func() {
				content, _ := r.Read(ctx, file, "", roomy)
				order <- content.Text
			}()
			synctest.Wait()
		}
		time.Sleep(2 * timeLimit) // waiting does not count against a file
		release()
		if got := <-order + " " + <-order + " " + <-order; got != "first second third" {
			t.Errorf("got %q", got)
		}
	})
}

func TestTempFileLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	file, remove, err := NewReader().TempFile(t.Context(), dir, 1)
	if err != nil {
		t.Fatal(err)
	}
	remove()
	left, _ := os.ReadDir(dir)
	if _, err := file.WriteString("late"); err == nil || len(left) > 0 {
		t.Errorf("got %v and the files %v", err, left)
	}
}

func FuzzIdentify(f *testing.F) {
	for _, seed := range []string{mp4("soun"), "\xff\xfea\x00", "<!-- --><html>", "\xd0\xcf\x11\xe0\x00", "caf\xe9\r\n"} {
		f.Add(seed, uint8(5))
	}
	f.Fuzz(func(t *testing.T, content string, limit uint8) {
		source := io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
		_, _ = identify(source, Origin{})
		got, _ := extract.Plain(source, Origin{}, int(limit))
		if len(got.Text) > int(limit) || !utf8.ValidString(got.Text) || strings.ContainsAny(got.Text, "\r\x00") {
			t.Errorf("got %q", got.Text)
		}
	})
}

func TestTemporaryFilesWaitForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := NewReader()
		ask := func(person string) (remove func(), err error) {
			ctx, cancel := context.WithTimeout(share.For(t.Context(), share.Who{Chat: person, Person: person}), time.Minute)
			defer cancel()
			_, remove, err = r.TempFile(ctx, t.TempDir(), 20<<20)
			return remove, err
		}
		var remove func()
		for _, step := range []struct {
			person string
			fits   bool
		}{{"ann", true}, {"ann", false}, {"bob", true}, {"cat", true}, {"dan", false}} {
			made, err := ask(step.person)
			if (err == nil) != step.fits {
				t.Fatalf("%s got %v", step.person, err)
			}
			if err == nil {
				remove = made
				t.Cleanup(remove)
			}
		}
		remove()
		remove, err := ask("dan")
		if err != nil {
			t.Fatalf("after a file was removed: %v", err)
		}
		remove()
	})
}
