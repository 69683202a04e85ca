package web

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// The open hosts that lull init offers.
const (
	WeatherHost    = "wttr.in"
	WikipediaHosts = "*.wikipedia.org"
)

// examples show the model how to ask some well-known hosts.
var examples = map[string]string{
	WeatherHost:          "https://wttr.in/CITY?format=j2 (weather)",
	WikipediaHosts:       "https://en.wikipedia.org/wiki/TITLE",
	"api.open-meteo.com": "https://api.open-meteo.com/v1/forecast (weather)",
}

var errLeavesOpenHosts = errors.New("the address leads on to another site, which is not followed from this host")

// openHosts are those on which the model may compose addresses. A name that begins with "*." stands for a domain and all below it.
type openHosts []string

func (hosts openHosts) have(address *url.URL) bool {
	name := strings.ToLower(address.Hostname())
	hasZone := strings.Contains(name, "%") // that of an IPv6 address can end like any domain
	return address.User == nil && !hasZone && slices.ContainsFunc(hosts, func(host string) bool {
		domain, isWildcard := strings.CutPrefix(host, "*.")
		return name == domain || isWildcard && strings.HasSuffix(name, "."+domain)
	})
}

// compose takes an address as models write it, with spaces in a name.
func (hosts openHosts) compose(asked string) (*url.URL, bool) {
	address, ok := parseAddress(strings.ReplaceAll(strings.Trim(asked, addressWrapping), " ", "%20"))
	return address, ok && hosts.have(address)
}

func (hosts openHosts) describe() string {
	if len(hosts) == 0 {
		return ""
	}
	var shown []string
	for _, host := range hosts {
		if example, known := examples[host]; known {
			host = example
		}
		shown = append(shown, host)
	}
	return " You may also compose URLs on: " + strings.Join(shown, ", ")
}
