package extract

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// numberFormat is what a spreadsheet's format says about a number's meaning. Its look is left out.
type numberFormat struct {
	date, clock bool
	elapsed     bool          // hours go past 24
	precision   time.Duration // of a clock
	percent     bool
	minDigits   int    // as in a postal code
	unit        string // such as a currency
	unitLeads   bool
}

// builtInFormat stands in for the formats that a file names only by number.
func builtInFormat(id int) string {
	within := func(first, last int) bool { return id >= first && id <= last }
	switch {
	case within(9, 10):
		return "0%"
	case within(18, 21), within(32, 33), id == 45:
		return "h:mm"
	case within(14, 17), id == 22, within(27, 36), within(50, 58):
		return "yyyy-mm-dd"
	case id == 47:
		return "mm:ss.0"
	case id == 46:
		return "[h]:mm"
	}
	return ""
}

// parseNumberFormat reads the first section of a code such as `#,##0.00 [$€-407];[Red]-0.00`.
func parseNumberFormat(code string) numberFormat {
	const maxCode = 255 // as in Excel
	code = code[:min(len(code), maxCode)]
	var f numberFormat
	const ornaments = " \u00a0()-+"
	var pattern string // the symbols, without the literal text
	var unit strings.Builder
	for rest := []rune(code); len(rest) > 0 && rest[0] != ';'; {
		first, length := rest[0], 1
		switch {
		case first == '"':
			quoted, _, _ := strings.Cut(string(rest[1:]), `"`)
			unit.WriteString(quoted)
			length = len([]rune(quoted)) + len(`""`)
		case first == '[':
			bracketed, _, _ := strings.Cut(string(rest[1:]), "]")
			if currency, ok := strings.CutPrefix(bracketed, "$"); ok {
				currency, _, _ = strings.Cut(currency, "-") // a locale follows
				unit.WriteString(currency)
			}
			f.elapsed = f.elapsed || bracketed != "" && strings.Trim(bracketed, "hHmMsS") == ""
			length = len([]rune(bracketed)) + len("[]")
		case first == '\\' && len(rest) > 1:
			unit.WriteRune(rest[1])
			length = 2
		case first == '_', first == '*': // padding
			length = 2
		case unicode.Is(unicode.Sc, first):
			unit.WriteRune(first)
		default:
			if !strings.ContainsAny(pattern, "0#") {
				f.unitLeads = strings.Trim(unit.String(), ornaments) != ""
			}
			pattern += string(unicode.ToLower(first))
		}
		rest = rest[min(length, len(rest)):]
	}
	f.clock = strings.ContainsAny(pattern, "hs")
	f.date = strings.ContainsAny(pattern, "yd") || !f.clock && strings.Contains(pattern, "m")
	f.precision = time.Second
	if strings.Contains(pattern, "s.0") {
		f.precision = time.Millisecond
	}
	f.percent = strings.Contains(pattern, "%")
	f.unit = strings.Trim(unit.String(), ornaments)
	if strings.Trim(pattern, "0") == "" {
		f.minDigits = len(pattern)
	}
	return f
}

func (f numberFormat) apply(value string, from1904 bool) string {
	const lastDay = 2_958_465 // of the year 9999
	number, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil:
		return value
	case f.elapsed && math.Abs(number) <= lastDay:
		return elapsedTime(number)
	case (f.date || f.clock) && number >= 0 && number <= lastDay:
		return f.moment(number, from1904)
	case f.percent:
		return plainNumber(number*100) + "%"
	case f.minDigits > 1 && number >= 0 && number == math.Trunc(number):
		return fmt.Sprintf("%0*.0f", f.minDigits, number)
	}
	if f.unitLeads {
		return f.unit + plainNumber(number)
	}
	return strings.TrimSpace(plainNumber(number) + " " + f.unit)
}

// plainNumber drops the noise of binary fractions, as a spreadsheet does.
func plainNumber(number float64) string {
	const significantDigits = 15
	return strconv.FormatFloat(number, 'g', significantDigits, 64)
}

const secondsPerDay = 24 * 60 * 60

func elapsedTime(days float64) string {
	sign := ""
	if days < 0 {
		sign = "-"
	}
	seconds := int64(math.Round(math.Abs(days) * secondsPerDay))
	return fmt.Sprintf("%s%d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
}

func (f numberFormat) moment(days float64, from1904 bool) string {
	const falseLeapDay = 60 // Excel counts a 29 February 1900
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days >= 1 && days < falseLeapDay {
		epoch = epoch.AddDate(0, 0, 1)
	}
	moment := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(days*secondsPerDay*1000))).UTC()
	if !f.date {
		return moment.Round(f.precision).Format("15:04:05.999")
	}
	return spellDate(moment)
}

func spellDate(moment time.Time) string {
	return strings.TrimSuffix(moment.Round(time.Second).Format(time.DateTime), " 00:00:00")
}

// tidyDate spells a date that is stored in ISO 8601 as the others are.
func tidyDate(date string) string {
	moment, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(date, "Z"))
	if err != nil {
		return date
	}
	return spellDate(moment)
}
