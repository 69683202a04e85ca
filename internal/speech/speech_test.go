package speech

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

const words, key = "a private tulip", "sk-very-secret"

var _ contract.Speaker = (*Client)(nil)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func sending(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // closing with a request unread would reset the connection
		_, _ = w.Write(data)
	}
}

func breakingOff(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(2*len(data)))
		_, _ = w.Write(data)
	}
}

func expectFailure(t *testing.T, options Options, class failure.Class, phrase string) {
	t.Helper()
	options.APIKey = key
	_, err := New(options).Speak(t.Context(), words)
	classed, _ := errors.AsType[*failure.Error](err)
	if classed == nil || classed.Class != class || !strings.Contains(err.Error(), phrase) {
		t.Fatalf("got %#v, want %s and %q", err, class, phrase)
	}
	if strings.Contains(err.Error(), "tulip") || strings.Contains(err.Error(), "secret") {
		t.Errorf("%q tells too much", err)
	}
}

func TestRequests(t *testing.T) {
	for kind, want := range map[string]string{
		"":    `/v1/audio/speech {"input":"a private tulip","model":"mouth","voice":"plain","response_format":"opus","stream":false}`,
		piper: `/v1/synthesize {"text":"a private tulip","voice":"plain"}`,
	} {
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if got := r.URL.Path + " " + string(body); got != want || r.Header.Get("Authorization") != "Bearer "+key || r.Header.Get("Gate") != "pass" {
				t.Errorf("got %s", got)
			}
			_, _ = w.Write(opus)
		})
		options := Options{Kind: kind, BaseURL: address + "/v1/", Name: "mouth", Voice: "plain", APIKey: key, Headers: map[string]string{"Gate": "pass"}}
		note, err := New(options).Speak(t.Context(), words)
		if err != nil || note.Kind != contract.Voice || note.MediaType != "audio/ogg" || !slices.Equal(note.Waveform, []byte{0, 255}) {
			t.Errorf("got %+v, %v", note, err)
		}
	}
}

func TestAServerWithoutOpusIsAskedForMP3FromThenOn(t *testing.T) {
	refusing := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) }
	for _, otherwise := range []http.HandlerFunc{sending(vorbis), refusing} {
		var asked []string
		client := New(Options{BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			var request struct {
				Format string `json:"response_format"`
			}
			_ = json.NewDecoder(r.Body).Decode(&request)
			asked = append(asked, request.Format)
			if request.Format != "mp3" {
				otherwise(w, r)
				return
			}
			_, _ = w.Write(mp3)
		})})
		for range 2 {
			if note, err := client.Speak(t.Context(), words); err != nil || note.MediaType != "audio/mpeg" {
				t.Errorf("got %s, %v", note.MediaType, err)
			}
		}
		if !slices.Equal(asked, []string{"opus", "mp3", "mp3"}) {
			t.Errorf("asked for %v", asked)
		}
	}
}

func TestRepliesThatAreNoVoiceNote(t *testing.T) {
	for _, c := range []struct {
		reply  []byte
		phrase string
	}{
		{nil, "nothing"},
		{[]byte("<html>" + words), "a web page"},
		{[]byte(`{"error":"` + words + `"}`), "JSON"},
		{samples(time.Second), "raw samples"},
		{slices.Concat(mp3[:4], samples(time.Second)), "raw samples"},
		{vorbis, "not Opus"},
		{opus[:45], "damaged"},
		{slices.Concat(opus, make([]byte, maxNoteBytes)), "10 MiB"},
	} {
		expectFailure(t, Options{BaseURL: serve(t, sending(c.reply))}, failure.Permanent, c.phrase)
	}
	expectFailure(t, Options{BaseURL: serve(t, breakingOff(mp3))}, failure.Retryable, "broke off")
}

func TestRefusals(t *testing.T) {
	for class, statuses := range map[failure.Class][]int{failure.Permanent: {307, 400, 401, 402, 404, 501}, failure.Retryable: {429, 500, 503}} {
		for _, status := range statuses {
			expectFailure(t, Options{BaseURL: serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				http.Error(w, words+key, status)
			})}, class, fmt.Sprint("HTTP ", status))
		}
	}
}

func TestBadOptions(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	expectFailure(t, Options{}, failure.Permanent, "base_url")
	expectFailure(t, Options{Kind: "parrot", BaseURL: closed.URL}, failure.Permanent, "kind")
	expectFailure(t, Options{BaseURL: strings.Replace(closed.URL, "//", "//me:secret@", 1)}, failure.Retryable, "cannot reach")
}

func TestAServerThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := New(Options{BaseURL: "http://speech.test"})
		client.http.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go func() { _, _ = io.Copy(io.Discard, far) }()
			return near, nil
		}}
		_, err := client.Speak(t.Context(), strings.Repeat("word ", 120))
		if got := failure.From(err, ""); got.Class != failure.Retryable || !strings.Contains(got.Summary, "after 2m0s") {
			t.Errorf("got %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := client.Speak(ctx, words); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestBadWAVs(t *testing.T) {
	needTool(t, "opusenc")
	expectFailure(t, Options{BaseURL: serve(t, sending([]byte("RIFF....WAVE and no more")))}, failure.Permanent, "cannot read")
	expectFailure(t, Options{BaseURL: serve(t, sending(wav(nil, 0)))}, failure.Permanent, "empty")
	expectFailure(t, Options{BaseURL: serve(t, breakingOff(wav(samples(time.Second), 0)))}, failure.Retryable, "broke off")
}

func TestTheEncoderIsNamedIfMissingAndSeesNoSecret(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the encoder's stand-in is a shell script")
	}
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	t.Setenv("LULL_SECRET", key)
	options := Options{BaseURL: serve(t, sending(wav(nil, 0)))}
	expectFailure(t, options, failure.Permanent, "opus-tools")

	script := "#!/bin/sh\n[ -n \"$LULL_SECRET\" ] || exit 7\n"
	if err := os.WriteFile(filepath.Join(folder, "opusenc"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	expectFailure(t, options, failure.Permanent, "exit status 7")
}
