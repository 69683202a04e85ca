package web

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"lull/internal/tool"
)

const key = "k3y-k3y"

func search(t *testing.T, kind, address string) (string, error) {
	result, err := Search(kind, address, key).Run(t.Context(), tool.Call{Arguments: `{"query":"leeks &\nstock"}`, MaxResult: maxResult})
	return result.Text, err
}

func TestEachServiceIsAskedInItsOwnWay(t *testing.T) {
	const (
		results = `{"results":[{"title":"Soup","url":"https://a.example/soup","content":"Leeks &\n stock"}]}`
		posted  = ` Bearer k3y-k3y {"query":"leeks \u0026 stock","max_results":5}`
	)
	for kind, test := range map[string]struct{ request, answer string }{
		"searxng": {"GET /search?format=json&q=leeks+%26+stock Bearer k3y-k3y ", results},
		"tavily":  {"POST /search" + posted, results},
		"ollama":  {"POST /api/web_search" + posted, results},
		"brave": {"GET /res/v1/web/search?count=5&q=leeks+%26+stock k3y-k3y ",
			`{"web":{"results":[{"title":"Soup","url":"https://a.example/soup","description":"<strong>Leeks</strong> &amp; stock"}]}}`},
	} {
		service := serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got := fmt.Sprintf("%s %s %s%s %s", r.Method, r.URL, r.Header.Get("Authorization"), r.Header.Get("X-Subscription-Token"), body)
			if got != test.request {
				t.Errorf("%s was sent %q", kind, got)
			}
			fmt.Fprint(w, test.answer)
		})
		for _, address := range []string{service, endpoint(kind, service) + "/"} {
			if got, err := search(t, kind, address); got != "Soup\nhttps://a.example/soup\nLeeks & stock" {
				t.Errorf("%s: got %q, %v", kind, got, err)
			}
		}
	}
}

func TestASearchSaysWhatWentWrong(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "bad key "+key, code) }
	}
	stranger := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the key followed a redirect") })
	for words, handler := range map[string]http.HandlerFunc{
		"search.formats": status(http.StatusForbidden),
		"pass_ip":        status(http.StatusTooManyRequests),
		"api_key":        status(http.StatusUnauthorized),
		"did not answer": content("application/json", `{"results":[],"unresponsive_engines":[["a","timeout"]]}`),
		"cannot be read": endless("application/json", "   "),
		"HTTP 307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, stranger, http.StatusTemporaryRedirect)
		},
		"cannot be reached": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		_, err := search(t, "searxng", serve(t, handler))
		expectError(t, err, words)
		if err != nil && strings.Contains(err.Error(), key) {
			t.Errorf("the key is in %q", err)
		}
	}
}

func TestHitsAreFewAndShort(t *testing.T) {
	hit := fmt.Sprintf(`{"title":"Soup","url":"https://a.example/","content":%q},`, strings.Repeat(stew, 10))
	got, err := search(t, "ollama", serve(t, content("application/json", `{"results":[`+strings.Repeat(hit, 50)+`{}]}`)))
	if strings.Count(got, "https://") != maxHits || len(got) > maxResult {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := search(t, "brave", serve(t, content("application/json", `{}`))); got != "Nothing was found." {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBravesBadKeyIsToldFromABadQuery(t *testing.T) {
	for refusal, blamesKey := range map[string]bool{
		`{"code":"SUBSCRIPTION_TOKEN_INVALID"}`:                                               true,
		`{"code":"VALIDATION","meta":{"errors":[{"loc":["header","x-subscription-token"]}]}}`: true,
		`{"code":"VALIDATION","meta":{"errors":[{"loc":["query","q"]}]}}`:                     false,
	} {
		_, err := search(t, "brave", serve(t, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error":`+refusal+`}`, http.StatusUnprocessableEntity)
		}))
		if err == nil || strings.Contains(err.Error(), "api_key") != blamesKey {
			t.Errorf("%s gave %v", refusal, err)
		}
	}
}

func TestSearXNGsLimiterGetsTheHeadersThatItChecks(t *testing.T) {
	_, err := search(t, "searxng", serve(t, func(w http.ResponseWriter, r *http.Request) {
		for header, want := range map[string]string{"Accept": "text/html", "Accept-Encoding": "gzip", "Accept-Language": "*", "User-Agent": "lull"} {
			if got := r.Header.Get(header); !strings.Contains(got, want) {
				t.Errorf("%s is %q", header, got)
			}
		}
		fmt.Fprint(w, "{}")
	}))
	if err != nil {
		t.Error(err)
	}
}
