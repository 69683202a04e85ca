package table

import (
	"strings"
	"unicode"
)

// currencies are the names that stand beside amounts. Signs such as € are known by their Unicode class.
const currencies = " AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW MXN MYR NGN NOK NZD" +
	" PHP PKR PLN RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR EURO EUROS FR FT KR KČ LEI RM RP RS TL ZŁ Р РУБ ГРН 円 元 원 "

// number is a cell that holds an amount.
type number struct {
	negative bool
	digits   string // with the marks between them
	exponent string
	currency string
	decimal  byte // the decimal mark, if the digits show which it is
	doubtful bool // it is like 1,234
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func allDigits(text string) bool { return strings.TrimLeftFunc(text, isDigit) == "" }

func parseNumber(cell string) (n number, ok bool) {
	const maxLength = 60
	start, end := strings.IndexFunc(cell, isDigit), strings.LastIndexFunc(cell, isDigit)+1
	if start < 0 || len(cell) > maxLength {
		return n, false
	}
	if start > 0 && cell[start-1] == '.' && strings.IndexFunc(cell[:start], unicode.IsLetter) < 0 {
		start--
	}
	n.digits = cell[start:end]
	if at := strings.IndexAny(n.digits, "eE"); at > 0 {
		n.digits, n.exponent = n.digits[:at], n.digits[at:]
		if !strings.ContainsAny(n.exponent[1:2], "+-") || !allDigits(n.exponent[2:]) {
			return n, false
		}
	}
	ok = n.readOrnaments(cell[:start], cell[end:])
	if !ok || allDigits(n.digits) {
		return n, ok
	}
	withPoint, withComma := fits(n.digits, "."), fits(n.digits, ",")
	switch {
	case withPoint && withComma:
		n.doubtful = strings.ContainsAny(n.digits, ".,")
	case withPoint:
		n.decimal = '.'
	case withComma:
		n.decimal = ','
	}
	return n, withPoint || withComma
}

// readOrnaments reports whether only a sign and a currency stand around the digits.
func (n *number) readOrnaments(before, after string) bool {
	if before == "" && after == "" {
		return true
	}
	for _, noCents := range []string{",-", ".-", ",–", ".–"} {
		if rest, ok := strings.CutPrefix(after, noCents); ok {
			after = strings.TrimPrefix(rest, "-")
		}
	}
	after, debit := strings.CutSuffix(strings.ToUpper(after), "DR")
	n.negative = debit || strings.Contains(before, "(") && strings.Contains(after, ")")
	words := strings.FieldsFunc(strings.ToUpper(before)+" "+strings.TrimSuffix(after, "CR"), func(r rune) bool {
		minus := strings.ContainsRune("-−–", r)
		n.negative = n.negative || minus
		return minus || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune("+().'", r)
	})
	for _, word := range words {
		country := strings.TrimFunc(word, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
		if (country == word || len(country) > len("US")) && !strings.Contains(currencies, " "+word+" ") {
			return false
		}
		n.currency = word
	}
	return true
}

// fits reports whether digits are a number if mark is the decimal one. Groups of two are Indian.
func fits(digits, mark string) bool {
	whole, fraction, _ := strings.Cut(digits, mark)
	if !allDigits(fraction) {
		return false
	}
	rest := strings.TrimLeftFunc(whole, isDigit)
	if rest == "" {
		return true
	}
	separator := string([]rune(rest)[0])
	groups := strings.Split(whole, separator)
	if !strings.ContainsAny(separator, ".,'’ \u00a0\u202f\u2009") || groups[0] == "" || len(groups[0]) > 3 || whole[0] == '0' {
		return false
	}
	for i, group := range groups[1:] {
		indian := len(group) == 2 && separator == "," && i < len(groups)-2
		if !allDigits(group) || len(group) != 3 && !indian {
			return false
		}
	}
	return true
}

// plain spells the number as Python reads it. The decimal mark matters only if the number is doubtful.
func (n number) plain(decimal byte) string {
	if !n.doubtful {
		decimal = n.decimal
	}
	digits := strings.Map(func(r rune) rune {
		switch {
		case isDigit(r):
			return r
		case r == rune(decimal):
			return '.'
		}
		return -1
	}, n.digits)
	if n.negative {
		digits = "-" + digits
	}
	return digits + n.exponent
}

// Plain turns "€1.234,50" into "1234.50". It refuses what is no number, or could be two.
func Plain(text string) (string, bool) {
	n, ok := parseNumber(text)
	return n.plain(0), ok && !n.doubtful
}
