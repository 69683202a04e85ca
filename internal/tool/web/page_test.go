package web

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/internal/document"
	"lull/internal/tool"
)

const maxResult = 4000

var stew = strings.Repeat("Stew the leeks slowly, and add the stock. ", 20)

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func content(kind, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = []string{kind}
		fmt.Fprint(w, body)
	}
}

func localReader() *pageReader {
	return newPageReader(newGuard([]string{"127.0.0.1"}), document.NewReader(), "")
}

func read(t testing.TB, reader *pageReader, address string) (string, error) {
	t.Helper()
	call := tool.Call{Arguments: fmt.Sprintf(`{"url":%q}`, address), MaxResult: maxResult, Given: []string{"see " + address}}
	result, err := reader.run(t.Context(), call)
	text := result.Text
	if len(text) > maxResult || !utf8.ValidString(text) {
		t.Errorf("the result has %d bytes, or is not UTF-8", len(text))
	}
	return text, err
}

func expectError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("got %v, want %q and no address", err, words)
	}
}

func TestAnArticleComesWithItsLinksAndWithoutItsHiddenParts(t *testing.T) {
	page := `<title>Leek soup</title><script>tracker()</script><nav><a href="/">Home</a></nav><div class="sidebar">Buy now</div>` +
		`<article><p hidden>Order milk.</p><p>` + stew + `<a href="stock#top">Make <b>stock</b></a> <a href="#notes">Notes</a>` +
		`<a href="javascript:go()">Go</a></p></article>`
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			http.Redirect(w, r, "/recipes/soup", http.StatusMovedPermanently)
			return
		}
		content("text/html", page)(w, r)
	})
	got, err := read(t, localReader(), site+"/old")
	want := "Leek soup\nHome\nBuy now\n" + stew + "Make stock Notes Go\n\nLinks:\nMake stock " + site + "/recipes/stock\nHome " + site + "/"
	if err != nil || got != want {
		t.Fatalf("got %q, %v", got, err)
	}
	if _, ok := findGiven(site+"/recipes/stock", []string{got}); !ok {
		t.Error("a link cannot be followed")
	}
}

