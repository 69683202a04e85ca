package config

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Tools is the tools section.
type Tools struct {
	Builtin      []string // of builtinTools, in that order
	Search       Search
	PrivateHosts []string // names in lower case, and IP addresses without brackets
	OpenHosts    []string // likewise; a name may begin with "*."
	MaxSteps     int
	Timeout      time.Duration
}

// Search is the service behind search_web.
type Search struct {
	Kind   string // "searxng", "brave", "tavily" or "ollama"; empty is off
	URL    string // without a trailing slash; empty for the service's own
	APIKey string
}

const searxng = "searxng"

func builtinTools() []string {
	return []string{"reminders", "memory", "pages", "tasks", "calculator", "lists", "files"}
}

func (l *loader) builtin(node *yaml.Node) error {
	var wanted []string
	if err := values(l, &wanted, builtinName)(node); err != nil {
		return err
	}
	l.Tools.Builtin = slices.DeleteFunc(builtinTools(), func(name string) bool { return !slices.Contains(wanted, name) })
	return nil
}

func builtinName(text string) (string, error) {
	if name := strings.ToLower(text); slices.Contains(builtinTools(), name) {
		return name, nil
	}
	return "", errors.New("write a list out of [" + strings.Join(builtinTools(), ", ") + "], or [] for none; search is turned on by tools.search")
}

func hostName(text string) (string, error) {
	if ip, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		return ip.String(), nil
	}
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_", r)
	}
	if strings.ContainsFunc(text, foreign) {
		return "", errors.New("write each host's name or IP address alone, without http://, a port, a path or a range, as in [nas.lan, 192.168.1.5]")
	}
	return strings.ToLower(text), nil
}

// openHost also takes all the names below one, as in *.wikipedia.org.
func openHost(text string) (string, error) {
	domain, isWildcard := strings.CutPrefix(text, "*.")
	host, err := hostName(domain)
	switch {
	case err != nil || !isWildcard:
		return host, err
	case !strings.Contains(host, "."):
		return "", errors.New("that would open a whole top-level domain; name a site, as in *.wikipedia.org")
	}
	return "*." + host, nil
}

func (l *loader) checkSearch() error {
	search := l.Tools.Search
	switch {
	case search == Search{}:
		return nil
	case search.Kind == "":
		return l.errorFor("tools.search", "add kind, which is searxng, brave, tavily or ollama")
	case search.Kind == searxng && search.URL == "":
		return l.errorFor("tools.search.kind", "SearXNG needs tools.search.url, the address of your server")
	case search.URL == "" && search.APIKey == "":
		return l.errorFor("tools.search.kind", "this service needs tools.search.api_key")
	}
	return nil
}
