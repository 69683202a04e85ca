package painter

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

// These tests dial only their own servers.

const key, gate, png = "sk-very-hidden", "hidden-pass", "\x89PNG\r\n\x1a\n\xff\xff\xff a fox"

var _ contract.Painter = (*Client)(nil)

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func named(address string) *Client {
	return New(Options{BaseURL: address + "/v1/", Name: "brush", APIKey: key, Headers: map[string]string{"Gate": gate}})
}

func inBase64(picture string) string { return base64.StdEncoding.EncodeToString([]byte(picture)) }

func replyWith(field, value string) string { return `{"data":[{"` + field + `":"` + value + `"}]}` }

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

var painting = answering(http.StatusOK, replyWith("b64_json", inBase64(png)))

func expectPicture(t *testing.T, c *Client, from *contract.Image) {
	t.Helper()
	got, err := c.Paint(t.Context(), "a fox", from)
	if err != nil || string(got.Data) != png || got.Kind != contract.Photo || got.Name != "picture.png" || got.MediaType != "image/png" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func expectFailure(t *testing.T, err error, class failure.Class, phrase string) {
	t.Helper()
	classed, _ := errors.AsType[*failure.Error](err)
	if classed == nil || classed.Class != class || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %#v, want %s and %q", err, class, phrase)
	}
}

func TestRequestsForANewPicture(t *testing.T) {
	for openAI, want := range map[bool]string{
		true:  `/v1/images/generations {"model":"brush","output_format":"jpeg","prompt":"a fox","quality":"medium"}`,
		false: `/v1/images/generations {"model":"brush","prompt":"a fox","response_format":"b64_json"}`,
	} {
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if got := r.URL.Path + " " + string(body); got != want || r.Header.Get("Authorization") != "Bearer "+key {
				t.Errorf("got %s", got)
			}
			painting(w, r)
		})
		expectPicture(t, New(Options{BaseURL: address + "/v1", Name: "brush", APIKey: key, OpenAI: openAI}), nil)
	}
}

func TestABaseWithoutAPathAndWithAPassword(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hidden" || r.RequestURI != "/images/generations" {
			t.Errorf("got %s with %q", r.RequestURI, password)
		}
		painting(w, r)
	})
	expectPicture(t, New(Options{BaseURL: strings.Replace(address, "//", "//me:hidden@", 1), Name: "brush"}), nil)
}

func TestAnEditIsNeverANewPicture(t *testing.T) {
	from := &contract.Image{MediaType: "image/png", Data: []byte("\xff\xd8\xff a JPEG")}
	reply := painting
	client := named(serve(t, func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("image")
		if err != nil || r.URL.Path != "/v1/images/edits" {
			t.Errorf("%s: %v", r.URL.Path, err)
			return
		}
		data, _ := io.ReadAll(file)
		if !slices.Equal(data, from.Data) || header.Header.Get("Content-Type") != "image/jpeg" || r.FormValue("prompt") != "a fox" {
			t.Errorf("got %q as %v", data, header.Header)
		}
		reply(w, r)
	}))
	expectPicture(t, client, from)
	reply = http.NotFound
	_, err := client.Paint(t.Context(), "a fox", from)
	expectFailure(t, err, failure.Permanent, "cannot edit")
	_, err = client.Paint(t.Context(), "a fox", &contract.Image{})
	expectFailure(t, err, failure.Permanent, "to edit is not")
}

func TestAnEditThatIsCutOffWasNotPaidFor(t *testing.T) {
	client := named(serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	_, err := client.Paint(t.Context(), "a fox", &contract.Image{Data: append([]byte(png), make([]byte, 32<<20)...)})
	expectFailure(t, err, failure.Permanent, "cut off")
}

func TestEachRequestHasANewConnection(t *testing.T) {
	var last atomic.Value
	client := named(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Close || last.Swap(r.RemoteAddr) == r.RemoteAddr {
			t.Errorf("the connection is reused, or the server is asked to hang up (%t)", r.Close)
		}
		painting(w, r)
	}))
	expectPicture(t, client, nil)
	expectPicture(t, client, nil)
}

