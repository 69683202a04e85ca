package cli

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/internal/config"
)

func TestDoctorListsEachServersTools(t *testing.T) {
	shop := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	for name, hints := range map[string]*sdk.ToolAnnotations{"lookup": {ReadOnlyHint: true}, "order": {DestructiveHint: new(false)}, "wipe": nil} {
		shop.AddTool(&sdk.Tool{Name: name, Annotations: hints, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				t.Error("doctor called a tool")
				return &sdk.CallToolResult{}, nil
			})
	}
	site := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return shop }, &sdk.StreamableHTTPOptions{Stateless: true}))
	defer site.Close()
	cfg := &config.Config{MCPServers: []config.MCPServer{
		{Name: "shop", URL: site.URL, ReadOnly: []string{"lokup"}},
		{Name: "gone", Command: "no-such-mcp-server", Allow: []string{"everyone"}},
	}}

	var out strings.Builder
	checks, _ := toolChecks(t.Context(), cfg)
	for _, check := range checks {
		for _, finding := range check(t.Context()) {
			new(app).judge(finding).print(&out)
		}
	}
	for _, want := range []string{
		"ok      mcpServers.shop: reads: shop__lookup; acts without asking: shop__order; asks first: shop__wipe\n",
		"advice  mcpServers.shop: lokup is in the configuration",
		"failed  mcpServers.gone: the command cannot be started",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, &out)
		}
	}
}

func TestAServerIsToldItsOwnSecrets(t *testing.T) {
	cfg := &config.Config{MCPServers: []config.MCPServer{
		{Name: "a", Env: map[string]string{"KEY": "key-of-a"}},
		{Name: "b", Headers: map[string]string{"Authorization": "Bearer key-of-b"}},
	}}
	servers := mcpServers(cfg)
	if !slices.Equal(servers[0].Secrets, []string{"key-of-a"}) || !slices.Contains(servers[1].Secrets, "key-of-b") {
		t.Errorf("got %+v", servers)
	}
}

func TestWebToolsFollowTheConfiguration(t *testing.T) {
	for want, tools := range map[string]config.Tools{
		"":           {Builtin: []string{"memory"}},
		"read_page":  {Builtin: []string{"pages"}},
		"search_web": {Search: config.Search{Kind: "brave"}},
	} {
		var names []string
		for _, offered := range (toolbox{}).webTools(&config.Config{Tools: tools}) {
			names = append(names, offered.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%+v offers %q", tools, got)
		}
	}
}
