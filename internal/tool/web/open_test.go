package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"lull/internal/document"
	"lull/internal/tool"
)

func TestAddressesAreComposedOnlyOnOpenHosts(t *testing.T) {
	hosts := openHosts{"weather.example", "*.wiki.example"}
	for address, want := range map[string]bool{
		"https://Weather.example/San José?days=2": true,
		"weather.example/Madrid":                  true,
		"https://wiki.example/a":                  true,
		"https://de.wiki.example/a":               true,
		"https://a.weather.example/":              false,
		"https://notwiki.example/":                false,
		"https://wiki.example.other.example/":     false,
		"https://wiki.example@other.example/":     false,
		"https://secret@wiki.example/":            false,
		"https://other.example/wiki.example":      false,
		"http://[2001:db8::1%25.wiki.example]/":   false,
		"ftp://wiki.example/":                     false,
	} {
		if _, got := hosts.compose(address); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

func TestARedirectMayNotLeaveTheOpenHosts(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/within":
			http.Redirect(w, r, "/sunny", http.StatusFound)
		case "/away": // to this same server, by a name that is not open
			http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+"/secret", http.StatusFound)
		case "/secret":
			t.Error("the redirect was followed")
		default:
			content("text/plain", "Sunny.")(w, r)
		}
	})
	readPage := ReadPage([]string{"127.0.0.1", "localhost"}, document.NewReader(), "", "127.0.0.1")
	open := func(path string) (tool.Result, error) {
		return readPage.Run(t.Context(), tool.Call{Arguments: fmt.Sprintf(`{"url":%q}`, site+path)})
	}
	if got, err := open("/within"); err != nil || got.Text != "Sunny." || got.Whole != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := open("/away")
	expectError(t, err, "leads on to another site")
}

func TestACutPageIsKeptWhole(t *testing.T) {
	page := strings.Repeat(stew, 20) + "Serve hot."
	site := serve(t, content("text/html", "<p>"+page))
	got, err := localReader().run(t.Context(), tool.Call{Arguments: fmt.Sprintf(`{"url":%q}`, site), MaxResult: maxResult, Given: []string{site}})
	if err != nil || len(got.Text) > maxResult || got.Whole == nil || got.Whole.Text != page || got.Whole.Cut {
		t.Errorf("got %d bytes, %.80v, %v", len(got.Text), got.Whole, err)
	}
}