func TestShapesOfAPicture(t *testing.T) {
	for _, reply := range []string{
		replyWith("b64_json", strings.ReplaceAll(inBase64(png), "/", `\/`)+`\n`),
		replyWith("b64_json", "data:image/png;base64,"+inBase64(png)),
		replyWith("url", "data:image/png;base64,"+inBase64(png)),
		`{"error":null,"data":[{"url":null,"b64_json":"` + inBase64(png) + `"},{}]}`,
	} {
		expectPicture(t, named(serve(t, answering(http.StatusOK, reply))), nil)
	}
}

func TestAFailureIsClassedAndNeverRepeated(t *testing.T) {
	for _, c := range []struct {
		reply  http.HandlerFunc
		class  failure.Class
		phrase string
	}{
		{answering(400, `{"error":{"code":"moderation_blocked","message":"Not that."}}`), failure.Permanent, "forbid this picture: Not that."},
		{answering(401, `{"error":{"message":"Wrong key sk-***hidden"}}`), failure.Permanent, "api_key"},
		{answering(429, `{"error":{"code":"insufficient_quota"}}`), failure.Permanent, "quota"},
		{answering(429, ""), failure.Permanent, "rate limit"},
		{answering(500, `{"error":"no memory for `+key+gate+`"}`), failure.Permanent, "no memory"},
		{answering(307, ""), failure.Permanent, "base_url"},
		{answering(200, `{"error":{"message":"Out of ink."}}`), failure.Permanent, "Out of ink."},
		{answering(502, ""), failure.Unsure, "gateway"},
		{answering(504, ""), failure.Unsure, "gateway"},
		{answering(524, ""), failure.Unsure, "gateway"},
		{answering(200, "<html>"), failure.Unsure, "cannot be read"},
		{answering(200, `{"data":[]}`), failure.Unsure, "no picture"},
		{answering(200, replyWith("b64_json", inBase64("<svg/>"))), failure.Unsure, "not a PNG"},
		{answering(200, replyWith("b64_json", inBase64(png+strings.Repeat(" ", maxPictureBytes)))), failure.Unsure, "10 MiB"},
		{answering(200, strings.Repeat(" ", maxReplyBytes+1)), failure.Unsure, "10 MiB"},
		{answering(200, replyWith("url", "file:///picture.png")), failure.Unsure, "cannot be fetched"},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, failure.Unsure, "broke off"},
	} {
		var requests atomic.Int32
		_, err := named(serve(t, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			c.reply(w, r)
		})).Paint(t.Context(), "a fox", nil)
		expectFailure(t, err, c.class, c.phrase)
		if requests.Load() != 1 {
			t.Errorf("%s: %d requests", c.phrase, requests.Load())
		}
	}
}

func TestARequestThatNeverLeft(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, name := range []string{"brush", "auto"} {
		_, err := New(Options{BaseURL: closed.URL, Name: name}).Paint(t.Context(), "a fox", nil)
		expectFailure(t, err, failure.NotYet, "cannot reach")
	}
	_, err := New(Options{}).Paint(t.Context(), "a fox", nil)
	expectFailure(t, err, failure.Permanent, "base_url")
	_, err = named(closed.URL).Paint(t.Context(), " ", nil)
	expectFailure(t, err, failure.Permanent, "empty")
}

func TestAServerThatHangsLeavesThePictureUnsure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := named("http://pictures.test")
		client.guard.unchecked = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go func() { _, _ = io.Copy(io.Discard, far) }()
			return near, nil
		}}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := client.Paint(ctx, "a fox", nil)
		expectFailure(t, err, failure.Unsure, "in time")
	})
}

// linking answers with an address, and serves a picture and a redirect of its own.
func linking(t *testing.T, address string) *Client {
	return named(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+key, r.Header.Get("Gate") != gate:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/fox.png":
			fmt.Fprint(w, png)
		case r.URL.Path == "/onward":
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
		default:
			fmt.Fprint(w, replyWith("url", strings.ReplaceAll(address, "HOME", r.Host)))
		}
	}))
}

