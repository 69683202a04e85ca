package config

import (
	"net/url"
	"slices"
	"strings"
)

const (
	// shortestSecret keeps a server's DEBUG=1 or LEVEL=error from blanking those words in every log line.
	shortestSecret = 6
	// shortestPathSecret tells a token in an address's path from words such as "api" and "streamable".
	shortestPathSecret = 16
)

// Secrets lists each token and key once. The longest come first, so that
// redacting them in order leaves no part of one that contains another.
func (c *Config) Secrets() []string {
	all := []string{c.Telegram.Token, c.Discord.Token, c.Admin.Token, c.Tools.Search.APIKey}
	m := c.Model
	for _, endpoint := range slices.Concat([]Endpoint{m.Endpoint, m.Transcription, m.Speech.Endpoint, m.Images}, m.Fallback, m.Choices) {
		all = append(all, endpoint.APIKey)
		all = append(all, headerSecrets(endpoint.Headers)...)
	}
	for _, server := range c.MCPServers {
		all = append(all, server.secrets()...)
	}
	slices.Sort(all)
	all = slices.Compact(all)
	all = slices.DeleteFunc(all, func(secret string) bool { return secret == "" })
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

func (s *MCPServer) secrets() []string {
	all := slices.Concat(addressSecrets(s.URL), argumentSecrets(s.Args))
	for name, text := range s.Env {
		// These name folders that lull's own messages must be able to show.
		if name != "HOME" && name != "PATH" && name != "TMPDIR" {
			all = append(all, withParts(text)...)
		}
	}
	return append(slices.DeleteFunc(all, isShort), headerSecrets(s.Headers)...)
}

func headerSecrets(headers map[string]string) (all []string) {
	for _, text := range headers {
		all = append(all, withParts(text)...)
	}
	return slices.DeleteFunc(all, isShort)
}

func isShort(secret string) bool { return len(secret) < shortestSecret }

// withParts adds what a server may echo alone: the token after "Bearer", or the password in an address.
func withParts(secret string) []string {
	lastWord := secret[strings.LastIndex(secret, " ")+1:]
	return append(addressSecrets(secret), secret, lastWord)
}

// argumentSecrets finds keys in addresses and after flags such as --api-key.
func argumentSecrets(arguments []string) []string {
	var all []string
	for i, argument := range arguments {
		all = append(all, addressSecrets(argument)...)
		flag, attached, hasValue := strings.Cut(argument, "=")
		switch {
		case !namesSecret(flag):
		case hasValue:
			all = append(all, withParts(attached)...)
		case strings.HasPrefix(flag, "-") && i+1 < len(arguments):
			all = append(all, withParts(arguments[i+1])...)
		}
	}
	return all
}

func namesSecret(flag string) bool {
	flag = strings.ToLower(flag)
	return slices.ContainsFunc([]string{"key", "token", "secret", "password", "header"}, func(word string) bool {
		return strings.Contains(flag, word)
	})
}

// addressSecrets returns the parts of an address that can carry a key, both as typed and decoded.
func addressSecrets(text string) []string {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return nil
	}
	var typed []string
	if address.User != nil {
		user, password, hasPassword := strings.Cut(address.User.String(), ":")
		if !hasPassword {
			password = user
		}
		typed = append(typed, password)
	}
	for segment := range strings.SplitSeq(address.EscapedPath(), "/") {
		if len(segment) >= shortestPathSecret {
			typed = append(typed, segment)
		}
	}
	for parameter := range strings.SplitSeq(address.RawQuery, "&") {
		typed = append(typed, parameter[strings.Index(parameter, "=")+1:])
	}
	all := slices.Clone(typed)
	for _, part := range typed {
		if decoded, err := url.PathUnescape(part); err == nil {
			all = append(all, decoded)
		}
	}
	return all
}
