package mcp

import (
	"strings"
	"sync"
	"testing"

	"lull/internal/clip"
)

var longText = "start " + strings.Repeat("é\"\\<\n", 200_000) + " end"

func TestManyLongResultsAtOnceAllArriveCutDown(t *testing.T) {
	check := func(t *testing.T, server Server) {
		act := only(t, open(t, testPatience(), server))
		var calls sync.WaitGroup
		for range allowanceBytes/(2<<20) + 1 {
			calls.Go(func() {
				got, err := act.Run(t.Context(), order("long"))
				if err != nil || len(got.Text) > maxResultBytes || clip.Middle(got.Text, 32<<10) != clip.Middle(longText, 32<<10) {
					t.Errorf("got %d bytes, %v", len(got.Text), err)
				}
			})
		}
		calls.Wait()
	}
	t.Run("stdio", func(t *testing.T) { check(t, command("server")) })
	t.Run("HTTP", func(t *testing.T) { check(t, newSite(t, false).config()) })
}

func TestLongMessagesAreCondensed(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, (1<<20)/len(text)) }
	for name, test := range map[string]struct{ message, holds string }{
		"nested values": {`{"id":1,"result":{"structuredContent":[` + many("{},") + `"last"]}}`, "last"},
		"many parts":    {`{"id":1,"result":{"content":[` + many(`{"type":"text","text":"`+strings.Repeat("x", 2000)+`"},`) + `{"type":"text","text":"last"}]}}`, "last"},
		"other fields":  {`{"id":1,"result":{"content":[],"isError":true,"_meta":{"a":[` + many("0,") + `0]}}}`, `"isError":true`},
		"no content":    {`{"id":1,"result":{"_meta":{"a":[` + many("{},") + `{}]}}}`, `"isError":false`},
		"no result":     {`{"id":1,"result":{"content":"` + many("x") + `"}}`, "unreadable"},
		"an error":      {`{"id":1,"error":{"code":7,"message":"` + many(`\\`) + `last"}}`, "last"},
		"a log entry":   {`{"method":"notifications/message","params":{"data":"` + many("x") + `"}}`, ""},
	} {
		short, _ := condense([]byte(test.message), &Server{})
		got := string(short)
		if len(got) > 3*maxResultBytes || !strings.Contains(got, test.holds) {
			t.Errorf("%s became %d bytes: %.100s", name, len(got), got)
		}
	}
}

func TestALongListOfToolsIsLeftWhole(t *testing.T) {
	list := `{"id":1,"result":{"tools":[{"name":"t","description":"` + strings.Repeat("x", 2*maxResultBytes) + `"}]}}`
	if got, _ := condense([]byte(list), &Server{}); string(got) != list {
		t.Errorf("it became %.100s", got)
	}
}

func TestAnEventKeepsItsFieldsAndJoinsItsData(t *testing.T) {
	body := &condensedBody{ctx: t.Context(), endpoint: &endpoint{server: &Server{}}}
	for event, want := range map[string]string{
		": working\n\n": "\n",
		"id: 7\r\ndata: {\"id\":1,\r\nevent: message\r\ndata:\"result\":{}}\r\n\r\n": "id: 7\nevent: message\ndata: {\"id\":1, \"result\":{}} \n\n",
	} {
		if got := string(body.condenseEvent([]byte(event))); got != want {
			t.Errorf("%q became %q", event, got)
		}
	}
}
