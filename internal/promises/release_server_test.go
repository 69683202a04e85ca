//go:build unix

package promises

import (
	"bufio"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// server asks a running lull for its routes, its metrics and the JSON of /readyz.
func (s *survey) server() {
	origin := s.startServer()
	s.awaitReady(origin)
	arguments := strings.NewReplacer("{$}", "", "{id}", "1", "/dead-letters/replay", "/dead-letters/replay?through=1")
	for _, route := range s.routes() {
		method, path, _ := strings.Cut(route, " ")
		path = arguments.Replace(path)
		response := s.request(method, origin+path)
		if response.status >= http.StatusBadRequest {
			s.Errorf("%s: status %d", route, response.status)
			continue
		}
		s.note("route %s %d", route, response.status)
		if response.mediaType == "application/json" {
			s.jsonFields(route, response.body)
		}
	}
	s.metrics(string(s.request(http.MethodGet, origin+"/metrics").body))
}

func (s *survey) startServer() (origin string) {
	process := s.lull(s.withFakes(format1.copy(s.T)), "run")
	log, err := process.StderrPipe()
	must(s.T, err)
	must(s.T, process.Start())
	s.Cleanup(func() { _ = process.Wait() }) // the end of the test has killed it
	announcement := regexp.MustCompile(`status page.*(http://127\.0\.0\.1:\d+)`)
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := announcement.FindStringSubmatch(lines.Text()); match != nil {
			return match[1]
		}
		said.WriteString(lines.Text() + "\n")
	}
	s.Fatalf("lull served no page:\n%s", &said)
	return ""
}

func (s *survey) awaitReady(origin string) {
	const pause, tries = 20 * time.Millisecond, 1500
	for range tries {
		if s.request(http.MethodGet, origin+"/readyz").status == http.StatusOK {
			return
		}
		time.Sleep(pause)
	}
	s.Fatal("lull did not become ready")
}

type answer struct {
	status    int
	mediaType string
	body      []byte
}

// request follows no redirect.
func (s *survey) request(method, url string) answer {
	request, err := http.NewRequestWithContext(s.Context(), method, url, nil)
	must(s.T, err)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	must(s.T, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(s.T, err)
	return answer{response.StatusCode, response.Header.Get("Content-Type"), body}
}

// routes returns the promised patterns or, for a new release, those in its source.
func (s *survey) routes() (patterns []string) {
	if s.promised != nil {
		for _, fact := range s.promisedOf("route") {
			patterns = append(patterns, fact[:strings.LastIndex(fact, " ")])
		}
		return patterns
	}
	handled := regexp.MustCompile(`\.Handle(?:Func)?\("([A-Z]+ /[^"]*)"`)
	for name, source := range s.read("internal/admin/*.go") {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		for _, match := range handled.FindAllStringSubmatch(source, -1) {
			patterns = append(patterns, match[1])
		}
	}
	return patterns
}

func (s *survey) metrics(exposition string) {
	label := regexp.MustCompile(`(\w+)="[^"]*"`)
	for line := range strings.Lines(exposition) {
		if declaration, ok := strings.CutPrefix(line, "# TYPE "); ok {
			s.note("metric %s", strings.TrimSpace(declaration))
		} else if !strings.HasPrefix(line, "#") {
			series := line[:strings.LastIndex(line, " ")]
			s.note("series %s", label.ReplaceAllString(series, "$1"))
		}
	}
}
