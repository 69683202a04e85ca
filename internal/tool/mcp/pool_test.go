package mcp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot/failure"
	"lull/internal/tool"
)

const shop = `{"tools":[{"name":"wipe"},{"name":"order","annotations":{"destructiveHint":false}},` +
	`{"name":"lookup","annotations":{"readOnlyHint":true}},{"name":"wipe"},null]}`

func manyTools(n int) string {
	var tools []string
	for i := range n {
		tools = append(tools, fmt.Sprintf(`{"name":"t%d"}`, i))
	}
	return `{"tools":[` + strings.Join(tools, ",") + `]}`
}

func TestWhatWaitsForAYes(t *testing.T) {
	words := map[tool.Confirm]string{tool.Never: "never", tool.AfterForeign: "foreign", tool.Always: "always"}
	for _, test := range []struct{ confirm, readOnly, want string }{ // for lookup, order and wipe
		{"", "", "false/never true/foreign true/always "},
		{"destructive", "wipe", "false/never true/foreign false/never "},
		{"destructive", "shop__wipe", "false/never true/foreign false/never "},
		{"always", "", "false/always true/always true/always "},
		{"never", "", "false/never true/never true/never "},
	} {
		server := listing(t, "shop", shop)
		server.Confirm, server.ReadOnly = test.confirm, strings.Fields(test.readOnly)
		var got strings.Builder
		for _, offered := range open(t, testPatience(), server).Tools(t.Context(), owner) {
			fmt.Fprintf(&got, "%v/%s ", offered.Effect, words[offered.Confirm])
		}
		if got.String() != test.want {
			t.Errorf("%+v: got %s", test, &got)
		}
	}
}

func TestWhoseResultsAreForeign(t *testing.T) {
	for _, test := range []struct {
		annotations      string
		readOnly, trusts bool
		foreign          bool
	}{
		{annotations: `{"readOnlyHint":true}`, foreign: true},
		{annotations: `{"readOnlyHint":true,"openWorldHint":true}`, foreign: true},
		{annotations: `{"readOnlyHint":true,"openWorldHint":false}`},
		{annotations: `{"readOnlyHint":true}`, trusts: true},
		{annotations: `{"destructiveHint":false}`},
		{annotations: `{"destructiveHint":false}`, readOnly: true, foreign: true},
		{annotations: `null`, foreign: true},
		{annotations: `null`, trusts: true},
	} {
		server := listing(t, "shop", `{"tools":[{"name":"t","annotations":`+test.annotations+`}]}`)
		server.TrustResults = test.trusts
		if test.readOnly {
			server.ReadOnly = []string{"t"}
		}
		if got := only(t, open(t, testPatience(), server)).Origin; got.IsForeign() != test.foreign {
			t.Errorf("%+v: the origin is %q", test, got)
		}
	}
}

func TestAToolKnowsWhoMayUseItAfterAReload(t *testing.T) {
	guest := tool.Asker{IDs: []string{"7"}}
	server := listing(t, "shop", manyTools(1))
	server.Allow = guest.IDs
	pool := open(t, testPatience(), server)
	offered := only(t, pool)
	before := offered.Permits(guest)
	server.Allow = nil
	pool.Update([]Server{server})
	if !before || offered.Permits(guest) || !offered.Permits(owner) {
		t.Errorf("the guest may use it before: %v, and after: %v; the owner: %v", before, offered.Permits(guest), offered.Permits(owner))
	}
}

func TestAnAwaitedToolWaitsForItsServerAlone(t *testing.T) {
	server := listing(t, "shop", manyTools(1))
	address, _ := url.Parse(server.URL)
	var refusals atomic.Int32
	starting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusals.Add(1) <= 8 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		httputil.NewSingleHostReverseProxy(address).ServeHTTP(w, r)
	}))
	t.Cleanup(starting.Close)
	server.URL = starting.URL
	pool := open(t, testPatience(), server)
	for _, test := range []struct{ awaited, want string }{{"", ""}, {"other__t0", ""}, {"shop__t0", "shop__t0"}} {
		if got := names(pool.Tools(t.Context(), tool.Asker{Owner: true, Awaits: test.awaited})); got != test.want {
			t.Errorf("awaiting %q, the tools are %q", test.awaited, got)
		}
	}
}

func TestWhoIsOfferedWhat(t *testing.T) {
	a, b, c := listing(t, "a", manyTools(1)), listing(t, "b", manyTools(1)), listing(t, "c", manyTools(3))
	b.Allow = []string{"-100"}
	c.Allow, c.Tools = []string{"everyone"}, []string{"t2"}
	pool := open(t, testPatience(), a, b, c)
	for want, asker := range map[string]tool.Asker{
		"a__t0 b__t0 c__t2": owner,
		"b__t0 c__t2":       {IDs: []string{"7", "-100"}},
		"c__t2":             {IDs: []string{"100"}},
	} {
		if got := names(pool.Tools(t.Context(), asker)); got != want {
			t.Errorf("%+v is offered %s", asker, got)
		}
	}
}

