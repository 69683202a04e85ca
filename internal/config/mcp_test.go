package config

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	filesEntry = `"Files.v2": {
  "command": "npx",
  "args": ["-y", "@scope/files", "--port", 8080, "", "a // b {"],
  "env": {"DEPTH": 010, "LOUD": true}
}`
	webEntry = `"web": {
  "url": "https://mcp.example/mcp?key=a#b",
  "headers": {"Authorization": "Bearer abc"}
}`
)

func nested(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

func section(name string, entries ...string) string {
	return `"` + name + "\": {\n" + nested(strings.Join(entries, ",\n")) + "\n}"
}

func braced(text string) string { return "{\n" + nested(text) + "\n}\n" }

func TestEveryWayToPasteGivesTheSameServers(t *testing.T) {
	isolate(t)
	want := []MCPServer{
		{
			Name: "Files.v2", Command: "npx", Args: []string{"-y", "@scope/files", "--port", "8080", "", "a // b {"},
			Env: map[string]string{"DEPTH": "010", "LOUD": "true"}, Confirm: "destructive",
		},
		{Name: "web", URL: "https://mcp.example/mcp?key=a#b", Headers: map[string]string{"Authorization": "Bearer abc"}, Confirm: "destructive"},
	}
	both := section(serversKey, webEntry, filesEntry)
	edited := func(from, to string) string { return strings.ReplaceAll(braced(both), from, to) }
	pastes := map[string]string{
		"whole":               braced(both),
		"headed":              "// ~/.editor/mcp.json\n" + braced(both),
		"indented":            nested(braced(both)) + "\n",
		"one line":            strings.ReplaceAll(braced(both), "\n", " ") + "\n",
		"no outer braces":     both + "\n",
		"cut out of a file":   nested(both) + ",\n",
		"unquoted heading":    strings.Replace(both, `"mcpServers"`, serversKey, 1) + "\n",
		"two READMEs":         braced(section(serversKey, webEntry)) + "\n" + braced(section("servers", filesEntry)),
		"below a heading":     "mcpServers:\n# none yet\n" + braced(both),
		"inside a heading":    "mcpServers:\n" + nested(both) + "\n",
		"entries":             "mcpServers:\n" + nested(webEntry) + ",\n" + filesEntry + ", // the last\n",
		"braced entries":      "mcpServers:\n" + braced(webEntry+",\n"+filesEntry),
		"an editor's":         braced(`"inputs": [{"id": "x"}],` + "\n" + section("servers", webEntry, filesEntry)),
		"editor's settings":   braced(section("mcp", `"inputs": []`, section("servers", webEntry, filesEntry))),
		"line comments":       edited(`"-y",`, `"-y", // it's "quiet" }`+"\n"),
		"block comments":      edited(`"-y",`, "\"-y\", /* one\n two } */"),
		"trailing commas":     edited("true}", "true,},"),
		"escapes":             edited("@scope/files", `\u0040scope\/files`),
		"serverUrl and type":  edited(`"url"`, `"type": "streamable-http", "serverUrl"`),
		"a command's type":    edited(`"command"`, `"type": "stdio", "disabled": false, "timeout": 60, "tools": ["*"], "command"`),
		"approval is ignored": edited(`"command"`, `"autoApprove": ["write"], "alwaysAllow": ["write"], "trust": true, "command"`),
		"a command line":      edited(`"npx",`+"\n"+`      "args": ["-y", `, `"npx -y", "args": [`),
		"a disabled server":   edited(`"web"`, `"off": {"disabled": true, "type": "sse", "url": "${input:x}"}, "web"`),
	}
	const settings = "groups:\n  context: 7\n"
	asUTF16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, paste := range pastes {
		t.Run(name, func(t *testing.T) {
			for _, paste := range []string{paste, strings.ReplaceAll(paste, "  ", "\t")} {
				windows := strings.ReplaceAll(paste+settings, "\n", "\r\n")
				wide, _ := asUTF16.String(windows)
				for _, source := range []string{settings + paste, paste + settings, "\ufeff" + windows, wide, strings.ReplaceAll(windows, "\n", "")} {
					c := mustLoad(t, source)
					if !reflect.DeepEqual(c.MCPServers, want) || c.Groups.Context != 7 {
						t.Fatalf("%s\ngave %+v and a context of %d", source, c.MCPServers, c.Groups.Context)
					}
				}
			}
		})
	}
}

func TestJSONInAPromptStaysText(t *testing.T) {
	isolate(t)
	quoted := braced(section(serversKey, filesEntry))
	c := mustLoad(t, "model:\n  system_prompt: |\n"+nested(nested(quoted))+"\n"+nested(section(serversKey, webEntry)))
	if c.Model.SystemPrompt != strings.TrimSpace(quoted) || len(c.MCPServers) != 1 || c.MCPServers[0].Name != "web" {
		t.Errorf("the prompt is %q, and the servers are %+v", c.Model.SystemPrompt, c.MCPServers)
	}
	c = mustLoad(t, "model:\n  system_prompt: 'Suggest\n"+nested(nested(quoted))+"'")
	if !strings.Contains(c.Model.SystemPrompt, "@scope/files") || c.MCPServers != nil {
		t.Errorf("in quotes the prompt is %q, and the servers are %+v", c.Model.SystemPrompt, c.MCPServers)
	}
}

func TestServersInYAML(t *testing.T) {
	home := isolate(t)
	t.Setenv("FILES_KEY", "from-env")
	c := mustLoad(t, `
telegram.owners: &us [7]
mcpServers:
  a:
    command: ~/my bin/serve
    args:
      - --key=${FILES_KEY}
      - ${UNSET_IN_TEST:-/srv} costs $5
    "env": {"url": "${env:FILES_KEY}"}
    allow: *us
    tools: [read, write]
    read_only: read
    trust_results: true
    confirm: Never
  b:
    {"command": ["uvx", "time"]}
servers:
  - name: c
    url: http://127.0.0.1:1/mcp
`)
	want := []MCPServer{
		{
			Name: "a", Command: filepath.Join(home, "my bin", "serve"), Args: []string{"--key=from-env", "/srv costs $5"},
			Env:   map[string]string{"url": "from-env"},
			Allow: []string{"7"}, Tools: []string{"read", "write"}, ReadOnly: []string{"read"}, Confirm: "never", TrustResults: true,
		},
		{Name: "b", Command: "uvx", Args: []string{"time"}, Confirm: "destructive"},
		{Name: "c", URL: "http://127.0.0.1:1/mcp", Confirm: "destructive"},
	}
	if !reflect.DeepEqual(c.MCPServers, want) {
		t.Errorf("\n got %+v\nwant %+v", c.MCPServers, want)
	}
}

func TestServersRefused(t *testing.T) {
	isolate(t)
	pasted := func(fields string) string {
		return "log:\n  level: info\n" + braced(section(serversKey, "\"a\": {\n"+fields+"\n}"))
	}
	expectRefusals(t, map[string]string{
		pasted(``): "line 5: mcpServers.a: add a command",
		pasted(`"command": "x", "url": "http://a"`):                "both a command and a url",
		pasted(`"url": "http://a", "serverUrl": "http://b"`):       "an address already",
		pasted(`"url": "a.example/S3CRET"`):                        "line 6: mcpServers.a.url: write an address",
		pasted(`"url": "http://a", "env": {"K": "S3CRET"}`):        "give it its key in headers",
		pasted(`"command": "x", "headers": {"K": "S3CRET"}`):       "give it its key in env",
		pasted(`"url": "http://a", "headers": {"K": "S3CRET\na"}`): "a line break",
		pasted(`"url": "http://a", "type": "sse"`):                 "old SSE transport",
		pasted(`"url": "http://a", "oauth": {"id": "S3CRET"}`):     "cannot sign in",
		pasted(`"command": "K=S3CRET x"`):                          "no shell reads this",
		pasted(`"command": "x", "args": "-y S3CRET"`):              "as a list",
		pasted(`"command": "x", "env": ["K=S3CRET"]`):              "names with their values",
		pasted(`"command": "x", "cwd": "/srv"`):                    "whole paths",
		pasted(`"command": "x", "disabledTools": ["rm"]`):          "under tools instead",
		pasted(`"command": "x", "tools": []`):                      "lists no tool",
		pasted(`"command": "x", "read_only": ["get*"]`):            "whole name",
		pasted(`"command": "x", "confirm": "no"`):                  "destructive or always or never",
		pasted(`"comand": "x"`):                                    "did you mean mcpServers.a.command?",
		pasted(`"command": "${UNSET_IN_TEST}"`):                    "line 6: mcpServers.a.command: the variable UNSET_IN_TEST is not set",
		pasted(`"command": "${sk_S3CRET}"`):                        "is not set",
		pasted(`"command": "${input:key}"`):                        "an editor would ask",
		pasted(`"command": "${workspaceFolder}/x"`):                "only in an editor",
		pasted(`"command": "x" "args": []`):                        "a comma, a quote or a closing bracket is missing",
		pasted(`"command": "x", "env": {`):                         "line 3: a { from here on is never closed",
		pasted(`"command": "x"`) + "mcpServers.a.url: http://a":    "cannot be joined by dots",
		pasted(`"command": "x"`) + "servers: {a: {command: y}}":    "a server of this name already",
		"log:\n  level: info\n" + filesEntry:                       "line 3: this looks like an MCP server",
		"log:\n  level: info\n" + braced(filesEntry):               "line 4: this looks like an MCP server",
		"mcpServers:\n  command: S3CRET":                           "line 2: mcpServers: expected a server's name",
	})
}

func TestServersSecrets(t *testing.T) {
	isolate(t)
	secrets := mustLoad(t, `
tools.search: {kind: brave, api_key: search-key}
mcpServers:
  a:
    command: serve
    args: [/srv/notes, --api-key, flag-key, --token=joined-key, "postgres://me:db-word@host/db"]
    env: {KEY: env-key, DEBUG: 1, LEVEL: error, HOME: /var/lib/lull}
  b:
    url: https://me:pass%20word@mcp.example/api/s/0123456789abcdefgh/mcp?key=query%2Bkey
    headers: {Authorization: Bearer header-key}
`).Secrets()
	slices.Sort(secrets)
	want := []string{
		"0123456789abcdefgh", "Bearer header-key", "db-word", "env-key", "flag-key", "header-key", "joined-key",
		"pass word", "pass%20word", "query%2Bkey", "query+key", "search-key",
	}
	if !slices.Equal(secrets, want) {
		t.Errorf("\n got %q\nwant %q", secrets, want)
	}
}

// FuzzParse checks that no file panics, and that each refusal is an *Error.
func FuzzParse(f *testing.F) {
	f.Add("log:\n  level: info\n" + braced(section(serversKey, webEntry, filesEntry)))
	f.Add("mcpServers:\n" + filesEntry + ", // x\nmodel:\n  extra: &a {a: [1, *a]}\n  system_prompt: |\n    {\"url\": 1}")
	f.Add("mcpServers: &a {servers: *a}")
	f.Fuzz(func(t *testing.T, source string) {
		if strings.Contains(source, "_file") {
			t.Skip("it would read a file of the fuzzer's choosing")
		}
		l := newLoader()
		err := l.parse([]byte(source))
		if _, ok := errors.AsType[*Error](err); err != nil && !ok {
			t.Errorf("got a %T: %v", err, err)
		}
		l.Secrets()
	})
}