func TestOnlyTheConfiguredServerMayBePrivate(t *testing.T) {
	expectPicture(t, linking(t, "http://HOME/fox.png"), nil)
	expectPicture(t, linking(t, "/fox.png"), nil)
	private := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") })
	for _, address := range []string{private + "/?token=hidden", strings.Replace(private, "127.0.0.1", "localhost", 1), "/onward?to=" + private} {
		_, err := linking(t, address).Paint(t.Context(), "a fox", nil)
		expectFailure(t, err, failure.Unsure, errPrivate.Error())
	}
}

func TestAnotherHostGetsNoKey(t *testing.T) {
	proxy, _ := url.Parse(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "public.test" || r.Header.Get("Authorization")+r.Header.Get("Gate")+r.Referer() != "" {
			t.Errorf("%s got %v", r.Host, r.Header)
		}
		fmt.Fprint(w, png)
	}))
	behindProxy := func(address string) *Client {
		client := linking(t, address)
		client.guard.unchecked.Proxy = func(r *http.Request) (*url.URL, error) {
			return map[string]*url.URL{"public.test": proxy, "private.test": proxy}[r.URL.Host], nil
		}
		client.guard.lookUp = func(_ context.Context, _, host string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr(map[string]string{"public.test": "11.0.0.1", "private.test": "10.0.0.1"}[host])}, nil
		}
		return client
	}
	expectPicture(t, behindProxy("http://public.test/fox.png"), nil)
	expectPicture(t, behindProxy("/onward?to=http://public.test/fox.png"), nil)
	_, err := behindProxy("http://private.test/fox.png").Paint(t.Context(), "a fox", nil)
	expectFailure(t, err, failure.Unsure, errPrivate.Error())
}

func listing(names ...string) http.HandlerFunc {
	return answering(http.StatusOK, `{"data":[{"id":"`+strings.Join(names, `"},{"id":"`)+`"}]}`)
}

func TestChoiceOfModel(t *testing.T) {
	for _, c := range []struct {
		openAI  bool
		list    http.HandlerFunc
		checked string
		asked   []string
	}{
		{true, listing("gpt-image-2", "gpt-image-2.6-sunburst", "gpt-image-2.5-flare"), "gpt-image-2.5-flare", []string{"gpt-image-2.5-flare"}},
		{true, listing("gpt-image-3-sunburst", "gpt-image-3-flare"), "gpt-image-3-flare", []string{"gpt-image-3-flare"}},
		{true, answering(403, ""), openAIModels[0], openAIModels[:2]},
		{false, listing("llama", "FLUX.1"), "FLUX.1", []string{"FLUX.1"}},
		{false, listing("llama"), "default", []string{""}},
		{false, http.NotFound, "", []string{""}},
	} {
		var asked []string
		client := New(Options{Name: "auto", OpenAI: c.openAI, BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/models" {
				c.list(w, r)
				return
			}
			var request struct{ Model string }
			_ = json.NewDecoder(r.Body).Decode(&request)
			asked = append(asked, request.Model)
			if request.Model == openAIModels[0] {
				answering(404, `{"error":{"code":"model_not_found"}}`)(w, r)
				return
			}
			painting(w, r)
		})})
		if model, err := client.Check(t.Context()); model != c.checked || (err == nil) != (model != "") || asked != nil {
			t.Errorf("Check gave %q and %v, and asked for %q", model, err, asked)
		}
		expectPicture(t, client, nil)
		if !slices.Equal(asked, c.asked) {
			t.Errorf("asked for %q, want %q", asked, c.asked)
		}
	}
}

func TestCheckFindsFaults(t *testing.T) {
	for phrase, list := range map[string]http.HandlerFunc{"does not offer": listing("other"), "api_key": answering(401, ""), "base_url": answering(200, "<html>")} {
		_, err := New(Options{BaseURL: serve(t, list), Name: "brush", OpenAI: true}).Check(t.Context())
		expectFailure(t, err, failure.Permanent, phrase)
	}
}

func BenchmarkLargestPicture(b *testing.B) {
	reply := []byte(replyWith("b64_json", inBase64(png+strings.Repeat(" ", maxPictureBytes-len(png)))))
	client := named(serve(b, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(reply) }))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := client.Paint(b.Context(), "a fox", nil); err != nil {
			b.Fatal(err)
		}
	}
}
