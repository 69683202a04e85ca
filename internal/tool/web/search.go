package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/share"
	"lull/internal/tool"
	"lull/internal/wire"
)

const (
	maxHits         = 5
	maxHitsRead     = 50
	maxQueryBytes   = 400 // Brave's and Tavily's limit
	maxTitleBytes   = 150
	maxExcerptBytes = 400
	maxRefusalBytes = 4 << 10
)

// Search returns the tool search_web for a service of the kind "searxng",
// "brave", "tavily" or "ollama". An empty address means the service's own.
func Search(kind, address, apiKey string) tool.Tool {
	s := &searcher{kind: kind, endpoint: endpoint(kind, address), apiKey: apiKey}
	s.client = &http.Client{Transport: wire.NewTransport(), CheckRedirect: stayOnHost}
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name:        "search_web",
			Description: "Search the web.",
			Parameters:  `{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`,
		},
		Origin: contract.FromSearch,
		Run:    s.run,
	}
}

// endpoint takes a service's address with or without the path of its search.
func endpoint(kind, address string) string {
	home, path := "", "/search"
	switch kind {
	case "brave":
		home, path = "https://api.search.brave.com", "/res/v1/web/search"
	case "tavily":
		home = "https://api.tavily.com"
	case "ollama":
		home, path = "https://ollama.com", "/api/web_search"
	}
	address = strings.TrimRight(cmp.Or(address, home), "/")
	if strings.HasSuffix(address, "/search") || strings.HasSuffix(address, "web_search") {
		return address
	}
	return address + path
}

// stayOnHost keeps the key from following a redirect to a stranger.
func stayOnHost(next *http.Request, before []*http.Request) error {
	first := before[0].URL
	downgraded := first.Scheme == "https" && next.URL.Scheme != "https"
	if len(before) > maxRedirects || next.URL.Host != first.Host || downgraded {
		return http.ErrUseLastResponse
	}
	return nil
}

type searcher struct {
	kind, endpoint, apiKey string
	client                 *http.Client
}

type hit struct{ Title, URL, Content, Description string }

// answer has the fields of all four services. They are arrays, so that the decoder skips the rest.
type answer struct {
	Results      [maxHitsRead]hit
	Web          struct{ Results [maxHitsRead]hit }
	Unresponsive [1]json.RawMessage `json:"unresponsive_engines"`
}

func (s *searcher) run(ctx context.Context, call tool.Call) (tool.Result, error) {
	var arguments struct{ Query string }
	if json.Unmarshal([]byte(call.Arguments), &arguments) != nil || strings.TrimSpace(arguments.Query) == "" {
		return tool.Result{}, refused(errors.New("query is missing"))
	}
	ctx, cancel := share.WithTimeout(ctx, downloadTime)
	defer cancel()
	body := wire.NewBuffer(ctx)
	defer body.Release()
	found, err := s.ask(ctx, oneLine(arguments.Query, maxQueryBytes), body)
	if err != nil {
		return tool.Result{}, refused(err)
	}
	text := listHits(append(found.Results[:], found.Web.Results[:]...), cmp.Or(call.MaxResult, defaultResultSize))
	switch {
	case text != "":
		return tool.Result{Text: wire.Redact(text, s.apiKey)}, nil
	case found.Unresponsive[0] != nil:
		return tool.Result{}, refused(errors.New("the search engines did not answer"))
	default:
		return tool.Result{Text: "Nothing was found."}, nil
	}
}

func (s *searcher) ask(ctx context.Context, query string, body *wire.Buffer) (found answer, err error) {
	request, err := s.request(ctx, query)
	if err != nil {
		return answer{}, errors.New("tools.search.url is not an address")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return answer{}, fmt.Errorf("the search service cannot be reached: %w", explain(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer{}, fmt.Errorf("the search service answered HTTP %d%s", response.StatusCode, s.hint(response))
	}
	if _, err := io.Copy(body, response.Body); err != nil || json.Unmarshal(body.Bytes(), &found) != nil {
		return answer{}, errors.New("the search service's answer cannot be read")
	}
	return found, nil
}

func (s *searcher) request(ctx context.Context, query string) (*http.Request, error) {
	method, address := http.MethodGet, s.endpoint
	var body []byte
	switch s.kind {
	case "searxng":
		address += "?" + url.Values{"q": {query}, "format": {"json"}}.Encode()
	case "brave":
		address += "?" + url.Values{"q": {query}, "count": {strconv.Itoa(maxHits)}}.Encode()
	default:
		method = http.MethodPost
		body, _ = json.Marshal(struct { // a string and a number always encode
			Query      string `json:"query"`
			MaxResults int    `json:"max_results"`
		}{query, maxHits})
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", userAgent)
	if s.kind == "searxng" { // its limiter wants HTML accepted, a language, and gzip, which the transport offers
		request.Header.Set("Accept", "application/json, text/html;q=0.1")
		request.Header.Set("Accept-Language", "*")
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if s.kind == "brave" {
		request.Header.Set("X-Subscription-Token", s.apiKey)
	} else if s.apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+s.apiKey)
	}
	return request, nil
}

func (s *searcher) hint(response *http.Response) string {
	status := response.StatusCode
	switch {
	case status == http.StatusForbidden && s.kind == "searxng":
		return "; its owner must add json to search.formats in SearXNG's settings.yml"
	case status == http.StatusUnauthorized || status == http.StatusForbidden || s.kind == "brave" && blamesBraveKey(response):
		return "; lull's owner should check tools.search.api_key"
	case status == http.StatusTooManyRequests && s.kind == "searxng":
		return "; its limiter allows few searches, unless its owner adds lull's address to pass_ip in SearXNG's limiter.toml"
	case status == http.StatusTooManyRequests:
		return "; there have been too many searches"
	default:
		return ""
	}
}

// blamesBraveKey tells a bad or missing key from a bad query, since Brave answers 422 to both.
func blamesBraveKey(response *http.Response) bool {
	if response.StatusCode != http.StatusUnprocessableEntity {
		return false
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes)) // a part may be enough
	words := strings.ToLower(string(body))
	return strings.Contains(words, "subscription_token") || strings.Contains(words, "subscription-token")
}

// listHits gives whole hits only, so that no address is cut.
func listHits(hits []hit, room int) string {
	var entries []string
	for _, hit := range hits {
		excerpt := plainText(cmp.Or(hit.Content, hit.Description), maxExcerptBytes)
		address := strings.ReplaceAll(hit.URL, " ", "%20")
		entry := strings.TrimSpace(plainText(hit.Title, maxTitleBytes) + "\n" + address + "\n" + excerpt)
		if address != "" && len(entries) < maxHits && len(entry) <= room {
			entries = append(entries, entry)
			room -= len(entry) + len("\n\n")
		}
	}
	return strings.Join(entries, "\n\n")
}

// plainText undoes Brave's emphasis and escapes. Other angle brackets may be code, and stay.
func plainText(text string, limit int) string {
	const markupFactor = 20 // far more than emphasis and escapes add
	text = clip.End(text, markupFactor*limit)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "<strong>", ""), "</strong>", "")
	return oneLine(html.UnescapeString(text), limit)
}
