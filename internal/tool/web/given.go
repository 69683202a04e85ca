package web

import (
	"encoding/json"
	"errors"
	"net"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"lull/internal/notice"
	"lull/internal/tool"
)

const addressWrapping = " \t\r\n<>\"`"

// addressOf returns the address that a call of read_page would request.
func (hosts openHosts) addressOf(call tool.Call) (*url.URL, error) {
	var arguments struct{ URL string }
	if json.Unmarshal([]byte(call.Arguments), &arguments) != nil || strings.TrimSpace(arguments.URL) == "" {
		return nil, errors.New("url is missing")
	}
	address, ok := findGiven(arguments.URL, call.Given)
	if !ok {
		address, ok = hosts.compose(arguments.URL)
	}
	if !ok {
		return nil, errNotGiven
	}
	return address, nil
}

func (hosts openHosts) askToOpen(call tool.Call) (notice.Text, error) {
	address, err := hosts.addressOf(call)
	if err != nil {
		return nil, err
	}
	return notice.AskToOpen.Text().Then(notice.Verbatim(tool.Visible(address.String()))), nil
}

// findGiven looks for the whole asked address in what was given. It returns the
// address as it was given, so that the model cannot put anything of its own into a
// request, not even by changing a letter's case.
func findGiven(asked string, given []string) (*url.URL, bool) {
	for _, reading := range readings(strings.Trim(asked, addressWrapping)) {
		wanted, ok := parseAddress(reading)
		if !ok {
			continue
		}
		if address := sameAddressIn(given, wanted); address != nil {
			return address, true
		}
	}
	return nil, false
}

// sameAddressIn returns the wanted address as the texts spell it, or nil.
func sameAddressIn(texts []string, wanted *url.URL) *url.URL {
	host := strings.ToLower(wanted.Hostname())
	// Markdown's links, and lists without spaces.
	parted := strings.NewReplacer("](", "] ", ",http", ", http", ";http", "; http")
	for word := range strings.FieldsFuncSeq(parted.Replace(strings.Join(texts, " ")), endsAddress) {
		if !strings.Contains(strings.ToLower(word), host) {
			continue
		}
		for _, reading := range readings(word) {
			if address, ok := parseAddress(reading); ok && identity(address) == identity(wanted) {
				return address
			}
		}
	}
	return nil
}

func endsAddress(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune("<>\"`“”«»，。、；：！？（）「」【】،\u200b\u200e\u200f", r)
}

// readings returns what a word may mean as an address, the longest first:
// nothing says whether punctuation at its end belongs to it or to the sentence.
func readings(word string) []string {
	const maxReadings = 8
	word = withoutLead(word)
	all := []string{word}
	if end := unspacedTextAt(word); end > 0 {
		word = word[:end]
		all = append(all, word)
	}
	for len(all) < maxReadings && endsInPunctuation(word) {
		_, size := utf8.DecodeLastRuneInString(word)
		word = word[:len(word)-size]
		all = append(all, word)
	}
	return all
}

func endsInPunctuation(word string) bool {
	last, size := utf8.DecodeLastRuneInString(word)
	if last == ')' {
		return strings.Count(word, ")") > strings.Count(word, "(")
	}
	isEmoji := unicode.In(last, unicode.So, unicode.Variation_Selector)
	return size > 0 && (isEmoji || strings.ContainsRune(".,;:!?'*_~|]}’…।؟", last))
}

// withoutLead drops what stands before an address, as in "(see:https://". It does
// not start at an address that lies inside another one's path or query.
func withoutLead(word string) string {
	before, _, found := strings.Cut(word, "://")
	for _, scheme := range []string{"https", "http", "webcals", "webcal"} {
		start := len(before) - len(scheme)
		if found && start >= 0 && strings.EqualFold(before[start:], scheme) && !strings.Contains(before, "/") {
			return word[start:]
		}
	}
	return strings.TrimLeft(word, "([{'*_~|‘")
}

// unspacedTextAt finds where Chinese, Japanese, Korean or Thai runs on from an address.
func unspacedTextAt(word string) int {
	at := strings.IndexFunc(word, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	})
	if at <= 0 || !unicode.IsLetter(rune(word[at-1])) && !unicode.IsDigit(rune(word[at-1])) {
		return -1
	}
	return at
}

func parseAddress(text string) (*url.URL, bool) {
	text, _, _ = strings.Cut(text, "#")
	scheme, _, _ := strings.Cut(strings.ToLower(text), "://")
	if scheme == "webcal" || scheme == "webcals" { // a calendar's address, which is served like any page
		return parseAddress(strings.TrimPrefix(text[len(scheme):], "://"))
	}
	if scheme == "http" || scheme == "https" {
		address, err := url.Parse(text)
		return address, err == nil && address.Hostname() != ""
	}
	address, err := url.Parse("https://" + text)
	if err != nil || address.User != nil {
		return nil, false // perhaps a mail address
	}
	port := address.Port()
	onHomeNetwork := port != "" || net.ParseIP(address.Hostname()) != nil
	if onHomeNetwork && port != "443" {
		address.Scheme = "http"
	}
	return address, onHomeNetwork || strings.Contains(strings.Trim(address.Host, "."), ".")
}

// identity is the same for two spellings of one address.
func identity(address *url.URL) string {
	query, err := url.QueryUnescape(address.RawQuery)
	if err != nil {
		query = address.RawQuery
	}
	host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(address.Host), ":443"), ":80")
	return strings.Join([]string{host, strings.TrimPrefix(address.Path, "/"), query}, "\x00")
}
