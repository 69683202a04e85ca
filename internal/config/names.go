package config

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"lull/internal/notice"
	"lull/internal/schedule"
)

// This file checks the values that name something: IDs, tokens and addresses.

var errUsername = errors.New("write numeric IDs, not @usernames; lull tells people their ID when they message it")

const longestID = 20 // the digits of a 64-bit number

// idRules says what a list accepts beside positive IDs.
type idRules struct{ everyone, negative bool }

func (r idRules) parse(text string) (string, error) {
	number, negative := strings.CutPrefix(text, "-")
	switch {
	case strings.EqualFold(text, Everyone) && r.everyone:
		return Everyone, nil
	case strings.EqualFold(text, Everyone):
		return "", errors.New("everyone cannot be an owner; list user IDs")
	case strings.ContainsAny(text, ", ;"):
		return "", errors.New("write several IDs as a list, such as [123, 456]")
	case text[0] == '@' || unicode.IsLetter(rune(text[0])):
		return "", errUsername
	case !digits(number) || number[0] == '0' || len(number) > longestID:
		return "", errors.New("write the ID's digits exactly as the platform shows them")
	case negative && !r.negative:
		return "", errors.New("a negative ID is a Telegram group, and belongs in telegram.allow")
	}
	return text, nil
}

func digits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func secret(text string) (string, error) {
	quoted := strings.IndexAny(text, `"'`) == 0
	if quoted || strings.Contains(text, " ") || strings.ContainsFunc(text, unusual) {
		return "", errors.New("has a space, a quote or an unusual character in it; copy the secret again, on its own")
	}
	return text, nil
}

// unusual reports whether a character is outside printable ASCII.
func unusual(r rune) bool { return r < ' ' || r > '~' }

func telegramToken(text string) (string, error) {
	id, rest, _ := strings.Cut(text, ":")
	if !digits(id) || rest == "" || url.QueryEscape(rest) != rest {
		return "", errors.New("not a Telegram bot token, which is digits, a colon and a secret; copy it from @BotFather")
	}
	return text, nil
}

func discordToken(text string) (string, error) {
	if digits(text) {
		return "", errors.New("this is an ID, not a token; copy the token from the Bot page of Discord's developer portal")
	}
	return secret(strings.TrimPrefix(text, "Bot "))
}

func modelName(text string) (string, error) {
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return "", errors.New("write one model's name as its server lists it, without spaces")
	}
	return text, nil
}

func timezone(text string) (*time.Location, error) {
	zone, ok := schedule.Zone(text)
	if !ok {
		return nil, errors.New("write a time zone's IANA name, such as Europe/Madrid or UTC")
	}
	return zone, nil
}

func languageCode(text string) (string, error) {
	if language, ok := notice.Match(text); ok {
		return language.Code, nil
	}
	var codes []string
	for _, language := range notice.Languages {
		codes = append(codes, language.Code)
	}
	return "", errors.New("write the code of a language that lull speaks: " + strings.Join(codes, ", "))
}

// reasoningEffort takes any word, since each provider has its own.
func reasoningEffort(text string) (string, error) {
	word := strings.ToLower(text)
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return "", errors.New("write one word that the model's server knows, such as none, low, medium or high")
	}
	return word, nil
}

func anyWebAddress(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || strings.Contains(text, " ") {
		return nil, errors.New("write an address that starts with http:// or https://")
	}
	return address, nil
}

func webAddress(text string) (*url.URL, error) {
	address, err := anyWebAddress(text)
	switch {
	case err != nil:
		return nil, err
	case address.User != nil || strings.ContainsAny(text, "?#"):
		return nil, errors.New("leave out any user name, password, ? or #; a secret has its own key")
	}
	address.Host = strings.ToLower(address.Host)
	return address, nil
}

func apiURL(text string) (string, error) {
	address, err := webAddress(strings.TrimRight(text, "/"))
	if err != nil {
		return "", err
	}
	if address.Path != "" {
		return "", errors.New("write only the scheme and host, without a path")
	}
	return address.String(), nil
}

func baseURL(text string) (string, error) {
	return serviceURL(strings.TrimSuffix(strings.TrimRight(text, "/"), "/chat/completions"))
}

func serviceURL(text string) (string, error) {
	address, err := webAddress(strings.TrimRight(text, "/"))
	if err != nil {
		return "", err
	}
	return address.String(), nil
}

// sameServer compares the schemes, hosts and ports of two checked URLs.
func sameServer(a, b string) bool {
	first, errA := webAddress(a)
	second, errB := webAddress(b)
	return errA == nil && errB == nil && first.Scheme == second.Scheme && first.Host == second.Host
}

func listenAddress(text string) (string, error) {
	_, port, _ := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || strings.ContainsAny(text, "/ ") {
		return "", errors.New(`write a host and port, such as 127.0.0.1:8787, or "" for no admin server`)
	}
	return text, nil
}

func loopback(listen string) bool {
	host, _, _ := net.SplitHostPort(listen)
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