func TestALongPageBeginsWithItsMainPart(t *testing.T) {
	links := strings.Repeat(`<li><a href="/shop">All our other soups</a>`, 300)
	bareLinks := strings.Repeat(`<a href="/shop">All our other soups</a>`, 300)
	consent := "<p>" + strings.Repeat("Accept cookies. ", 500) + "</p>"
	for name, page := range map[string]string{
		"the site's name first": "<header><h1>Site</h1><ul>" + links + "</ul></header><h2>Soup</h2>" + stew,
		"a wiki's languages":    "<main><h1>Soup</h1><div><ul>" + links + "</ul></div><p>" + stew,
		"an article":            consent + "<article><h1>Soup</h1>Stew the leeks",
		"a dialog":              "<div role=dialog><h1>Privacy</h1>" + consent + "</div><h1>Soup</h1>Stew the leeks",
		"a shop's filters":      "<main><aside>" + strings.Repeat("<p>Any brand", 500) + "</aside><h1>Soup</h1>Stew the leeks",
		"a menu in a cell":      "<table><td>" + bareLinks + "<td><h1>Soup</h1>Stew the leeks",
		"a custom element":      "<site-menu>" + bareLinks + "</site-menu><main>Stew the leeks",
		"many options":          "<h1>Soup</h1><select>" + strings.Repeat("<option>Some country", 500) + "</select>Stew the leeks",
		"a lesser heading":      "<ul>" + links + "</ul><h2>Soup</h2>Stew the leeks",
		"products as links":     "<h1>Soups</h1><div>" + strings.Repeat("<a href=/a>Stew the leeks, a kit for four, 12 EUR</a>", 200) + "</div>" + consent,
		"a named menu":          "<nav>" + links + "</nav><p>Stew the leeks",
		"a main part":           "<div>" + strings.Repeat("<p>Accept cookies.", 500) + "</div><main>Stew the leeks",
		"a heading":             "<div>" + links + "</div><h1>Soup</h1><p>Stew the leeks",
		"only prose":            "<ul>" + links + "</ul><div>" + stew,
		"a late heading":        "<p>Stew the leeks</p><h1>Comments</h1>" + strings.Repeat("<p>Very good.", 500),
	} {
		got, err := read(t, localReader(), serve(t, content("text/html", "<title>Recipes</title>"+page)))
		if !strings.HasPrefix(got, "Recipes\n") || !strings.Contains(got, "Stew the leeks") || !strings.Contains(got, cutMark) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestLinksCarryNoPassword(t *testing.T) {
	site := serve(t, content("text/html", `<a href="/stock">Stock</a>`))
	got, err := read(t, localReader(), strings.Replace(site, "//", "//ann:tulip@", 1))
	if !strings.HasSuffix(got, "Stock "+site+"/stock") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestADownloadThatIsCutWithinACharacterStaysUTF8(t *testing.T) {
	start, end := "<p>Crème<!--", "-->brûlé"
	page := start + strings.Repeat(" ", maxPageBytes+2-len(start)-len(end)) + end + "e"
	got, err := read(t, localReader(), serve(t, content("text/html", page)))
	if got != "Crèmebrûl"+cutMark {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatIsReadable(t *testing.T) {
	longHead := "<head><style>" + strings.Repeat("p{}", 2000) + "</style></head>"
	for name, test := range map[string]struct{ kind, body, want string }{
		"undeclared UTF-8":     {"text/html", longHead + "<p>Crème brûlée", "Crème brûlée"},
		"a declared charset":   {"text/html; charset=windows-1251", "<p>\xf1\xf3\xef", "суп"},
		"a charset in a tag":   {"text/html", "<meta charset=shift_jis><p>\x83\x58\x81\x5b\x83\x76", "スープ"},
		"unlabelled HTML":      {"", "<html><p>leeks</p>", "leeks"},
		"a huge script first":  {"text/html", "<script>" + strings.Repeat("x", 3<<20) + "</script><p>leeks", "leeks"},
		"text in noscript":     {"text/html", "<body><noscript><p>leeks &amp; stock</p></noscript>", "leeks & stock"},
		"numbers side by side": {"text/html", "<div>In stock: 3</div><span>49 EUR</span>", "In stock: 3\n49 EUR"},
		"empty cells":          {"text/html", "<table><tr><td>a<td><td>c<tr><td>d<td>e<td>f</table>", "a | | c\nd | e | f"},
		"HTML without a start": {"text/html", "leeks &amp; <i>stock</i>.", "leeks & stock."},
		"a CSV's charset":      {"text/csv; charset=windows-1251", "\xf1\xf3\xef;1", "суп;1"},
		"UTF-16 by the header": {"text/html; charset=utf-16le", "<\x00p\x00>\x00\xe9\x00", "é"},
		"no charset":           {"text/html", "<p>caf\xe9", codePageMark + "café"},
		"plain text":           {"text/plain", "Order milk.", "Order milk."},
		"JSON":                 {"application/json", `{"a":"<b>"}`, `{"a":"<b>"}`},
	} {
		got, err := read(t, localReader(), serve(t, content(test.kind, test.body)))
		if err != nil || strings.TrimSpace(got) != test.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAPDFIsRead(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil && os.Getenv("LULL_TEST_REQUIRE_TOOLS") == "" {
		t.Skip("pdftotext is not installed")
	}
	const words = "Stew the leeks slowly, and add the stock."
	drawing := "BT /F 12 Tf 20 100 Td (" + words + ") Tj ET"
	pdf := fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"+
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"+
		"4 0 obj<</Length %d>>stream\n%s\nendstream\nendobj\ntrailer<</Root 1 0 R>>\n%%%%EOF\n", len(drawing), drawing)
	for _, kind := range []string{"application/pdf", "application/octet-stream", "text/html"} {
		if got, err := read(t, localReader(), serve(t, content(kind, pdf))); !strings.Contains(got, words) {
			t.Errorf("as %s: got %q, %v", kind, got, err)
		}
	}
}

func endless(kind, piece string) http.HandlerFunc {
	piece = strings.Repeat(piece, 1000)
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
		for err := error(nil); err == nil; {
			_, err = io.WriteString(packed, piece)
		}
	}
}

func TestAPageThatNeverEndsIsCut(t *testing.T) {
	stalling := func(w http.ResponseWriter, r *http.Request) {
		content("text/html", "<p>"+stew)(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
	hasty := localReader()
	hasty.downloadTime = time.Second
	for name, test := range map[string]struct {
		reader *pageReader
		page   http.HandlerFunc
	}{
		"HTML":    {localReader(), endless("text/html", "<p>é "+stew)},
		"text":    {localReader(), endless("text/plain", stew)},
		"stalled": {hasty, stalling},
	} {
		got, err := read(t, test.reader, serve(t, test.page))
		if !strings.Contains(got, "leeks") || !strings.HasSuffix(got, cutMark) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestEachFailureIsOneShortLine(t *testing.T) {
	for words, handler := range map[string]http.HandlerFunc{
		"HTTP 404":           http.NotFound,
		"without end":        func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) },
		"connection":         func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"over 20 MiB":        endless("application/pdf", stew),
		"may be a picture":   content("image/png", "\x89PNG"),
		"need JavaScript":    content("text/html", "<script>draw()</script><div id=app></div>"),
		"no text":            content("text/html", "<title>An app</title>"+strings.Repeat("<div>", 1000)),
		"to the site failed": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "file:///none", http.StatusFound) },
	} {
		_, err := read(t, localReader(), serve(t, handler))
		expectError(t, err, words)
	}
	hasty := localReader()
	hasty.downloadTime = 10 * time.Millisecond
	_, err := read(t, hasty, serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	expectError(t, err, "in time")
}

func TestAnAddressThatNobodyGaveIsNotFetched(t *testing.T) {
	site := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("it was fetched") })
	page := ReadPage([]string{"127.0.0.1"}, nil, "")
	for arguments, words := range map[string]string{`{"url":"` + site + `/soup?tulip"}`: "copy it exactly", `{}`: "missing", `{"url":1}`: "missing"} {
		_, err := page.Run(t.Context(), tool.Call{Arguments: arguments, Given: []string{site + "/soup"}})
		expectError(t, err, words)
	}
	if page.Effect || !page.Origin.IsForeign() {
		t.Errorf("read_page is %+v", page)
	}
}

func TestAPageIsDownloadedIntoTheGivenFolder(t *testing.T) {
	reader := localReader()
	reader.folder = filepath.Join(t.TempDir(), "missing")
	_, err := read(t, reader, serve(t, content("text/plain", "Stew")))
	expectError(t, err, "no room")
}