func TestNamesAreSafeAndDistinct(t *testing.T) {
	long := strings.Repeat("x", 100)
	page := fmt.Sprintf(`{"tools":[{"name":"a.b"},{"name":"a_b"},{"name":"%s1"},{"name":"%s2"},{"name":"свет"}]}`, long, long)
	pool := open(t, testPatience(), listing(t, "1 home", page), listing(t, "1.home", page))
	seen := map[string]bool{}
	for _, offered := range pool.Tools(t.Context(), owner) {
		seen[offered.Name] = true
		if !regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`).MatchString(offered.Name) {
			t.Errorf("%q is not safe", offered.Name)
		}
	}
	if len(seen) != 10 {
		t.Errorf("ten tools have the names %v", seen)
	}
}

func TestAServerInTroubleCostsOnlyItsOwnTools(t *testing.T) {
	noKey := newSite(t, true).config()
	noKey.Headers = nil
	for words, server := range map[string]Server{
		"more tools than":          listing(t, "s", manyTools(5000)),
		"too long to read":         listing(t, "s", `{"tools":[],"nextCursor":"again"}`),
		"no usable answer":         listing(t, "s", `"tools"`),
		"key in its headers":       noKey,
		"cannot be started":        {Name: "s", Command: "no-such-mcp-server"},
		"exit status 3":            command("broken"),
		"more than lull will read": command("babbling"),
	} {
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			pool := open(t, testPatience(), server, listing(t, "good", manyTools(1)))
			only(t, pool)
			if trouble := pool.Trouble(); len(trouble) != 1 || !strings.Contains(trouble["s"], words) {
				t.Errorf("the trouble is %v", trouble)
			}
		})
	}
}

func TestOneTurnWaitsForAServerThatHangs(t *testing.T) {
	var requests atomic.Int32
	release := make(chan struct{})
	hanging := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		requests.Add(1)
		<-release
	}))
	defer hanging.Close()
	defer close(release)
	patience := testPatience()
	patience.firstTurn = 200 * time.Millisecond
	pool := open(t, patience, Server{Name: "s", URL: hanging.URL})
	if len(pool.Trouble()) > 0 || requests.Load() > 0 {
		t.Error("it connected before it was needed")
	}
	for range 100_000 { // hours, if each one waited
		pool.Tools(t.Context(), owner)
	}
	if requests.Load() > 1 {
		t.Errorf("it was asked %d times", requests.Load())
	}
}

func TestAServerThatComesUpIsFound(t *testing.T) {
	var up atomic.Bool
	s := newSite(t, true)
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		s.handler.Load().ServeHTTP(w, r)
	}))
	defer gate.Close()
	pool := open(t, testPatience(), Server{Name: "s", URL: gate.URL})
	if tools := pool.Tools(t.Context(), owner); len(tools) > 0 || !strings.Contains(pool.Trouble()["s"], "502") {
		t.Errorf("offered %s, with trouble %v", names(tools), pool.Trouble())
	}
	up.Store(true)
	only(t, pool)
	if len(pool.Trouble()) > 0 {
		t.Errorf("the trouble stays: %v", pool.Trouble())
	}
}

func TestTheLongestListsGiveWay(t *testing.T) {
	pool := open(t, testPatience(), listing(t, "a", manyTools(100)), listing(t, "b", manyTools(30)))
	offered := names(pool.Tools(t.Context(), owner))
	if a, b := strings.Count(offered, "a__"), strings.Count(offered, "b__"); a != 90 || b != 30 {
		t.Errorf("offered %d and %d", a, b)
	}
}

func TestAChangedListIsRead(t *testing.T) {
	patience := testPatience()
	patience.listAge = 0
	for _, server := range []Server{command("server"), command("dies of the probe"), newSite(t, false).config()} {
		pool := open(t, patience, server)
		must(t, only(t, pool), "grow")
		eventually(t, "the new tool is offered", func() bool { return names(pool.Tools(t.Context(), owner)) == "s__act s__new" })
	}
}

func TestAReloadKeepsWhatIsUnchanged(t *testing.T) {
	pool := open(t, testPatience(), command("server"))
	act := only(t, pool)
	pid := must(t, act, "pid")
	pool.Update([]Server{command("server")})
	if must(t, act, "pid") != pid {
		t.Error("an unchanged server was restarted")
	}
	pool.Update([]Server{command("banner")})
	if must(t, act, "pid") == pid {
		t.Error("a changed server was kept")
	}
	pool.Update(nil)
	_, err := act.Run(t.Context(), order(""))
	expectClass(t, err, failure.NotYet, "no longer")
}

func TestARunningCallOutlastsAReloadButNotClose(t *testing.T) {
	inBothRevisions(t, func(t *testing.T, s *site) {
		pool := open(t, testPatience(), s.config())
		act := only(t, pool)
		reload := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			pool.Update(nil)
			s.handler.Load().ServeHTTP(w, r)
		})
		s.intercept.Store(&reload)
		must(t, act, "")

		pool.Update([]Server{s.config()})
		closing := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { pool.Close() })
		s.intercept.Store(&closing)
		_, err := act.Run(t.Context(), order(""))
		expectClass(t, err, failure.Unsure, "")
	})
}

func TestExamine(t *testing.T) {
	_, err := Examine(t.Context(), command("broken"))
	expectClass(t, err, failure.Unsure, "Error: the key [secret] is wrong")

	server := listing(t, "s", fmt.Sprintf(`{"tools":[{"name":"a"},{"name":"b","inputSchema":{"title":%q}}]}`, strings.Repeat("x", maxSchemaBytes)))
	server.ReadOnly = []string{"a", "typo"}
	report, err := Examine(t.Context(), server)
	remarks := strings.Join(report.Remarks, "; ")
	if err != nil || names(report.Tools) != "s__a" || !strings.Contains(remarks, "s__b is left out") || !strings.Contains(remarks, "typo") {
		t.Errorf("got %s, %q, %v", names(report.Tools), remarks, err)
	}
}
