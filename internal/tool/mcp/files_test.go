package mcp

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/contract"
)

const pngMark = "\x89PNG\r\n\x1a\n"

// picture is larger than any text that a result keeps.
func picture(name string) []byte { return []byte(pngMark + strings.Repeat(name, 500_000)) }

func base64Of(content string) string { return base64.StdEncoding.EncodeToString([]byte(content)) }

func imagePart(data string) string { return `{"type":"image","data":"` + data + `"}` }

func blobPart(uri, content string) string {
	return fmt.Sprintf(`{"type":"resource","resource":{"uri":%q,"blob":%q}}`, uri, base64Of(content))
}

func condenseParts(t *testing.T, parts string, isError bool) (string, []contract.Upload) {
	t.Helper()
	short, files := condense(fmt.Appendf(nil, `{"id":1,"result":{"content":[%s],"isError":%t}}`, parts, isError), &Server{Secrets: []string{secret}})
	var decoded struct{ Result sdk.CallToolResult }
	if err := json.Unmarshal(short, &decoded); err != nil {
		t.Fatal(err)
	}
	return textOf(&decoded.Result), files
}

func TestEachCallGetsItsOwnPicture(t *testing.T) {
	check := func(t *testing.T, server Server) {
		act := only(t, open(t, testPatience(), server))
		var calls sync.WaitGroup
		for n := range 6 {
			calls.Go(func() {
				name := strconv.Itoa(n)
				var reserved atomic.Int64
				call := order("draw " + name)
				call.ReserveForFiles = func(_ context.Context, bytes int64) error {
					reserved.Add(bytes)
					return nil
				}
				got, err := act.Run(t.Context(), call)
				if reserved.Load() != int64(len(picture(name))) {
					t.Errorf("call %d reserved %d bytes", n, reserved.Load())
				}
				if err != nil || len(got.Files) != 1 || got.Files[0].Kind != contract.Photo || !bytes.Equal(got.Files[0].Data, picture(name)) {
					t.Errorf("call %d got %q with %d files, %v", n, got.Text, len(got.Files), err)
				}
			})
		}
		calls.Wait()
	}
	t.Run("stdio", func(t *testing.T) { check(t, command("server")) })
	t.Run("HTTP", func(t *testing.T) { check(t, newSite(t, false).config()) })
	t.Run("stateless HTTP", func(t *testing.T) { check(t, newSite(t, true).config()) })
}

func TestAPictureArrivesOnAResumedStream(t *testing.T) {
	var callID atomic.Value
	s := newSite(t, false)
	s.intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct{ ID json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&call)
		callID.Store(string(call.ID))
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "id: 1\nretry: 1\n\n")
	})))
	behind, _ := url.Parse(s.URL)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, `data: {"jsonrpc":"2.0","id":%s,"result":{"content":[%s]}}`+"\n\n", callID.Load(), imagePart(base64Of(pngMark)))
	}))
	t.Cleanup(front.Close)
	server := s.config()
	server.URL = front.URL + "/mcp"
	if got, err := only(t, open(t, testPatience(), server)).Run(t.Context(), order("")); err != nil || len(got.Files) != 1 {
		t.Errorf("got %q with %d files, %v", got.Text, len(got.Files), err)
	}
}

func TestFilesAreNamedInTheText(t *testing.T) {
	png := imagePart(base64Of(pngMark))
	for _, test := range []struct {
		parts, text string
		isError     bool
		files       int
	}{
		{parts: `{"type":"text","text":"a"},` + png, text: "a\n[file: picture.png]", files: 1},
		{parts: `{"type":"audio","data":"` + base64Of("RIFF\x00\x00\x00\x00WAVE") + `"}`, text: "[file: recording.wav]", files: 1},
		{parts: blobPart("file:///srv/my%20plan.pdf?key=1", "%PDF-1.7"), text: "[file: my plan.pdf]", files: 1},
		{parts: png, isError: true, text: "[picture.png is left out: the call failed]"},
		{parts: imagePart("not base64") + `,{"type":"image","data":7},` + png, files: 1,
			text: strings.Repeat("[a file is left out: it is empty or damaged]\n", 2) + "[file: picture.png]"},
		{parts: blobPart("keys.txt", "key="+secret), text: "[keys.txt is left out: it holds a secret from the server's configuration]"},
		{parts: strings.Repeat(png+",", maxFiles) + blobPart("last.txt", "a"), files: maxFiles,
			text: strings.Repeat("[file: picture.png]\n", maxFiles) + "[last.txt is left out: a result may have only 5 files]"},
	} {
		if text, files := condenseParts(t, test.parts, test.isError); text != test.text || len(files) != test.files {
			t.Errorf("%s became %q with %d files", test.parts, text, len(files))
		}
	}
}

func TestBase64AsServersWriteIt(t *testing.T) {
	const content = pngMark + "\xff\xff\xff\xff\xff"
	plain := base64Of(content)
	for _, data := range []string{
		plain, strings.TrimRight(plain, "="), strings.ReplaceAll(plain, "/", `\/`), plain[:8] + `\n` + plain[8:] + `\n`, "data:image/png;base64," + plain,
	} {
		if text, files := condenseParts(t, imagePart(data), false); len(files) != 1 || string(files[0].Data) != content {
			t.Errorf("%s became %q with %v", data, text, files)
		}
	}
}

func BenchmarkLargestPicture(b *testing.B) {
	message := []byte(`{"id":1,"result":{"content":[` + imagePart(base64Of(string(picture("123456")))) + `]}}`)
	b.ReportAllocs()
	for b.Loop() {
		condense(message, &Server{Secrets: []string{secret}})
	}
}
