package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

const serversKey = "mcpServers"

// MCPServer is one entry of mcpServers. It has either a command or a URL.
type MCPServer struct {
	Name    string // as typed
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string

	Allow    []string // IDs or Everyone, beside the owners
	Tools    []string // the only ones to offer; nil offers all
	ReadOnly []string
	Confirm  string // "destructive", "always" or "never"

	TrustResults bool
}

func (l *loader) servers(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode {
		return l.listedServers(node)
	}
	return l.pairs(node, "`files:` with `command: ...` below it", l.server)
}

func (l *loader) server(name string, node *yaml.Node) error {
	switch {
	case namesServers(name) && isNull(node):
		return nil
	case namesServers(name) && !isServer(node) && node.Anchor == "": // a whole block, pasted below a heading that was there; an anchor could loop
		return l.servers(node)
	case name == inputsKey && node.Kind == yaml.SequenceNode:
		return nil
	case name == "" || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("give the server a name on one line")
	case node.Kind != yaml.MappingNode:
		return errors.New("expected a server's name, with its `command:` or `url:` indented below it")
	case switchedOff(node):
		return nil
	}
	key := serversKey + "." + name
	at, twice := slices.BinarySearchFunc(l.MCPServers, name, func(s MCPServer, name string) int { return strings.Compare(s.Name, name) })
	if twice {
		return l.errorAt(0, key, "there is a server of this name already; rename or remove one of them")
	}
	server := MCPServer{Name: name, Confirm: "destructive"}
	if err := l.section(node, key+".", l.serverKeys(key+".", &server)); err != nil {
		return err
	}
	if err := server.check(); err != nil {
		return l.errorAt(0, key, err.Error())
	}
	l.MCPServers = slices.Insert(l.MCPServers, at, server)
	return nil
}

// switchedOff reports whether a server is disabled. It is checked first, so that a disabled server's other keys cause no error.
func switchedOff(server *yaml.Node) bool {
	return says(field(server, "disabled"), true) || says(field(server, "enabled"), false)
}

func says(node *yaml.Node, want bool) bool {
	if node == nil {
		return false
	}
	said, err := boolean(trim(cmp.Or(node.Alias, node).Value))
	return err == nil && said == want
}

func (l *loader) serverKeys(prefix string, s *MCPServer) keys {
	own := keys{
		"command":       l.command(s),
		"args":          l.arguments(&s.Args),
		"env":           l.variables(&s.Env),
		"url":           serverURL(&s.URL),
		"headers":       l.headers(&s.Headers),
		"allow":         values(l, &s.Allow, idRules{everyone: true, negative: true}.parse),
		"tools":         l.offeredTools(&s.Tools),
		"read_only":     values(l, &s.ReadOnly, toolName),
		"confirm":       value(&s.Confirm, oneOf("destructive", "always", "never")),
		"trust_results": value(&s.TrustResults, boolean),
		"disabled":      value(new(bool), boolean),
	}
	addOtherClientsKeys(own)
	prefixed := keys{}
	for name, read := range own {
		prefixed[prefix+name] = read
	}
	return prefixed
}

func (s *MCPServer) check() error {
	switch {
	case s.Command == "" && s.URL == "":
		return errors.New("add a command that starts the server, or the url at which it runs")
	case s.Command != "" && s.URL != "":
		return errors.New("has both a command and a url; keep one of them")
	case s.URL != "" && len(s.Args)+len(s.Env) > 0:
		return errors.New("args and env cannot reach a server at a url; give it its key in headers")
	case s.Command != "" && len(s.Headers) > 0:
		return errors.New("headers cannot reach a command; give it its key in env")
	}
	return nil
}

func (l *loader) offeredTools(into *[]string) reader {
	return func(node *yaml.Node) error {
		if err := values(l, into, toolNameOrAll)(node); err != nil {
			return err
		}
		if len(*into) == 0 {
			return errors.New("lists no tool; leave it out to offer all, or set `disabled: true` to offer none")
		}
		if slices.Contains(*into, allTools) {
			*into = nil
		}
		return nil
	}
}

const allTools = "*"

func toolNameOrAll(text string) (string, error) {
	if text == allTools {
		return text, nil
	}
	return toolName(text)
}

func toolName(text string) (string, error) {
	if strings.ContainsAny(text, ", *") {
		return "", errors.New("write each tool's whole name as the server lists it, in a list such as [read_file, search]")
	}
	return text, nil
}
