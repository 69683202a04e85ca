package ical

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"lull/internal/document/extract"
)

// Cards reads contact cards of vCard 2.1, 3.0 and 4.0, without their pictures, sounds and keys.
func Cards(source io.Reader, origin extract.Origin, limit int) (extract.Text, error) {
	in := file{source: source, origin: origin}
	out := extract.NewBuffer(limit)
	var card []property
	for p := range in.properties() {
		switch {
		case out.Full():
			return in.result(out)
		case p.name == "BEGIN", p.name == "END":
			writeCard(out, card)
			card = nil
		case p.name != "" && !p.isBinary():
			card = append(card, p)
		}
	}
	if len(card) > 0 {
		writeCard(out, card)
		out.Line("[The file ends early, so contacts may be missing.]")
	}
	return in.result(out)
}

func writeCard(out *extract.Buffer, card []property) {
	var name string
	var lines []string
	ownLabels := map[string]string{} // Apple and Google name a field in another line of its group
	for _, p := range card {
		switch p.name {
		case "FN":
			name = cmp.Or(name, p.text())
		case "X-ABLABEL":
			ownLabels[p.group] = strings.Trim(p.text(), "_$!<>")
		}
	}
	for _, p := range card {
		label, value := fieldOf(p)
		switch {
		case p.name == "N" && name == "":
			name = value
		case label == "", value == "", label == "name" && holdsWords(name, value):
		default:
			if kinds := joinFilled(", ", append(kindsOf(p), ownLabels[p.group])...); kinds != "" {
				label += " (" + kinds + ")"
			}
			lines = append(lines, label+": "+value)
		}
	}
	if name != "" || len(lines) > 0 {
		out.Line(joinFilled("\n", "Contact: "+cmp.Or(name, "(no name)"), strings.Join(lines, "\n")) + "\n")
	}
}

func holdsWords(text, words string) bool {
	return !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !strings.Contains(text, word) })
}

// fieldOf words a property. It gives no label to one that only programs need.
func fieldOf(p property) (label, value string) {
	switch p.name {
	case "VERSION", "PRODID", "UID", "REV", "CLIENTPIDMAP", "PHOTO", "LOGO", "SOUND", "KEY",
		"X-ABLABEL", "X-ABUID", "X-ABADR", "X-IMAGEHASH", "X-IMAGETYPE", "X-MS-OL-DESIGN":
		return "", ""
	case "FN":
		return "name", p.text()
	case "N":
		parts := append(partsOf(p.value), "", "", "", "")
		return "name", joinFilled(" ", parts[3], parts[1], parts[2], parts[0], parts[4])
	case "ADR":
		return "address", cmp.Or(joinFilled(", ", partsOf(p.value)...), unescape(p.parameter("LABEL")))
	case "ORG":
		return "organisation", joinFilled(", ", partsOf(p.value)...)
	case "TEL":
		return "phone", strings.TrimPrefix(p.text(), "tel:")
	case "BDAY":
		return "birthday", dateOf(p)
	case "ANNIVERSARY", "X-ABDATE":
		return "anniversary or other date", dateOf(p)
	}
	return strings.ToLower(strings.TrimPrefix(p.name, "X-")), p.text()
}

// dateOf drops the year that Apple makes up for a date that has none.
func dateOf(p property) string {
	date := p.text()
	if year := p.parameter("X-APPLE-OMIT-YEAR"); year != "" {
		date = strings.Replace(date, year, "-", 1)
	}
	date, hasNoYear := strings.CutPrefix(date, "--")
	if hasNoYear {
		return date + " (month and day)"
	}
	return date
}

// partsOf splits a value at the semicolons that are not escaped.
func partsOf(value string) (parts []string) {
	start := 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '\\':
			i++
		case ';':
			parts = append(parts, unescape(value[start:i]))
			start = i + 1
		}
	}
	return append(parts, unescape(value[start:]))
}

// kindsOf returns such words as "home" and "cell".
func kindsOf(p property) (kinds []string) {
	for _, parameter := range p.parameters {
		list := strings.TrimPrefix(strings.ToLower(parameter), "type=")
		if strings.Contains(list, "=") {
			continue
		}
		for kind := range strings.SplitSeq(strings.Trim(list, `"`), ",") {
			if !slices.Contains([]string{"internet", "voice", "pref", "quoted-printable", "8bit"}, kind) {
				kinds = append(kinds, strings.TrimPrefix(kind, "x-"))
			}
		}
	}
	return kinds
}
